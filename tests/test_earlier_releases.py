"""What a release stored opens whole in this one. `tests/data/releases/` has the files."""

import json
import os
import sqlite3
import zipfile
from contextlib import closing

import pytest
from django.core.management import call_command

from mail_app.models import Lesson, Mail
from memory_app.models import Memory, Proposal
from series_app.models import Occurrence, Series
from tasks_app.actions import add_list
from tasks_app.models import Task, TaskList
from tests.support.crawl import crawl
from tests.support.outside import ROOT

RELEASES = ROOT / "tests" / "data" / "releases"
IMPORTED = ("mail.mbox", "todo.txt", "reminders.ics", "boiler.md")
OWN_TABLES = ("core_", "tasks_app_", "series_app_", "memory_app_", "mail_app_", "api_")
OWN_TABLES += ("transfer_", "server_", "notifications_")
EXPORTED = {
    "lists": (TaskList, "name"),
    "tasks": (Task, "text", "status", "notes", "due_on", "weight", "tags"),
    "series": (Series, "name", "rule", "state", "start_on", "cursor", "deferred_until"),
    "occurrences": (Occurrence, "due_on", "status"),
    "memories": (Memory, "text", "kind", "category", "project", "tags", "recall_count"),
    "proposals": (Proposal, "text", "state"),
    "mails": (Mail, "identity", "sender", "subject", "mark", "due_on", "summary"),
    "lessons": (Lesson, "sender", "subject", "mark"),
}

needs_sqlite = pytest.mark.skipif(
    bool(os.environ["FORENOON_TEST_DATABASE_URL"]), reason="the stored database is SQLite's"
)


@pytest.fixture(params=["d428ca3", "3006e20"])
def release(request):
    return RELEASES / request.param


@pytest.fixture
def secrets(release):
    return json.loads((release / "secrets.json").read_text())


def rows_of(database):
    with closing(sqlite3.connect(database)) as connection:
        connection.row_factory = sqlite3.Row
        names = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: [dict(row) for row in connection.execute(f"SELECT * FROM {name}")]
            for (name,) in names
            if name.startswith(OWN_TABLES)
        }


def lost_from(archive, site, tmp_path):
    """Return the archive's rows that the site does not hold with all their values.

    A column that has since been dropped loses nothing if it was empty. Search text is made
    from the other columns. A digest's address is held by its owner's channel.
    """
    stored = rows_of(zipfile.ZipFile(archive).extract("forenoon.sqlite3", tmp_path))
    present = rows_of(site.data_dir / "forenoon.sqlite3")
    channels = {row["owner_id"]: row for row in present["notifications_channel"]}
    for digest in present["server_digest"]:
        channel = channels[digest["owner_id"]]
        digest["service"] = channel["name"]
        digest |= {name: channel[name] for name in ("sealed_address", "failed_at")}
    assert len(stored["tasks_app_task"]) > 30
    return [
        (table, row)
        for table, rows in stored.items()
        for row in ({name: one[name] for name in one.keys() - {"search_text"}} for one in rows)
        if not any(
            row.items() <= (dict.fromkeys(row, "") | each).items() for each in present[table]
        )
    ]


@needs_sqlite
def test_a_data_folder_opens_whole_and_goes_on_working(new_site, tmp_path, release, secrets):
    zipfile.ZipFile(release / "data-folder.zip").extractall(new_site.data_dir)
    assert len(new_site.json("tasks", "list", "--user", "tom")) > 2
    assert lost_from(release / "data-folder.zip", new_site, tmp_path) == []
    password, suggested, status_after_undo = new_site.python(
        "print(Account.objects.get().login().password);"
        "print(Memory.objects.get(suggested=True));"
        "from assistant_site.dashboard.actions import undo_entry;"
        f"undo_entry(user=User.objects.get(username='nadia'), entry_id={secrets['last_entry']});"
        "print(Task.objects.get(text='Sort the photo backup').status)"
    ).splitlines()
    assert (password, status_after_undo) == ("tulip bulbs", "open")
    assert suggested.startswith("The bins go")

    files = [RELEASES / "d428ca3" / name for name in IMPORTED]
    assert new_site.json("import", *files, "--user", "nadia")["added"] == 0

    new_site.start()
    program = new_site.visitor(headers={"Authorization": f"Bearer {secrets['token']}"})
    assert "Gate code is 4321" in program.get("/api/v1/memories").text
    assert "BEGIN:VCALENDAR" in program.get(secrets["feed"]).text
    for name in ("nadia", "tom"):
        visitor = new_site.logged_in(name)
        for path in ("/", "/tasks/", "/series/", "/memory/", "/mail/", "/history/"):
            assert visitor.get(path).status_code == 200


@needs_sqlite
def test_a_backup_is_restored_whole(new_site, tmp_path, release):
    new_site.run("restore", release / "backup.zip")
    assert new_site.json("memory", "recall", "gate code", "--peek", "--user", "nadia")
    assert lost_from(release / "backup.zip", new_site, tmp_path) == []
    new_site.start().logged_in("nadia")


def test_an_export_is_read_whole(nadia, tom, as_nadia, release):
    exported = json.loads((release / "export.json").read_text())
    for name in (row["name"] for row in exported["lists"] if row.get("owner") == "tom"):
        add_list(user=tom, name=name, members=[nadia])
    call_command("import", release / "export.json", "--user", "nadia")
    for section, (model, *fields) in EXPORTED.items():
        written = [[str(row[field]) for field in fields] for row in exported[section]]
        read = [[*map(str, row)] for row in model.objects.values_list(*fields)]
        assert written
        assert sorted(read) == sorted(written), section
    assert len(crawl(as_nadia)) > 30
