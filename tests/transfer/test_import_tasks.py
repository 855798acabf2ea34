import json
from datetime import date, time

import pytest
from django.core.management import CommandError
from django.db import IntegrityError

from assistant_site.core.errors import Stale
from assistant_site.dashboard.actions import undo_entry
from assistant_site.dashboard.queries import visible_history
from assistant_site.transfer.formats import entries
from assistant_site.transfer.importing.merging.drafts import Batch
from series_app.actions import generate_occurrence
from series_app.models import Occurrence, Series
from series_app.queries import detect_due, standing_of
from tasks_app import actions
from tasks_app.models import Task, TaskList
from tests.support.pages import at_once, everything, run, run_json, undo_last
from tests.support.transfer import SAMPLES

TASK_FILES = sorted(path for path in SAMPLES.iterdir() if path.suffix not in {".md", ".jsonl"})


@pytest.fixture(autouse=True)
def in_march(time_machine):
    time_machine.move_to("2026-03-04 09:00Z")


@pytest.mark.parametrize("sample", TASK_FILES, ids=lambda path: path.name)
def test_what_is_stored_would_pass_the_forms_and_a_second_import_adds_nothing(nadia, sample):
    preview, first = run_json("import", sample, "--dry-run"), run_json("import", sample)
    assert preview == first
    assert first["added"] == Task.objects.count() + Series.objects.count() > 0
    for row in [*Task.objects.all(), *Series.objects.all(), *Occurrence.objects.all()]:
        row.full_clean()
    assert (detect_due(nadia).diagnostics, detect_due(nadia).notes) == ((), ())
    before = everything()
    again = run_json("import", sample)
    assert (again["added"], again["unchanged"]) == (0, first["added"])
    assert everything() == before


def test_a_dry_run_stores_nothing(nadia):
    before = everything()
    assert "Nothing was stored" in run("import", SAMPLES, "--dry-run")
    assert everything() == before


def test_lists_subtasks_tags_and_dates_reach_their_fields(nadia):
    own = TaskList.objects.create(owner=nadia, name="garden")
    run("import", SAMPLES / "vikunja.json")
    gravel, path = Task.objects.order_by("pk")
    assert (gravel.task_list, gravel.tags, gravel.source) == (own, ["shop"], "import")
    assert (gravel.created_at.date(), gravel.notes) == (
        date(2026, 1, 13),
        "Two bags\n\nGrey, not white",
    )
    assert (path.parent, path.closed_at.date()) == (gravel, date(2026, 2, 1))
    assert Series.objects.get(name="Mow the lawn").due_time == time(13)


def test_a_series_asks_about_the_next_date_not_yet_dealt_with(nadia):
    run("import", SAMPLES / "reminders.ics")
    assert [warning.due_on for warning in detect_due(nadia).warnings] == [date(2026, 3, 3)]
    answered = Occurrence.objects.order_by("pk").values_list("status", "task__status")
    assert list(answered) == [("generated", "done"), ("skipped", None)]


def test_the_result_lists_guessed_dates_doubts_and_skipped_rows(nadia):
    result = run_json("import", SAMPLES / "Home [123].csv", SAMPLES / "google.json")
    assert {"name": "Take out the recycling", "next": "2026-03-10"}.items() <= result["guessed"][
        0
    ].items()
    assert result["remarks"][0]["where"] == "Home [123].csv, row 11"
    assert result["skipped"] == [
        {"where": "google.json, Errands, task 5", "why": "It has no title."}
    ]


def test_rows_that_read_alike_are_all_kept_and_a_longer_file_adds_only_its_new_rows(
    nadia, tmp_path
):
    (todo := tmp_path / "todo.txt").write_text("Call Tom\nCall Tom\n")
    assert run_json("import", todo)["added"] == 2
    todo.write_text("(A) Sweep\nCall Tom\nCall Tom\nCall Tom\n")
    assert run_json("import", todo)["added"] == 2


def test_a_later_export_adds_its_new_tasks_and_carries_its_series_on(nadia, tmp_path):
    def export(*days):
        rent = {"description": "Rent", "status": "pending", "recur": "monthly"}
        made = [
            rent | {"uuid": f"t{n}", "parent": "r", "imask": n, "due": day}
            for n, day in enumerate(days)
        ]
        template = rent | {"uuid": "r", "status": "recurring", "due": "2026-01-01"}
        (tmp_path / "tasks.json").write_text(json.dumps([template, *made]))
        return tmp_path / "tasks.json"

    run("import", export("2026-01-01"))
    assert run_json("import", export("2026-01-03", "2026-02-01"))["added"] == 1
    assert (Occurrence.objects.count(), detect_due(nadia).diagnostics) == (2, ())
    assert Series.objects.get().cursor == date(2026, 3, 1)


