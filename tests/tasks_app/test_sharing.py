import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from assistant_site.core.errors import Missing, Stale
from assistant_site.dashboard.actions import undo_entry
from assistant_site.dashboard.queries import visible_history
from tasks_app import actions, queries
from tasks_app.models import Task
from tests.support.pages import toast, undo_last

PLACES = [
    "/",
    "/tasks/",
    "/tasks/lists/",
    "/upcoming/",
    "/search/?q=errand",
    "/history/",
    "/admin/tasks_app/task/",
    "/admin/tasks_app/tasklist/",
    "/admin/core/historyentry/",
    "/admin/tasks_app/task/add/",
]


@pytest.fixture
def home(nadia, tom):
    return actions.add_list(user=nadia, name="Shared home", members=[tom]).subject


def live(user):
    return [task.text for task in queries.live_tasks(user)]


def test_a_member_sees_the_shared_list_and_nothing_else_until_sharing_ends(
    as_tom, nadia, tom, home
):
    private = actions.list_named(user=nadia, name="Private list")
    for text, task_list in [
        ("Shared errand", home),
        ("Private errand", private),
        ("Private", None),
    ]:
        actions.add_task(user=nadia, text=text, task_list=task_list, due_on=nadia.today())
    actions.add_task(user=tom, text="Shared errand that Tom added", task_list=home)
    for url in PLACES:
        assertContains(page := as_tom.get(url), "Shared ")
        assertNotContains(page, "Private")
    actions.share_list(user=nadia, list_id=home.pk, members=[])
    for url in PLACES:
        assertNotContains(as_tom.get(url), "Shared ")
    assert "Shared errand that Tom added" in live(nadia)


def test_what_was_done_before_sharing_or_out_of_the_list_stays_private(nadia, tom):
    home = actions.list_named(user=nadia, name="Home")
    task = actions.add_task(user=nadia, text="Present for Tom", task_list=home).subject
    actions.edit_task(user=nadia, task_id=task.pk, text="Errand")
    actions.share_list(user=nadia, list_id=home.pk, members=[tom])
    actions.edit_task(user=nadia, task_id=task.pk, text="Present for Tom", task_list=None)
    assert not visible_history(tom).exists()


def test_the_history_says_who_acted(as_nadia, nadia, tom, home):
    task = actions.add_task(user=nadia, text="Bins", task_list=home).subject
    actions.finish_task(user=tom, task_id=task.pk)
    entry = as_nadia.get(reverse("today:history")).context["page"].items[0]
    assert (str(entry), entry.actor) == ("Completed “Bins”", tom)


def test_a_task_assigned_to_someone_else_stays_off_my_today_while_they_can_see_it(nadia, tom, home):
    for text, assignee in [("His", tom), ("Hers", nadia), ("Anyone’s", None)]:
        actions.add_task(user=nadia, text=text, task_list=home, assignee=assignee)
    assert (set(live(nadia)), set(live(tom))) == ({"Hers", "Anyone’s"}, {"His", "Anyone’s"})
    actions.share_list(user=nadia, list_id=home.pk, members=[])
    assert (len(live(nadia)), live(tom)) == (3, [])


def test_a_task_is_assigned_only_to_someone_who_can_see_it(nadia, tom):
    with pytest.raises(ValidationError, match="list that they share"):
        actions.add_task(user=nadia, text="Private", assignee=tom)


def test_a_member_cannot_carry_a_task_off_or_reshare_the_list(as_tom, nadia, tom, home):
    task = actions.add_task(user=nadia, text="Bins", task_list=home).subject
    for list_id in ("", actions.list_named(user=tom, name="Tom’s").pk):
        data = {"text": "Bins", "weight": 0, "status": "open", "task_list": list_id}
        for name in ("tasks:edit", "admin:tasks_app_task_change"):
            response = as_tom.post(reverse(name, args=[task.pk]), data)
            assert "Only its owner" in response.text
    assert as_tom.post(reverse("tasks:edit_list", args=[home.pk]), {"name": "X"}).status_code == 404
    admin_url = reverse("admin:tasks_app_tasklist_change", args=[home.pk])
    assert as_tom.post(admin_url, {"name": "X"}).status_code == 403
    assert Task.objects.values_list("owner", "task_list").get() == (nadia.pk, home.pk)


def test_nothing_is_put_on_a_list_or_under_a_task_that_cannot_be_seen(nadia, tom):
    private = actions.list_named(user=nadia, name="Private")
    parent = actions.add_task(user=nadia, text="Private").subject
    for fields in ({"task_list": private}, {"parent": parent}):
        with pytest.raises(Missing):
            actions.add_task(user=tom, text="Planted", **fields)


def test_undo_does_not_leave_a_shared_subtask_under_a_private_task(nadia, tom, home):
    task = actions.add_task(user=nadia, text="Trip").subject
    shared = actions.move_tasks(user=nadia, task_ids=[task.pk], task_list=home)
    actions.add_task(user=tom, text="Pack", parent=shared.subject[0])
    with pytest.raises(Stale):
        undo_entry(user=nadia, entry_id=shared.entry.pk)


def test_a_typed_name_finds_the_list_however_it_is_spelt(nadia, tom, home):
    assert actions.list_named(user=tom, name="shared-HOME") == home
    with pytest.raises(ValidationError, match="already have"):
        actions.add_list(user=nadia, name="shared_home")


def test_the_history_says_who_undid_something(as_nadia, nadia, tom, home):
    actions.add_task(user=nadia, text="Ferns", task_list=home)
    undo_last(tom)
    assertContains(as_nadia.get("/history/"), "undone by tom")


def test_a_refusal_on_a_page_names_no_field_of_the_database(as_tom, nadia, home):
    task = actions.add_task(user=nadia, text="Ferns", task_list=home).subject
    response = as_tom.post(reverse("tasks:move_selected"), {"task": task.pk})
    assert toast(response) == "Only its owner can take it off their lists."


def test_an_id_too_large_for_the_database_names_no_list_or_member(as_nadia):
    huge = "9" * 30
    assert as_nadia.get("/tasks/", {"list": huge}).status_code == 200
    response = as_nadia.post(reverse("tasks:add_list"), {"name": "Home", "members": huge})
    assert response.status_code == 422


@pytest.mark.parametrize("name", [" ", "\a"])
def test_a_list_needs_a_name_that_shows(nadia, name):
    with pytest.raises(ValidationError):
        actions.add_list(user=nadia, name=name)


def test_undo_does_not_bring_back_a_list_whose_name_is_taken_in_another_spelling(nadia, home):
    deleted = actions.delete_list(user=nadia, list_id=home.pk)
    actions.add_list(user=nadia, name="shared-home")
    with pytest.raises(Stale):
        undo_entry(user=nadia, entry_id=deleted.entry.pk)
