import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from tasks_app import actions
from tasks_app.models import Membership, Task
from tests.support.pages import everything, undo_last

ADD = "/admin/tasks_app/task/add/"
FERNS = {"text": "Water the ferns", "status": "open", "weight": 3, "tags": "Plants, @home"}


def test_a_task_entered_in_the_admin_is_on_today_and_offers_undo(as_tom, tom):
    assertContains(as_tom.post(ADD, FERNS, follow=True), "/undo/")
    assertContains(as_tom.get("/"), "Marked urgent")
    assert Task.objects.values_list("owner", "tags").get() == (tom.pk, ["plants", "home"])
    undo_last(tom)
    assert not Task.objects.exists()


def test_the_admin_validates_as_the_page_does(as_nadia):
    assertContains(as_nadia.post(ADD, {**FERNS, "due_time": "10:00"}), "A time needs a date.")
    assert not Task.objects.exists()


def test_even_a_superuser_is_offered_only_their_own_rows(as_nadia, tom):
    his = actions.list_named(user=tom, name="Secret list")
    task = actions.add_task(user=tom, text="Secret task", task_list=his).subject
    for url in (ADD, "/admin/tasks_app/task/", f"/admin/tasks_app/task/{task.pk}/change/"):
        assertNotContains(as_nadia.get(url, follow=True), "Secret")
    for field, value in [("task_list", his.pk), ("parent", task.pk)]:
        assertContains(as_nadia.post(ADD, {**FERNS, field: value}), "Select a valid choice")


def test_a_task_cannot_be_made_part_of_itself(as_nadia, nadia):
    above = actions.add_task(user=nadia, text="Above").subject
    below = actions.add_task(user=nadia, text="Below", parent=above).subject
    url = reverse("admin:tasks_app_task_change", args=[above.pk])
    assertContains(as_nadia.post(url, {**FERNS, "parent": below.pk}), "part of itself")


def test_deleting_in_the_admin_can_be_undone_whole(as_nadia, nadia):
    above = actions.add_task(user=nadia, text="Above").subject
    actions.add_task(user=nadia, text="Below", parent=above)
    before = everything(recorded_only=True)
    as_nadia.post(reverse("admin:tasks_app_task_delete", args=[above.pk]), {"post": "yes"})
    assert list(Task.objects.values_list("text", "parent")) == [("Below", None)]
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_a_list_is_shared_in_the_admin(as_nadia, tom):
    as_nadia.post("/admin/tasks_app/tasklist/add/", {"name": "Home", "members": [tom.pk]})
    assert Membership.objects.get().member == tom


def test_admin_search_folds_cyrillic(as_nadia, nadia):
    actions.add_task(user=nadia, text="Гречку варить")
    assertContains(as_nadia.get("/admin/tasks_app/task/", {"q": "гречка"}), "Гречку варить")


def test_a_member_cannot_delete_a_shared_list_by_selecting_it(as_tom, nadia, tom):
    home = actions.add_list(user=nadia, name="Home", members=[tom]).subject
    chosen = {"action": "delete_selected", "_selected_action": home.pk, "post": "yes"}
    assert as_tom.post("/admin/tasks_app/tasklist/", chosen).status_code == 403
    assert Membership.objects.get().task_list == home


def test_a_refused_action_says_so_on_the_same_page(as_nadia, nadia):
    task = actions.add_task(user=nadia, text="Ferns").subject
    actions.finish_task(user=nadia, task_id=task.pk)
    here = "/admin/tasks_app/task/?status__exact=done"
    response = as_nadia.post(here, {"action": "finish", "_selected_action": task.pk}, follow=True)
    assert response.redirect_chain[-1][0] == here
    assertContains(response, "Already handled")


@pytest.mark.parametrize("odd", ["x", "9" * 30, "1\0"])
def test_a_mangled_selection_is_refused(as_nadia, odd):
    chosen = {"action": "finish", "_selected_action": odd}
    assert as_nadia.post("/admin/tasks_app/task/", chosen).status_code == 400


def test_a_filter_that_no_database_could_hold_is_refused(as_nadia):
    assert as_nadia.get("/admin/tasks_app/task/", {"status__exact": "a\0"}).status_code == 400
