import csv
import io
import json
import os
import re
import zipfile
from datetime import UTC, date, datetime

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.db import transaction
from django.db.models.functions import Upper
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assistant_site.core.models import User
from assistant_site.transfer.export_format import PREFERENCES, TABLES
from mail_app import demo as mail_demo
from mail_app.models import Account, Group, Lesson, Mail
from memory_app import demo as memory_demo
from memory_app.models import Memory, Original, Proposal, ProposalSource
from memory_app.queries import search
from series_app.models import Absence, Occurrence, Series
from tasks_app import demo as tasks_demo
from tasks_app.models import Membership, Task, TaskList
from tests.support.outside import ROOT
from tests.support.pages import everything, run, run_json
from tests.support.transfer import SAMPLES, write_zip

MODELS_LEFT_OUT = {
    "memory_app.Index": "derived",
    "memory_app.ListedWord": "derived",
    "memory_app.Mention": "derived",
    "memory_app.NoteDate": "derived",
    "memory_app.Posting": "derived",
    "memory_app.Word": "derived",
    "memory_app.Vector": "derived",
    "memory_app.Options": "a consent is given anew",
    "mail_app.Consent": "a consent is given anew",
    "mail_app.Cursor": "a mailbox is read anew",
    "mail_app.FormerPlace": "a mailbox is read anew",
    "mail_app.SearchKey": "derived",
    "mail_app.Batch": "bookkeeping",
    "notifications.Channel": "a secret",
    "notifications.Notice": "bookkeeping",
    "notifications.Snooze": "over in half an hour",
    "tasks_app.Change": "bookkeeping",
}
# They hold accounts, rights, secrets, the history and bookkeeping, which only a backup keeps.
APPS_LEFT_OUT = {
    "core",
    "api",
    "server",
    "transfer",
    "admin",
    "auth",
    "axes",
    "contenttypes",
    "sessions",
}
FIELDS_LEFT_OUT = {
    "*": {"id", "owner", "search_text", "mentions"},
    "mails": {"awaits_server", "is_unreviewed", "sender_site", "sender_name_key"},
    "mail_accounts": {
        *("sealed_password", "sealed_tokens", "server_folders", "checked_at", "next_check_at"),
        *("is_claimed", "failures", "problem", "problem_detail", "sent_uids_read"),
    },
}
USER_FIELDS_LEFT_OUT = {
    *("id", "password", "last_login", "last_name", "email", "date_joined"),
    *("is_superuser", "is_staff", "is_active"),
}


def documented_fields():
    """Return the fields of each table as the manual lists them. Scripts rely on these."""
    manual = (ROOT / "docs" / "import-export.md").read_text("utf-8")
    rows = re.findall(
        r"^\| `(\w+)` \| (`.*) \|$", manual.partition("### The JSON")[2], re.MULTILINE
    )
    return {table: set(re.findall(r"`(\w+)`", fields)) for table, fields in rows}


def test_every_model_and_field_is_exported_or_left_out_on_purpose():
    models = {m._meta.label for m in apps.get_models() if m._meta.app_label not in APPS_LEFT_OUT}
    assert models == {table.model._meta.label for table in TABLES} | set(MODELS_LEFT_OUT)
    assert {table.name: set(table.fields) for table in TABLES} == documented_fields()
    for table in TABLES:
        unexported = {field.name for field in table.model._meta.fields} - set(table.fields)
        assert unexported <= FIELDS_LEFT_OUT["*"] | FIELDS_LEFT_OUT.get(table.name, set())
    exported = {"username", "first_name", *PREFERENCES}
    assert {field.name for field in User._meta.fields} == exported | USER_FIELDS_LEFT_OUT


def contents(user):
    """A person's rows, with each link replaced by the row that it names."""

    def plain(row):
        if isinstance(row, User):
            return "self" if row == user else row.username
        fields = next(table.fields for table in TABLES if table.model is type(row))
        values = {name: getattr(row, name) for name in fields}
        return {
            name: plain(value) if fields[name].is_relation and value else value
            for name, value in values.items()
        }

    return {table.name: sorted(repr(plain(row)) for row in table.rows_of(user)) for table in TABLES}


