import sqlite3
import zipfile
from contextlib import closing
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from assistant_site.transfer import jobs
from tests.support import mail_servers
from tests.support.mail import bill
from tests.support.pages import run
from tests.support.server import wait_for
from tests.support.transfer import write_zip

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has pg_dump")

ADD_ACCOUNT = """
account = Account(owner=User.objects.get(), name="Home", host="127.0.0.1", port={port},
                  security="none", username="anna", folders=["INBOX"], is_paused=True)
account.set_password({password!r}); account.save()
"""
GIVE_ACCESS = """
from assistant_site.api.tokens import add_token
nadia = User.objects.get(); User.objects.create_user("tom")
Task.objects.create(owner=nadia, text="earlier")
lost = nadia.channels.create(name="Lost phone", address_key="1", next_look_at="2100-01-01T00:00Z")
lost.notices.create(kind="digest", due_at="2100-01-01T00:00Z")
print(add_token(user=nadia, name="Phone", scope="read")[1], Feed.objects.create(owner=nadia).path)
"""
TAKE_ACCESS = """
from assistant_site.api.tokens import add_token
nadia = User.objects.get(username="nadia"); nadia.set_password("another long one 8"); nadia.save()
User.objects.filter(username="tom").update(is_active=False)
for model in (Task, Token, Feed):
    model.objects.all().delete()
nadia.channels.all().delete()
nadia.channels.create(name="New phone", address_key="2", next_look_at="2100-01-01T00:00Z")
print(add_token(user=nadia, name="Phone", scope="read")[1])
"""
WRITE_PAIRS = """
from django.db import transaction
while True:
    with transaction.atomic():
        for text in ("left", "right"):
            Task.objects.create(owner_id=1, text=text)
"""


def count_tasks(site):
    with closing(sqlite3.connect(site.data_dir / "forenoon.sqlite3", timeout=20)) as database:
        return dict(database.execute("SELECT text, count(*) FROM tasks_app_task GROUP BY text"))


@on_sqlite
def test_a_backup_taken_during_writes_restores_to_a_server_whose_mail_still_logs_in(
    site, new_site, tmp_path
):
    with mail_servers.pymap() as provider:
        provider.deliver(bill())
        site.python(ADD_ACCOUNT.format(port=provider.port, password=mail_servers.PASSWORD))
        site.start().spawn("shell", "--command", WRITE_PAIRS)
        wait_for(lambda: count_tasks(site), "the writes to begin")
        site.run("backup", tmp_path / "copy.zip")
        refused = site.run("restore", tmp_path / "copy.zip", check=False)
        site.kill()

        new_site.run("restore", tmp_path / "copy.zip")
        copied = count_tasks(new_site)
        new_site.python("Account.objects.update(is_paused=False)")
        new_site.run("mail", "fetch")
    assert (refused.returncode, "is running" in refused.stderr) == (1, True)
    assert 0 < copied["left"] == copied["right"] < count_tasks(site)["left"]
    assert "Your water bill" in new_site.start().logged_in().get("/mail/").text
    assert (tmp_path / "copy.zip").stat().st_mode & 0o077 == 0


@on_sqlite
def test_what_a_restore_replaces_is_kept_even_when_it_is_damaged(site):
    first = site.json("backup")["path"]
    site.python("Task.objects.create(owner_id=1, text='later')")
    kept = site.json("restore", first)["kept"]
    assert count_tasks(site) == {}
    (site.data_dir / "forenoon.sqlite3").write_bytes(b"damaged" * 1000)
    wreck = site.data_dir / site.json("restore", kept)["kept"]
    assert count_tasks(site) == {"later": 1}
    assert (wreck / "forenoon.sqlite3").read_bytes().startswith(b"damaged")


