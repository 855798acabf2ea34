import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains

from tasks_app import actions, queries
from tasks_app.models import Task
from tests.support.pages import toast, undo_last


@pytest.fixture
def trip(nadia):
    return actions.add_task(user=nadia, text="Trip").subject


@pytest.fixture
def home(nadia):
    return actions.list_named(user=nadia, name="Home")


def add_subtasks(parent, count):
    Task.objects.bulk_create(
        Task(owner=parent.owner, parent=parent, text=f"Step {number}") for number in range(count)
    )


def test_a_subtask_is_not_moved_away_from_its_task_until_it_is_detached(as_nadia, trip, home):
    add_subtasks(trip, 1)
    step = trip.subtasks.get()
    url, chosen = reverse("tasks:move_selected"), {"task": step.pk, "list": home.pk}
    assert "“Step 0” is part of “Trip”" in toast(as_nadia.post(url, chosen))
    assert trip.subtasks.get().task_list is None
    as_nadia.post(reverse("tasks:detach", args=[step.pk]))
    as_nadia.post(url, chosen)
    assert Task.objects.values_list("parent", "task_list").get(pk=step.pk) == (None, home.pk)


def test_a_subtask_that_is_ticked_with_its_task_stays_part_of_it(as_nadia, trip, home):
    add_subtasks(trip, 1)
    ticked = [task.pk for task in Task.objects.all()]
    as_nadia.post(reverse("tasks:move_selected"), {"task": ticked, "list": home.pk})
    assert trip.subtasks.get().task_list == home


def test_subtasks_are_paged(as_nadia, trip):
    add_subtasks(trip, 130)
    first = as_nadia.get(trip.get_absolute_url())
    assertContains(first, "0 of 130")
    assert len(first.context["subtasks"]) == 100
    assertContains(as_nadia.get(trip.get_absolute_url(), {"page": 2}), "Step 129")


def test_a_change_that_would_take_too_many_subtasks_along_is_refused(as_nadia, nadia, trip, home):
    add_subtasks(trip, queries.MOST_AT_ONCE)
    for url, data in [
        (reverse("tasks:move_selected"), {"task": trip.pk, "list": home.pk}),
        (reverse("tasks:delete", args=[trip.pk]), {}),
        (reverse("admin:tasks_app_task_delete", args=[trip.pk]), {"post": "yes"}),
    ]:
        assert "at most 2000 tasks" in toast(as_nadia.post(url, data))
    assert trip.subtasks.filter(task_list=None).count() == queries.MOST_AT_ONCE
    actions.finish_task(user=nadia, task_id=trip.pk)
    undo_last(nadia)
    assert not Task.objects.filter(status="done").exists()


def test_deleting_a_task_keeps_its_subtasks_and_can_be_undone(as_nadia, nadia, trip):
    add_subtasks(trip, 2)
    assert toast(as_nadia.post(reverse("tasks:delete", args=[trip.pk]))) == "Deleted “Trip”"
    assert Task.objects.filter(parent=None).count() == 2
    undo_last(nadia)
    assert trip.subtasks.count() == 2