@pytest.fixture
def exported(nadia, tmp_path):
    """An export of an account that has something in every table."""
    for demo in (tasks_demo, memory_demo, mail_demo):
        demo.fill(nadia)
    run("import", SAMPLES, "--user", "nadia")
    Original.objects.get_or_create(memory=Memory.objects.earliest("pk"), content="SGk=")
    shared = TaskList.objects.earliest("pk")
    Membership.objects.create(task_list=shared, member=User.objects.create_user("lodger"))
    series = Series.objects.earliest("pk")
    series.takers.create(member=nadia)
    absence = Absence.objects.create(owner=nadia, first_on="2026-03-11", last_on="2026-03-18")
    absence.arrangements.create(series=series, choice="skip")
    account = Account(owner=nadia, name="Home", host="imap.home.example", username="nadia")
    account.set_password("the mailbox password")
    account.save()
    account.correspondents.create(owner=nadia, address="ben@one.example")
    mail, episode = Mail.objects.first(), Memory.objects.filter(kind="episode").last()
    Lesson.objects.create(owner=nadia, mail=mail, mark="matters", features=mail.features)
    proposal = Proposal.objects.create(owner=nadia, text="A note", category="fact")
    ProposalSource.objects.create(proposal=proposal, episode=episode)
    run("export", tmp_path / "all.json", "--user", "nadia")
    return tmp_path / "all.json"


def test_an_export_read_into_an_empty_account_gives_the_same_data_and_settings(nadia, exported):
    heir = User.objects.create_user("heir", language="ru", first_name="Ira")
    run("export", exported := exported.with_suffix(".zip"), "--user", "nadia")  # With the files.
    added = run_json("import", exported, "--user", "heir")["added"]
    assert all(contents(nadia).values())
    assert contents(heir) == contents(nadia)
    heir.refresh_from_db()
    assert heir.first_name == "Ira"
    assert [getattr(heir, name) for name in PREFERENCES] == [
        getattr(nadia, name) for name in PREFERENCES
    ]
    scores = [[hit.score for hit in search(who, "boiler key", limit=5)] for who in (heir, nadia)]
    assert scores[0] == scores[1] != []
    before = everything()
    for who in ("heir", "nadia"):
        again = run_json("import", exported, "--user", who)
        assert (again["added"], again["unchanged"]) == (0, added)
    assert everything() == before


def test_what_was_reworded_since_is_not_imported_a_second_time(nadia, exported):
    for model, name in [(Task, "text"), (Series, "name"), (Memory, "text")]:
        for row in model.objects.all():
            setattr(row, name, f"Reworded {row.pk}")
            row.save()
    TaskList.objects.update(name=Upper("name"))
    assert Group.objects.filter(key="bills").update(label="Счета")
    before = everything()
    assert run_json("import", exported, "--user", "nadia")["added"] == 0
    assert everything() == before


@pytest.mark.parametrize(
    ("made_at", "each"), [("2026-03-04T00:00:00Z", 1), ("2026-03-04T09:30:15.123456Z", 2)]
)
def test_rows_that_only_share_a_time_are_different_rows(nadia, tmp_path, made_at, each):
    for name in ("one", "other"):
        tasks = [{"id": n + 1, "text": f"{name} {n}", "created_at": made_at} for n in range(each)]
        path = tmp_path / f"{name}.json"
        path.write_text(json.dumps({"format": "forenoon", "version": 1, "tasks": tasks}))
        assert run_json("import", path)["added"] == each


def test_mail_that_comes_judged_is_not_said_to_wait(exported, tom):
    assert "waits" not in run("import", exported, "--user", "tom")


def test_a_zip_holds_everything_and_reads_back_once_packed_or_not(nadia, exported, tmp_path):
    run("export", tmp_path / "all.zip", "--user", "nadia")
    with zipfile.ZipFile(tmp_path / "all.zip") as packed:
        written = [name for name in packed.namelist() if not name.startswith("Files/")]
        assert {name.rpartition(".")[2] for name in written} == {"json", "csv", "md"}
        packed.extractall(tmp_path / "all")
    heir = User.objects.create_user("heir")
    for path in ("all.zip", "all"):
        run("import", tmp_path / path, "--user", "heir")
        assert contents(heir) == contents(nadia)


