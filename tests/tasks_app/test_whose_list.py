"""Two members each have a list called "Home", and Nadia shares hers with Tom."""

import lxml.html
import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from assistant_site.core.models import User
from series_app.actions import add_series, generate_occurrence
from series_app.queries import detect_due
from tasks_app import actions, sharing
from tasks_app.models import Task
from tests.support.api import Program
from tests.support.pages import run, toast


@pytest.fixture
def hers(nadia, tom):
    return actions.add_list(user=nadia, name="Home", members=[tom]).subject


@pytest.fixture
def his(tom):
    return actions.add_list(user=tom, name="Home").subject


def fields_of(response, action):
    """What a browser would send for the form that posts to that address."""
    [form] = lxml.html.fromstring(response.text).xpath("//form[@action=$url]", url=action)
    fields = {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    return fields


def move(client, task, task_list):
    chosen = {"task": task.pk, "list": task_list.pk if task_list else ""}
    return toast(client.post(reverse("tasks:move_selected"), chosen))


def place_of(task):
    task.refresh_from_db()
    return task.owner, task.task_list


def test_another_members_list_says_whose_it_is(as_tom, as_nadia, tom, hers, his):
    added = actions.add_task(user=tom, text="Bins", task_list=hers)
    assert added.message == "Added “Bins” to Home (nadia)"
    for url in (
        "/",
        added.subject.get_absolute_url(),
        reverse("tasks:edit", args=[added.subject.pk]),
        reverse("series:add"),
        "/admin/tasks_app/task/",
        "/admin/tasks_app/task/add/",
    ):
        assertContains(as_tom.get(url), "Home (nadia)")
        assertNotContains(as_tom.get(url), "Home (tom)")
        assertNotContains(as_nadia.get(url), "Home (nadia)")
    assert "Home (nadia)" in run("tasks", "list", "--user", "tom")


def test_a_list_with_no_namesake_goes_by_its_name_alone(as_tom, tom, hers):
    add_series(user=tom, name="Bins", rule="FREQ=DAILY", start_on=tom.today(), task_list=hers)
    actions.add_task(user=tom, text="Fuses", task_list=hers)
    for url in ("/", "/series/", hers.get_absolute_url()):
        assertContains(as_tom.get(url), "Home")
        assertNotContains(as_tom.get(url), "Home (nadia)")
    assertContains(as_tom.get(hers.get_absolute_url()), "Due today")
    assertContains(as_tom.get(reverse("series:add")), "Home (nadia)")


@pytest.mark.parametrize(("close", "word"), [("finish_task", "done"), ("drop_task", "dropped")])
def test_a_tick_that_was_overtaken_says_by_whom(as_tom, nadia, hers, close, word):
    task = actions.add_task(user=nadia, text="Milk", task_list=hers).subject
    getattr(actions, close)(user=nadia, task_id=task.pk)
    said = toast(as_tom.post(reverse("tasks:finish", args=[task.pk])))
    assert f"Already {word} by nadia." in said


@pytest.mark.parametrize(
    ("name", "owner"), [("home", "tom"), ("nadia/home", "nadia"), ("Home (nadia)", "nadia")]
)
def test_a_name_can_say_whose_list_it_means(tom, hers, his, name, owner):
    program = Program.of(tom)
    task = program.post("/tasks", text="Bins", list=name)["result"]
    assert (task["list"], task["list_owner"]) == ("Home", owner)
    assert program.get("/tasks", list=name)["count"] == 1


def test_a_line_can_say_whose_list_it_means(as_tom, hers, his):
    as_tom.post(reverse("today:add"), {"text": "Bins #nadia/home"})
    assert Task.objects.get().task_list == hers


def test_a_name_that_fits_two_shared_lists_is_not_guessed_at(tom, hers):
    actions.add_list(user=User.objects.create_user("ida"), name="Home", members=[tom])
    with pytest.raises(ValidationError, match="nadia/Home, ida/Home"):
        actions.list_named(user=tom, name="Home")


@pytest.mark.parametrize("name", ["Nadia/Secret", "nadia/hom", "Secret (nadia)"])
def test_a_name_that_is_anothers_never_makes_a_private_list(nadia, tom, hers, name):
    actions.add_list(user=nadia, name="Secret")
    with pytest.raises(ValidationError, match="nadia shares no list of that name with you"):
        actions.list_named(user=tom, name=name)
    assert actions.list_named(user=tom, name="Work/Admin").owner == tom


def test_a_line_for_a_list_that_is_no_longer_shared_is_kept_and_refused(as_tom, hers):
    hers.memberships.all().delete()
    response = as_tom.post(reverse("today:add"), {"text": "Bins #nadia/home"})
    assertContains(response, "nadia shares no list", status_code=422)
    assertContains(response, "Bins #nadia/home", status_code=422)
    assert not Task.objects.exists()


def test_a_task_that_was_handed_over_can_be_taken_back(as_tom, nadia, tom, hers, his):
    task = actions.add_task(user=tom, text="Present", task_list=his).subject
    subtask = actions.add_task(user=tom, text="Wrap it", parent=task).subject
    move(as_tom, task, hers)
    actions.edit_task(user=nadia, task_id=task.pk, weight=2)
    move(as_tom, task, his)
    assert place_of(task) == place_of(subtask) == (tom, his)


def test_a_task_that_was_typed_onto_the_wrong_list_can_be_taken_back(as_tom, tom, hers):
    task = actions.add_task(user=tom, text="Present", task_list=hers, assignee=tom).subject
    url = reverse("tasks:edit", args=[task.pk])
    as_tom.post(url, fields_of(as_tom.get(url), url) | {"task_list": ""})
    assert place_of(task) == (tom, None)


def test_taking_back_carries_off_nothing_of_the_owners(as_tom, nadia, tom, hers):
    task = actions.add_task(user=tom, text="Trip", task_list=hers).subject
    actions.add_task(user=nadia, text="Tickets", parent=task)
    add_series(user=nadia, name="Bins", rule="FREQ=DAILY", task_list=hers)
    generate_occurrence(user=tom, key=detect_due(tom).warnings[0].key)
    for kept in (task, Task.objects.get(text="Bins")):
        assert "Only its owner" in move(as_tom, kept, None)
        assert place_of(kept) == (nadia, hers)


def test_a_stale_list_form_does_not_let_a_removed_member_in_again(as_nadia, nadia, tom, hers):
    url = reverse("tasks:edit_list", args=[hers.pk])
    opened = fields_of(as_nadia.get(url), url) | {"name": "House"}
    actions.share_list(user=nadia, list_id=hers.pk, members=[])
    as_nadia.post(url, fields_of(as_nadia.post(url, opened), url))
    hers.refresh_from_db()
    assert (hers.name, sharing.shared_list_ids(tom)) == ("House", [])


def test_saving_keeps_what_a_disabled_member_had(as_nadia, nadia, tom, hers):
    task = actions.add_task(user=nadia, text="Bins", task_list=hers, assignee=tom).subject
    User.objects.filter(pk=tom.pk).update(is_active=False)
    for url in (reverse("tasks:edit_list", args=[hers.pk]), reverse("tasks:edit", args=[task.pk])):
        assert as_nadia.post(url, fields_of(as_nadia.get(url), url)).status_code == 303
    assert sharing.shared_list_ids(tom) == [hers.pk]
    assert Task.objects.get().assignee == tom


def test_after_unsharing_no_row_is_for_that_member(as_nadia, nadia, tom, hers):
    task = actions.add_task(user=nadia, text="Bins", task_list=hers, assignee=tom).subject
    assertContains(as_nadia.get("/tasks/"), "for tom")
    actions.share_list(user=nadia, list_id=hers.pk, members=[])
    for url in ("/", "/tasks/", task.get_absolute_url()):
        assertNotContains(as_nadia.get(url), "for tom")
    assertNotContains(as_nadia.get("/admin/tasks_app/task/"), ">tom</td>")
    assert Program.of(nadia).get(f"/tasks/{task.pk}")["assignee"] is None


def test_the_filter_the_move_menu_and_the_preview_tell_the_lists_apart(as_tom, hers, his):
    assertContains(as_tom.get("/tasks/?select=1"), "Home (nadia)", count=3)  # With the sidebar.
    assertContains(as_tom.post(reverse("today:preview"), {"text": "x #nadia/home"}), "Home (nadia)")


def test_a_page_filtered_by_a_list_that_is_no_longer_shared_still_adds(as_tom, nadia, tom, hers):
    url, filtered = reverse("today:add"), f"/tasks/?list={hers.pk}"
    opened_before = fields_of(as_tom.get(filtered), url) | {"text": "Before"}
    actions.share_list(user=nadia, list_id=hers.pk, members=[])
    as_tom.post(url, fields_of(as_tom.get(filtered), url) | {"text": "After"})
    as_tom.post(url, opened_before)
    assert set(Task.objects.values_list("text", "owner")) == {("Before", tom.pk), ("After", tom.pk)}