@on_sqlite
def test_a_restore_brings_back_data_but_no_access_that_has_ended(site, new_site):
    secrets = site.python(GIVE_ACCESS).split()
    visitor = site.start().logged_in()
    backup = site.json("backup")["path"]
    site.stop()
    [new_token] = site.python(TAKE_ACCESS).split()

    assert "stay as they were" in site.run("restore", backup).stdout
    assert count_tasks(site) == {"earlier": 1}
    assert site.query("SELECT username FROM core_user WHERE is_active") == [("nadia",)]
    assert site.query("SELECT name FROM notifications_channel") == [("New phone",)]
    assert site.query("PRAGMA foreign_key_check") == []
    site.start()
    assert visitor.get("/").status_code == 302
    assert site.visitor().log_in().status_code == 200
    assert site.visitor().log_in(password="another long one 8").status_code == 302
    old_token, old_feed = secrets
    assert visitor.get(old_feed).status_code == 404
    for token, status in [(old_token, 401), (new_token, 200)]:
        bearer = {"Authorization": f"Bearer {token}"}
        assert visitor.get("/api/v1/tasks", headers=bearer).status_code == status

    said = new_site.run("restore", backup).stdout
    assert "nadia: the password, 1 token, the calendar address" in said
    assert new_site.query("SELECT * FROM django_session") == []


@on_sqlite
def test_a_backup_that_fails_a_check_changes_nothing(site, tmp_path):
    database, key = (site.data_dir / name for name in ("forenoon.sqlite3", "secret_key"))
    before = database.read_bytes()
    (newer := tmp_path / "newer.sqlite3").write_bytes(before)
    with closing(sqlite3.connect(newer)) as copy, copy:
        copy.execute("INSERT INTO django_migrations VALUES (999, 'core', '9999_later', '')")
    holed = before[:-20_000] + bytes(20_000)
    for cause, content in [("newer Forenoon", newer.read_bytes()), ("cannot be restored", holed)]:
        backup = write_zip(tmp_path / "b.zip", {database.name: content, key.name: key.read_text()})
        refused = site.run("restore", backup, check=False)
        assert (refused.returncode, cause in refused.stderr, refused.stderr.count("\n")) == (
            1,
            True,
            1,
        )
    assert database.read_bytes() == before


@on_sqlite
def test_a_backup_never_overwrites_what_is_not_a_backup(db, tmp_path):
    (tmp_path / "letter.txt").write_text("Dear Tom")
    with pytest.raises(CommandError, match="not a backup"):
        run("backup", tmp_path / "letter.txt")


@on_sqlite
def test_the_worker_keeps_one_backup_a_day_and_only_the_latest(
    nadia, settings, tmp_path, time_machine
):
    settings.BACKUP_DIR, settings.BACKUPS_KEPT = tmp_path, 2
    by_hand = run("backup").strip()
    for day in range(1, 5):
        time_machine.move_to(f"2026-03-0{day} 09:00Z", tick=False)
        assert jobs.backup_is_due()
        jobs.backup()
        assert not jobs.backup_is_due()
    *daily, other = sorted(tmp_path.iterdir())
    assert [path.name[:23] for path in daily] == [
        "forenoon-daily-20260303",
        "forenoon-daily-20260304",
    ]
    assert str(other) == by_hand
    assert zipfile.ZipFile(daily[0]).namelist() == ["forenoon.sqlite3", "secret_key"]


@on_sqlite
def test_a_failed_backup_shows_on_today_until_one_succeeds(
    as_nadia, settings, tmp_path, time_machine
):
    (blocked := tmp_path / "disk").write_text("a file, not a folder")
    settings.BACKUP_DIR = blocked / "backups"
    jobs.backup()
    assert (
        f"No backup was made in {settings.BACKUP_DIR}" in as_nadia.get(reverse("today:index")).text
    )
    blocked.unlink()
    time_machine.move_to(timezone.now() + timedelta(hours=1))
    assert jobs.backup_is_due()
    jobs.backup()
    assert "backup" not in as_nadia.get(reverse("today:index")).text


def test_on_postgresql_it_says_what_to_use_instead(nadia, monkeypatch):
    monkeypatch.setattr(connection, "vendor", "postgresql")
    assert not jobs.backup_is_due()
    with pytest.raises(CommandError, match=r"pg_dump.*secret_key"):
        run("backup")