def test_an_export_never_takes_the_place_of_a_backup_the_key_or_a_pipe(nadia, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    (key := tmp_path / "secret_key").write_text("the key")
    os.mkfifo(pipe := tmp_path / "pipe")
    for path in (write_zip(tmp_path / "b.zip", {"forenoon.sqlite3": ""}), key, pipe):
        with pytest.raises(CommandError, match="must not be replaced"):
            run("export", path)


def test_an_export_holds_no_secret_and_nothing_of_anyone_else(nadia, exported, tmp_path):
    assert Account.objects.get(host="imap.home.example").sealed_password not in exported.read_text(
        "utf-8"
    )
    assert exported.stat().st_mode & 0o077 == 0
    User.objects.create_user("heir")
    run("export", tmp_path / "heir.json", "--user", "heir")
    empty = json.loads((tmp_path / "heir.json").read_text())
    assert [empty[table.name] for table in TABLES] == [[]] * len(TABLES)


TEXTS = st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1, max_size=20
)
DAYS = st.dates(date(1900, 1, 1), date(2200, 12, 31))
INSTANTS = st.sampled_from([datetime(2026, 3, 4, tzinfo=UTC)]) | st.datetimes(
    datetime.fromisoformat("1970-01-01"),
    datetime.fromisoformat("2100-01-01"),
    timezones=st.just(UTC),
)
TAGS = st.lists(st.sampled_from(["home", "дом", "c++"]), unique=True)


def invent(user, draw):
    def some(model, **strategies):
        rows = draw(st.lists(st.fixed_dictionaries(strategies), max_size=4))
        return [model.objects.create(owner=user, **fields) for fields in rows]

    def one_of(rows):
        return st.sampled_from([None, *rows])

    lists = [TaskList.objects.create(owner=user, name=n) for n in draw(st.sets(TEXTS, max_size=2))]
    plan = {"notes": TEXTS, "tags": TAGS, "task_list": one_of(lists), "created_at": INSTANTS}
    tasks = some(Task, **plan, text=TEXTS, due_on=st.none() | DAYS, due_time=st.none() | st.times())
    memories = some(Memory, text=TEXTS, tags=TAGS, created_at=INSTANTS, relevance=st.floats(0, 1))
    for position, task in enumerate(tasks):
        later = [other for other in tasks[position + 1 :] if other.task_list == task.task_list]
        task.parent = draw(one_of(later))
        task.save()
    for position, memory in enumerate(memories):
        memory.replaced_by = draw(one_of(memories[position + 1 :]))
        memory.save()
    for series in some(Series, **plan, name=TEXTS, rule=st.just("FREQ=DAILY"), start_on=DAYS):
        task = tasks.pop() if tasks else None
        Occurrence.objects.create(series=series, due_on=draw(DAYS), status="generated", task=task)


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_any_data_survives_export_and_import(nadia, tom, tmp_path, data):
    with transaction.atomic():
        invent(nadia, data.draw)
        run("export", tmp_path / "all.json", "--user", "nadia")
        run("import", tmp_path / "all.json", "--user", "tom")
        assert contents(tom) == contents(nadia)
        transaction.set_rollback(True)


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_a_damaged_export_is_stored_or_refused_but_never_crashes(nadia, exported, tmp_path, data):
    document = json.loads(exported.read_text("utf-8"))
    document |= {table.name: document[table.name][:2] for table in TABLES}
    row = document[data.draw(st.sampled_from(TABLES)).name][0]
    damage = [
        None,
        True,
        -1,
        10**30,
        1e999,
        "",
        "\0",
        "\ud800",
        "x" * 2000,
        "0001-01-01",
        [[]],
        {"a": 1},
    ]
    row[data.draw(st.sampled_from(list(row)))] = data.draw(st.sampled_from(damage))
    (tmp_path / "damaged.json").write_text(json.dumps(document))
    with transaction.atomic():
        heir = User.objects.create_user("heir")
        try:
            run("import", tmp_path / "damaged.json", "--user", "heir")
        except CommandError as error:
            assert "damaged.json" in str(error)  # noqa: PT017
        else:
            assert Mail.objects.filter(owner=heir).exists()
        transaction.set_rollback(True)


def written_by_hand(tmp_path, **tables):
    (tmp_path / "a.json").write_text(json.dumps({"format": "forenoon", "version": 2, **tables}))
    return tmp_path / "a.json"


def test_a_status_that_was_changed_by_hand_needs_no_closing_time_to_match(nadia, tmp_path):
    done = {"id": 1, "text": "Mow", "status": "done"}
    reopened = {"id": 2, "text": "Rake", "status": "open", "closed_at": "2026-01-01T09:00:00Z"}
    run("import", written_by_hand(tmp_path, tasks=[done, reopened]))
    assert dict(Task.objects.values_list("text", "status")) == {"Mow": "done", "Rake": "open"}


