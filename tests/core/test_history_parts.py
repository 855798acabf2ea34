"""One action that touches both shared and private things."""

import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from assistant_site.core.errors import Missing
from assistant_site.dashboard.actions import undo_entry
from assistant_site.dashboard.queries import visible_history
from series_app.actions import add_series, generate_all
from series_app.models import Occurrence
from series_app.queries import detect_due
from tasks_app import actions
from tasks_app.models import Task
from tests.support.api import Program
from tests.support.pages import toast, undo_last


@pytest.fixture
def home(nadia, tom):
    return actions.add_list(user=nadia, name="Home", members=[tom]).subject


@pytest.fixture
def both(nadia, home):
    return [
        actions.add_task(user=nadia, text=text, task_list=task_list).subject.pk
        for text, task_list in [("Secret", None), ("Secret too", None), ("Bins", home)]
    ]


def open_tasks():
    return set(Task.objects.filter(status="open").values_list("text", flat=True))


@pytest.mark.parametrize("action", ["drop", "delete_selected"])
def test_a_member_sees_and_undoes_their_part_and_learns_nothing_of_the_rest(
    as_nadia, as_tom, tom, both, action
):
    ticked = {"action": action, "_selected_action": both, "post": "yes"}
    as_nadia.post(reverse("admin:tasks_app_task_changelist"), ticked)

    part = visible_history(tom).first()
    assert str(part) == ("Changed “Bins”" if action == "drop" else "Deleted “Bins”")
    for url in ("/history/", f"/history/{part.pk}/", "/admin/core/historyentry/"):
        assertContains(page := as_tom.get(url), str(part))
        for leak in ("Secret", "3 tasks", "3 changes"):
            assertNotContains(page, leak)
    assert Program.of(tom).get(f"/history/{part.pk}")["changes"]["count"] == 1
    assert toast(as_tom.post(reverse("today:undo", args=[part.pk]))) == f"Undone: {part}"
    assert open_tasks() == {"Bins"}


def test_whoever_sees_it_all_has_one_entry_and_undoes_what_is_left(as_nadia, nadia, tom, both):
    whole = actions.drop_tasks(user=nadia, task_ids=both).entry
    assert list(visible_history(nadia).filter(made_at__gte=whole.made_at)) == [whole]
    with pytest.raises(Missing):
        undo_entry(user=tom, entry_id=whole.pk)
    undo_last(tom)
    assertContains(as_nadia.get("/history/"), "<span>undone</span>", count=1)
    undo_last(nadia)
    assert len(open_tasks()) == 3


def test_a_member_redoes_only_their_part(as_tom, nadia, tom, both):
    whole = actions.drop_tasks(user=nadia, task_ids=both).entry
    undo_last(nadia)
    as_tom.post(reverse("today:redo", args=[visible_history(tom).first().pk]))
    assert open_tasks() == {"Secret", "Secret too"}
    undo_last(tom)
    whole.refresh_from_db()
    assert whole.undone_by == tom


def test_when_sharing_ends_the_actor_keeps_only_their_own_part(nadia, tom, home, both):
    own = actions.add_task(user=tom, text="His").subject
    actions.finish_tasks(user=tom, task_ids=[own.pk, both[-1]])
    actions.share_list(user=nadia, list_id=home.pk, members=[])
    assert list(map(str, visible_history(tom))) == ["Changed “His”", "Added “His”"]


def test_an_answer_stays_in_one_part_with_its_series_and_task(nadia, tom, home):
    for name, task_list in [("Pills", None), ("Bins", home)]:
        add_series(user=nadia, name=name, rule="FREQ=DAILY", task_list=task_list)
    generate_all(user=nadia, keys=[warning.key for warning in detect_due(nadia).warnings])
    undo_last(tom)
    assert [answer.task.text for answer in Occurrence.objects.all()] == ["Pills"]
    assert (open_tasks(), len(detect_due(tom).warnings)) == ({"Pills"}, 1)


def test_a_link_does_not_give_away_the_name_of_what_has_become_private(as_tom, nadia, home):
    parent = actions.add_task(user=nadia, text="Trip", task_list=home).subject
    step = actions.add_task(user=nadia, text="Pack", parent=parent).subject
    detached = actions.detach_task(user=nadia, task_id=step.pk).entry
    actions.edit_task(user=nadia, task_id=parent.pk, text="Secret", task_list=None)
    for url in ("/history/", f"/history/{detached.pk}/"):
        assertNotContains(as_tom.get(url), "Secret")