def test_a_second_import_follows_what_was_renamed_or_moved_since(nadia, tmp_path):
    (table := tmp_path / "a.csv").write_text("title,list,parent\nPaint,Home,\n")
    run("import", table)
    TaskList.objects.update(name="House")
    before = everything()
    run("import", table)
    assert everything() == before
    table.write_text("title,list,parent\nPaint,Home,\nSand,Home,Paint\n")
    run("import", table)
    sand = Task.objects.get(text="Sand")
    sand.full_clean()
    assert (sand.parent.text, sand.task_list.name) == ("Paint", "House")
    Task.objects.update(task_list=None)
    table.write_text("title,list,parent\nPaint,Home,\nPrime,Home,Paint\n")
    run("import", table)
    prime = Task.objects.get(text="Prime")
    assert (prime.parent, prime.notes) == (None, "Part of: Paint")


def test_what_is_too_long_or_too_deep_for_its_field_goes_into_the_notes(nadia, tmp_path):
    chain = "".join(f"{n},Step {n},{n - 1},\n" for n in range(1, 23))
    (table := tmp_path / "a.csv").write_text(
        f"id,title,parent,tags\n0,{'a' * 1500},,{'b' * 150}\n{chain}"
    )
    run("import", table)
    for task in Task.objects.all():
        task.full_clean()
    assert Task.objects.earliest("pk").notes == f"{'a' * 1500}\n\nTags: {'b' * 150}"
    assert Task.objects.get(text="Step 22").notes == "Part of: Step 21"


def test_each_person_imports_for_themselves(nadia, tom):
    added = [
        run_json("import", SAMPLES / "todo.txt", "--user", who)["added"] for who in (nadia, tom)
    ]
    assert added == [7, 7]
    assert not Task.objects.filter(owner=tom, task_list__owner=nadia).exists()


def test_a_failure_halfway_stores_nothing(nadia, monkeypatch):
    def insert(self, model, drafts, real=Batch.insert):
        if model is Occurrence:
            raise IntegrityError
        return real(self, model, drafts)

    monkeypatch.setattr(Batch, "insert", insert)
    before = everything()
    with pytest.raises(IntegrityError):
        run("import", SAMPLES / "taskwarrior.json")
    assert everything() == before


@pytest.mark.parametrize(("path", "cause"), [("absent.csv", "no such file"), (SAMPLES, "100,000")])
def test_a_refused_import_says_why_and_stores_nothing(nadia, monkeypatch, path, cause):
    monkeypatch.setattr(entries, "MOST_TASKS", 20)
    before = everything()
    with pytest.raises(CommandError, match=f"{cause}.*Nothing was imported"):
        run("import", path)
    assert everything() == before


@pytest.mark.parametrize("sample", TASK_FILES, ids=lambda path: path.name)
def test_a_file_of_too_many_tasks_is_refused_before_any_is_worked_on(nadia, monkeypatch, sample):
    monkeypatch.setattr(entries, "MOST_TASKS", 1)
    monkeypatch.setattr(entries.TaskEntry, "__init__", None)
    with pytest.raises(CommandError, match="more than 100,000"):
        run("import", sample)


def test_one_undo_takes_out_the_whole_import_and_nothing_else(nadia):
    actions.add_task(user=nadia, text="Mine", task_list=actions.list_named(user=nadia, name="Home"))
    before = everything(recorded_only=True)
    added = run_json("import", *TASK_FILES)["added"]
    undo_last(nadia)
    assert everything(recorded_only=True) == before
    assert run_json("import", *TASK_FILES)["added"] == added


@pytest.mark.parametrize(
    "use",
    [
        lambda user: actions.finish_task(user=user, task_id=Task.objects.earliest("pk").pk),
        lambda user: actions.add_task(user=user, text="New", task_list=TaskList.objects.first()),
        lambda user: generate_occurrence(
            user=user, key=standing_of(user, Series.objects.first().pk).key
        ),
    ],
    ids=["finished", "added to its list", "generated"],
)
def test_undo_waits_until_what_was_built_on_the_import_is_undone(nadia, use):
    run("import", SAMPLES / "todo.txt")
    entries = visible_history(nadia)
    imported = entries.get()
    use(nadia)
    with pytest.raises(Stale, match="later change"):
        undo_entry(user=nadia, entry_id=imported.pk)
    undo_last(nadia)
    undo_last(nadia)
    assert not Task.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_two_imports_of_one_file_at_once_store_it_once(nadia):
    results = at_once(*[lambda: run_json("import", SAMPLES / "todo.txt")] * 2)
    assert sorted(result["added"] for result in results) == [0, 7]