def test_a_task_without_words_is_refused(nadia, tmp_path):
    with pytest.raises(CommandError, match=r"a\.json, tasks, 1: text"):
        run("import", written_by_hand(tmp_path, tasks=[{"id": 1, "title": "Mow"}]))


def test_a_row_that_belongs_to_one_which_the_file_lacks_is_listed_as_skipped(nadia, tmp_path):
    answer = {"id": 1, "series": 9, "due_on": "2026-01-01", "status": "skipped"}
    report = run_json("import", written_by_hand(tmp_path, occurrences=[answer]))
    assert [one["where"] for one in report["skipped"]] == ["a.json, occurrences, 1"]


def test_a_bad_row_refuses_the_whole_export_and_is_named(nadia, tmp_path):
    rows = {
        "lists": [{"id": 1, "name": "Home"}],
        "memories": [{"id": 1, "text": "A", "kind": "dream"}],
    }
    (tmp_path / "a.json").write_text(json.dumps({"format": "forenoon", "version": 1, **rows}))
    with pytest.raises(CommandError, match=r"a\.json, memories, 1: kind"):
        run("import", tmp_path / "a.json")
    assert not TaskList.objects.exists()


@pytest.mark.parametrize("particulars", [{"colours": []}, {"sums": [62]}])
def test_a_mail_that_could_not_be_compared_with_later_ones_is_refused(nadia, tmp_path, particulars):
    mail = {"id": 1, "sent_at": "2026-03-04T09:00:00Z", "features": "", "particulars": particulars}
    (tmp_path / "a.json").write_text(
        json.dumps({"format": "forenoon", "version": 2, "mails": [mail]})
    )
    with pytest.raises(CommandError, match="mails, 1: particulars"):
        run("import", tmp_path / "a.json")


def test_the_csv_computes_nothing_in_a_spreadsheet_and_reads_back(nadia, tom, tmp_path):
    run("import", SAMPLES / "vikunja.json", "--user", "nadia")
    for text in ["=1+1", "+44 20 7946 0000", "-5 kg", "@home", "'tis", "Купить хлеб"]:
        Task.objects.create(owner=nadia, text=text, notes=text, status="candidate")
    run("export", tmp_path / "tasks.csv", "--user", "nadia")
    rows = list(csv.reader(io.StringIO((tmp_path / "tasks.csv").read_text("utf-8-sig"))))
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]
    run("import", tmp_path / "tasks.csv", "--user", "tom")
    fields = ["text", "notes", "status", "due_on", "due_time", "weight", "tags", "closed_at"]
    tasks = Task.objects.order_by("text").values(*fields, "task_list__name", "parent__text")
    assert list(tasks.filter(owner=tom)) == list(tasks.filter(owner=nadia))


def test_the_markdown_is_a_vault_that_reads_back(nadia, tom, tmp_path):
    run("import", SAMPLES / "notes.jsonl", SAMPLES / "boiler.md", "--user", "nadia")
    Memory.objects.create(owner=nadia, text="../../etc: a path?\n---\nx: y", source="typed")
    Memory.objects.create(owner=nadia, text="Pay now", source="mail", archived=True, from_mail=True)
    said = run("export", tmp_path / "vault.zip", "--format", "markdown", "--user", "nadia")
    assert "(Memories: 6).\nThat is only a part" in said
    names = zipfile.ZipFile(tmp_path / "vault.zip").namelist()
    assert {name.rpartition("/")[0] for name in names} == {"Forenoon", "Forenoon/Archive"}
    run("import", tmp_path / "vault.zip", "--user", "tom")
    fields = ["text", "kind", "category", "project", "tags", "source", "created_at"]
    memories = Memory.objects.order_by("text").values(*fields, "archived", "from_mail")
    assert list(memories.filter(owner=tom)) == list(memories.filter(owner=nadia))


@pytest.mark.parametrize("form", ["json", "csv", "markdown"])
def test_each_download_is_linked_and_holds_only_ones_own(as_nadia, as_tom, nadia, client, form):
    run("import", SAMPLES / "todo.txt", SAMPLES / "notes.jsonl", "--user", "nadia")
    url = reverse("transfer:download", args=[form])
    assert url in as_nadia.get(reverse("transfer:export")).text
    mine, toms = (who.get(url).getvalue() for who in (as_nadia, as_tom))
    assert b"spare key" in mine or b"Call the bank" in mine
    assert b"spare key" not in toms
    assert b"Call the bank" not in toms
    assert client.get(url).status_code == 302
