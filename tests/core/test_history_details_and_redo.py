from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from assistant_site.core.history import erasure
from assistant_site.core.models import HistoryEntry
from assistant_site.dashboard.actions import redo_entry
from memory_app.actions import add_memory, delete_memory, revise_note
from memory_app.models import Memory
from memory_app.queries import search
from tasks_app import actions
from tasks_app.models import Task, TaskList
from tests.support.api import Program
from tests.support.pages import everything, toast, undo_last


def add_tasks(user, count):
    made = Task.objects.bulk_create(Task(owner=user, text=f"Job {n}") for n in range(count))
    return [task.pk for task in made]


def test_history_names_the_rows_of_an_entry_and_what_became_of_them(as_nadia, nadia):
    entry = actions.finish_tasks(user=nadia, task_ids=add_tasks(nadia, 30)).entry
    listing = as_nadia.get("/history/")
    assertContains(listing, "status: Open → Done", count=5)
    assertContains(listing, "See all 30 changes")
    assertContains(as_nadia.get(f"/history/{entry.pk}/"), "Job ", count=25)
    assertContains(as_nadia.get(f"/history/{entry.pk}/?page=2"), "Job ", count=5)


def test_history_names_the_one_row_that_a_summary_only_counts(as_nadia, nadia):
    actions.finish_tasks(user=nadia, task_ids=add_tasks(nadia, 1))
    assertContains(as_nadia.get("/history/"), "Job 0")


def test_history_says_what_saving_a_list_changed(as_nadia, nadia, tom):
    home = actions.add_list(user=nadia, name="Home", members=[tom]).subject
    actions.edit_list(user=nadia, list_id=home.pk, name="House", members=[])
    for words in ("name: Home → House", "Deleted share", "member: tom"):
        assertContains(as_nadia.get("/history/"), words)


def test_a_long_text_is_shown_where_it_changed(nadia):
    same = "word " * 5_000
    task = actions.add_task(user=nadia, text="Ferns", notes=f"{same}old").subject
    entry = actions.edit_task(user=nadia, task_id=task.pk, notes=f"{same}new").entry
    [row] = Program.of(nadia).get(f"/history/{entry.pk}")["changes"]["items"]
    [notes] = row["fields"]
    assert (row["kind"], row["name"], notes["field"]) == ("task", "Ferns", "notes")
    assert (notes["before"][-3:], notes["after"][-3:], notes["after"][0]) == ("old", "new", "…")


def test_more_entries_cost_the_history_page_no_more_queries(as_nadia, nadia):
    def queries_after_adding(count):
        for number in range(count):
            actions.add_task(user=nadia, text=f"Job {number}", task_list=home)
        with CaptureQueriesContext(connection) as seen:
            as_nadia.get("/history/")
        return len(seen)

    home = actions.list_named(user=nadia, name="Home")
    as_nadia.get("/")  # The day's first visit renews the login.
    assert queries_after_adding(1) == queries_after_adding(15)


def test_undoing_a_save_offers_redo_which_brings_the_notes_back(as_nadia, nadia):
    task = actions.add_task(user=nadia, text="Ferns").subject
    entry = actions.edit_task(user=nadia, task_id=task.pk, notes="Twice a week").entry
    undo, redo = (reverse(name, args=[entry.pk]) for name in ("today:undo", "today:redo"))
    assertContains(as_nadia.post(undo, {"next": "/tasks/"}, follow=True), redo)
    assertContains(as_nadia.get("/history/"), redo)
    assertContains(as_nadia.post(redo, {"next": "/tasks/"}, follow=True), undo)
    assert Task.objects.get().notes == "Twice a week"
    assert "nothing to redo" in toast(as_nadia.post(redo))
    assertContains(as_nadia.get("/history/"), "redone by nadia")


def test_redoing_every_step_passes_through_every_state_again(nadia, tom):
    steps = [
        lambda: actions.add_list(user=nadia, name="Home", members=[tom]),
        lambda: actions.add_task(user=tom, text="Ferns", task_list=TaskList.objects.get()),
        lambda: actions.add_task(user=nadia, text="Pot", parent=Task.objects.get()),
        lambda: add_memory(user=nadia, text="The code is 11"),
        lambda: revise_note(user=nadia, old_id=Memory.objects.get().pk, text="The code is 22"),
        lambda: delete_memory(user=nadia, memory_id=Memory.objects.latest("pk").pk),
        lambda: actions.delete_tasks(user=nadia, task_ids=[Task.objects.earliest("pk").pk]),
        lambda: actions.delete_list(user=nadia, list_id=TaskList.objects.get().pk),
    ]
    done = [(step().entry, everything(recorded_only=True)) for step in steps]
    for _step in steps:
        undo_last(nadia)
    for entry, state in done:
        redo_entry(user=nadia, entry_id=entry.pk)
        assert everything(recorded_only=True) == state
    assert [hit.memory.text for hit in search(nadia, "code")] == ["The code is 11"]


def test_redo_overwrites_no_change_made_since(nadia):
    program = Program.of(nadia)
    task = program.post("/tasks", text="Ferns")["result"]["id"]
    saved = program.patch(f"/tasks/{task}", notes="First")["undo"]
    assert program.post(f"/history/{saved}/undo")["undo"] is None
    later = program.patch(f"/tasks/{task}", notes="Second")["undo"]
    assert program.send("POST", f"/history/{saved}/redo").status_code == 409
    program.post(f"/history/{later}/undo")
    assert program.post(f"/history/{saved}/redo")["undo"] == saved
    assert Task.objects.get().notes == "First"


def test_an_entry_that_lacks_a_newer_column_reads_undoes_and_redoes(as_nadia, nadia):
    entry = actions.add_task(user=nadia, text="Ferns").entry
    del entry.changes[0]["after"]["added_by_id"]
    entry.save()
    assertContains(as_nadia.get(f"/history/{entry.pk}/"), "Ferns")
    undo_last(nadia)
    redo_entry(user=nadia, entry_id=entry.pk)
    assert Task.objects.get().text == "Ferns"


def test_entries_are_pruned_a_year_after_they_were_last_used(as_nadia, nadia):
    for text in ("Forgotten", "Undone lately"):
        actions.add_task(user=nadia, text=text)
    undo_last(nadia)
    assert not erasure.prune_is_due()
    HistoryEntry.objects.update(made_at=timezone.now() - timedelta(days=erasure.KEPT_DAYS + 1))
    actions.add_task(user=nadia, text="Recent")
    assert erasure.prune_is_due()
    erasure.prune()
    assertNotContains(as_nadia.get("/history/"), "Forgotten")
    assert (HistoryEntry.objects.count(), erasure.prune_is_due()) == (2, False)
