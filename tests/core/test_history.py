from datetime import date, time

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from pytest_django.asserts import assertContains

from assistant_site.core import history
from assistant_site.core.errors import Missing, Stale
from assistant_site.core.models import HistoryEntry
from assistant_site.dashboard.actions import undo_entry
from tasks_app import actions
from tasks_app.models import Task, TaskList
from tests.support.pages import at_once, everything, toast, undo_last


def undo(user, outcome):
    return undo_entry(user=user, entry_id=outcome.entry.pk)


def test_undoing_every_step_backwards_passes_through_every_earlier_state(nadia, tom):
    steps = [
        lambda: actions.add_list(user=nadia, name="Home", members=[tom]),
        lambda: actions.add_task(
            user=nadia,
            text="Ferns",
            due_on=date(2026, 3, 4),
            due_time=time(9, 30),
            tags=["a", "б"],
            task_list=TaskList.objects.get(),
        ),
        lambda: actions.finish_task(user=tom, task_id=Task.objects.get().pk),
        lambda: actions.delete_list(user=nadia, list_id=TaskList.objects.get().pk),
    ]
    states = []
    for step in steps:
        states.append(everything(recorded_only=True))
        step()
    while states:
        undo_last(nadia)
        assert everything(recorded_only=True) == states.pop()


def test_an_action_inside_another_joins_its_entry(nadia):
    with history.recording(nadia) as log:
        home = actions.list_named(user=nadia, name="Home")
        assert actions.add_task(user=nadia, text="Ferns", task_list=home).entry is None
        log.say("Both")
    assert [(str(entry), len(entry.changes)) for entry in HistoryEntry.objects.all()] == [
        ("Both", 2)
    ]


def test_an_action_that_fails_half_way_leaves_nothing(nadia):
    def two_tasks():
        with history.recording(nadia):
            actions.add_task(user=nadia, text="Fine")
            actions.add_task(user=nadia, text="\0")

    before = everything()
    with pytest.raises(ValidationError):
        two_tasks()
    assert everything() == before


@pytest.mark.parametrize(
    "later",
    [
        lambda user, task: actions.edit_task(user=user, task_id=task.pk, notes="Worth keeping"),
        lambda user, task: actions.add_task(user=user, text="Hangs on it", parent=task),
    ],
)
def test_undo_says_when_a_later_change_conflicts(nadia, later):
    added = actions.add_task(user=nadia, text="Ferns")
    later(nadia, added.subject)
    before = everything()
    with pytest.raises(Stale, match="later change conflicts"):
        undo(nadia, added)
    assert everything() == before


def test_undo_restores_no_link_to_a_row_that_has_gone(nadia):
    home = actions.list_named(user=nadia, name="Home")
    task = actions.add_task(user=nadia, text="Ferns", task_list=home).subject
    moved = actions.move_tasks(user=nadia, task_ids=[task.pk], task_list=None)
    actions.delete_list(user=nadia, list_id=home.pk)
    with pytest.raises(Stale):
        undo(nadia, moved)


def test_undo_does_not_bring_back_a_name_that_is_taken_again(nadia):
    deleted = actions.delete_list(user=nadia, list_id=actions.list_named(user=nadia, name="A").pk)
    actions.add_list(user=nadia, name="A")
    with pytest.raises(Stale):
        undo(nadia, deleted)


def test_an_older_entry_is_undone_from_the_history_page_once(as_nadia, nadia):
    older = actions.add_task(user=nadia, text="<i>Ferns</i>")
    actions.add_task(user=nadia, text="Newer")
    url = reverse("today:undo", args=[older.entry.pk])
    page = as_nadia.get(reverse("today:history"))
    assertContains(page, url)
    assertContains(page, "Added “&lt;i&gt;Ferns&lt;/i&gt;”")
    as_nadia.post(url)
    assert "already undone" in toast(as_nadia.post(url))
    assert [task.text for task in Task.objects.all()] == ["Newer"]


def test_nobody_undoes_what_another_person_did_in_private(nadia, tom):
    with pytest.raises(Missing):
        undo(tom, actions.add_task(user=nadia, text="Ferns"))


def test_undoing_the_thing_on_the_page_leads_to_today(as_nadia, nadia):
    added = actions.add_task(user=nadia, text="Ferns")
    url, back = reverse("today:undo", args=[added.entry.pk]), added.subject.get_absolute_url()
    assertContains(as_nadia.post(url, {"next": back}, follow=True), "Undone: Added “Ferns”")


def test_a_form_that_is_sent_twice_is_obeyed_once(as_nadia, nadia):
    url = reverse("today:add_subtask", args=[actions.add_task(user=nadia, text="Trip").subject.pk])

    def send(once):
        return as_nadia.post(url, f"text=Pack&once={once}", "application/x-www-form-urlencoded")

    send("first")
    assert "Already handled" in toast(send("first"))
    send("second")
    assert Task.objects.filter(text="Pack").count() == 2


@pytest.mark.parametrize(
    "elsewhere", ["https://evil.example/", "//evil.example", "/\\evil.example"]
)
def test_the_way_back_stays_on_this_site(as_nadia, nadia, elsewhere):
    url = reverse("tasks:finish", args=[actions.add_task(user=nadia, text="Ferns").subject.pk])
    assert as_nadia.post(url, {"next": elsewhere}).url == reverse("today:index")


@pytest.mark.django_db(transaction=True)
def test_of_several_simultaneous_presses_one_counts(nadia):
    task = actions.add_task(user=nadia, text="Ferns").subject
    results = at_once(*[lambda: actions.finish_task(user=nadia, task_id=task.pk)] * 4)
    assert sorted(type(result).__name__ for result in results) == ["Outcome", *["Stale"] * 3]
