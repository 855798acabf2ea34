from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from tasks_app import actions
from tasks_app.models import Status, Task
from tests.support.pages import HTMX, everything, toast, undo_last

TODAY = date(2026, 3, 4)  # A Wednesday.


@pytest.fixture(autouse=True)
def _on_a_wednesday():
    with time_machine.travel(datetime(2026, 3, 4, 9, tzinfo=UTC)):
        yield


@pytest.fixture
def add(nadia):
    return lambda text, **fields: actions.add_task(user=nadia, text=text, **fields).subject


def listed(client, **query):
    return [row.task.text for row in client.get(reverse("tasks:index"), query).context["rows"]]


def test_a_row_gives_its_reason_and_the_points_behind_it(as_nadia, add):
    task = add("Pay the tax", due_on=TODAY - timedelta(2), weight=2)
    response = as_nadia.get(reverse("tasks:index"))
    assertContains(response, '<summary class="late">2 days late</summary>', html=True)
    response = as_nadia.get(reverse("today:reason", args=[task.pk]))
    assertContains(response, '<dt class="part-weight">Marked important</dt><dd>30</dd>')
    assertContains(response, '<dd class="total">140</dd>')


@pytest.mark.parametrize(
    ("name", "candidate", "status"),
    [("finish", False, "done"), ("drop", True, "dropped"), ("confirm", True, "open")],
)
def test_a_button_acts_once_and_can_be_undone(as_nadia, nadia, add, name, candidate, status):
    task = add("Ferns", candidate=candidate)
    url, before = reverse(f"tasks:{name}", args=[task.pk]), everything(recorded_only=True)
    assert as_nadia.get(url).status_code == 405
    as_nadia.post(url)
    after = everything()
    assert Task.objects.get().status == status
    assert "Already handled" in toast(as_nadia.post(url))
    assert everything() == after
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_another_person_can_neither_see_nor_touch_a_task(as_tom, add):
    task, before = add("Secret"), everything()
    for name in ("detail", "edit"):
        assert as_tom.get(reverse(f"tasks:{name}", args=[task.pk])).status_code == 404
    names = ("edit", "finish", "drop", "confirm", "reopen", "reschedule", "detach", "delete")
    for name in ("today:add_subtask", *(f"tasks:{name}" for name in names)):
        response = as_tom.post(reverse(name, args=[task.pk]), {"when": "today"})
        assert response.status_code == 404
    for name in ("finish", "drop", "move", "reschedule"):
        data = {"task": [task.pk], "when": "today"}
        assert as_tom.post(reverse(f"tasks:{name}_selected"), data).status_code == 404
    assert everything() == before


def test_htmx_gets_the_same_page_again_without_its_surroundings(as_nadia, add):
    url = reverse("tasks:finish", args=[add("Ferns").pk])
    response = as_nadia.post(url, {"next": reverse("tasks:index")}, headers=HTMX, follow=True)
    assertContains(response, "Completed “Ferns”")
    assertNotContains(response, "<html")
    assert response["HX-Retarget"] == "#main"
    assert "HX-Request" in response["Vary"]


@pytest.mark.parametrize(
    ("field", "typed", "said"),
    [
        ("text", " ", "required"),
        ("text", "x" * 1001, "at most 1000"),
        ("notes", "x" * 100_001, "at most 100000"),
        ("due_on", "2026-02-30", "valid date"),
        ("due_on", "0026-02-03", "1900 to 2200"),
        ("due_time", "10:00", "needs a date"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_input_is_explained_beside_its_field_and_kept(as_nadia, add, field, typed, said):
    task = add("Ferns")
    data = {"text": "Ferns", "weight": 0, "tags": "kept", field: typed}
    response = as_nadia.post(reverse("tasks:edit", args=[task.pk]), data, headers=HTMX)
    assert said in response.context["form"].errors[field][0]
    assertContains(response, 'value="kept"', status_code=422)
    assert Task.objects.get().tags == []


def test_an_edit_made_meanwhile_is_not_overwritten_unawares(as_nadia, nadia, add):
    url = reverse("tasks:edit", args=[(task := add("Ferns")).pk])
    data = {
        "text": "Mine",
        "weight": 0,
        "version": as_nadia.get(url).context["form"]["version"].value(),
    }
    actions.edit_task(user=nadia, task_id=task.pk, text="Theirs")
    warned = as_nadia.post(url, data)
    assertContains(warned, "changed while you were editing", status_code=422)
    assert Task.objects.get().text == "Theirs"
    as_nadia.post(url, {**data, "version": warned.context["form"]["version"].value()})
    assert Task.objects.get().text == "Mine"


def test_extra_form_fields_set_neither_owner_nor_status(as_nadia, nadia, tom, add):
    data = {"text": "Ferns", "weight": 1, "owner": tom.pk, "status": "done"}
    as_nadia.post(reverse("tasks:edit", args=[add("Ferns").pk]), data)
    assert list(Task.objects.values_list("owner", "status", "weight")) == [(nadia.pk, "open", 1)]


def test_filters_narrow_by_list_tag_status_and_words(as_nadia, nadia, add):
    home = actions.list_named(user=nadia, name="Home")
    add("Купить Батарейки", task_list=home, tags=["shop"])
    add("Change the battery", tags=["shopping", "100%"])
    actions.finish_task(user=nadia, task_id=add("Crèche form").pk)
    assert listed(as_nadia, list=home.pk) == listed(as_nadia, tag="@Shop") == ["Купить Батарейки"]
    assert listed(as_nadia, q="батарейка") == ["Купить Батарейки"]
    assert listed(as_nadia, q="BATTERIES change") == ["Change the battery"]
    assert listed(as_nadia, q="creche", view="done") == ["Crèche form"]
    assert listed(as_nadia, tag="%") == listed(as_nadia, q="_") == []
    assert len(listed(as_nadia, view="nonsense", list="x", page="-1", q="\0")) == 2


def test_a_hidden_task_comes_back_on_its_day_and_never_after_its_due_date(as_nadia, add):
    add("Later", hidden_until=TODAY + timedelta(1), due_on=TODAY + timedelta(1))
    add("Due anyway", hidden_until=TODAY + timedelta(9), due_on=TODAY)
    add("Its day", hidden_until=TODAY)
    assert listed(as_nadia) == ["Due anyway", "Its day"]
    assert listed(as_nadia, view="hidden") == ["Later"]


@pytest.mark.parametrize(
    ("choice", "due_on"),
    [
        ({"when": "today"}, TODAY),
        ({"when": "tomorrow"}, date(2026, 3, 5)),
        ({"when": "next_week"}, date(2026, 3, 9)),
        ({"day": "2026-07-01"}, date(2026, 7, 1)),
        ({"day": "2026-02-30"}, None),
        ({}, None),
    ],
)
def test_rescheduling_takes_a_named_day_or_a_real_date(as_nadia, add, choice, due_on):
    response = as_nadia.post(reverse("tasks:reschedule", args=[add("Ferns").pk]), choice)
    assert Task.objects.get().due_on == due_on
    assert ("Moved" in toast(response)) == bool(due_on)


def test_several_tasks_change_in_one_step_with_one_undo(as_nadia, nadia, add):
    home = actions.list_named(user=nadia, name="Home")
    ticked = {"task": [add("One").pk, add("Two").pk], "list": home.pk, "when": "today"}
    untouched, before = add("Three"), everything(recorded_only=True)
    for name, changed in [
        ("finish", {"status": Status.DONE}),
        ("drop", {"status": Status.DROPPED}),
        ("move", {"task_list": home}),
        ("reschedule", {"due_on": TODAY}),
    ]:
        assert "2 tasks" in toast(as_nadia.post(reverse(f"tasks:{name}_selected"), ticked))
        assert list(Task.objects.exclude(**changed)) == [untouched]
        undo_last(nadia)
        assert everything(recorded_only=True) == before


def test_subtasks_follow_their_task_to_another_list(as_nadia, nadia, add):
    trip = add("Trip")
    as_nadia.post(reverse("today:add_subtask", args=[trip.pk]), {"text": "Tickets"})
    add("Seats", parent=Task.objects.get(parent=trip))
    home = actions.list_named(user=nadia, name="Home")
    actions.edit_task(user=nadia, task_id=trip.pk, task_list=home)
    assert Task.objects.filter(task_list=home).count() == 3


def test_notes_are_markdown_that_can_neither_run_nor_load_anything(as_nadia, add):
    notes = "**two** <script>x()</script> [a](javascript:x()) ![i](https://pixel.example/i.png)"
    response = as_nadia.get(add("<b>Ferns</b>", notes=notes).get_absolute_url())
    assertContains(response, "<strong>two</strong> &lt;script&gt;")
    for markup in ('href="javascript', "<img", "<b>"):
        assertNotContains(response, markup)


def test_a_long_list_is_paged_and_costs_no_more_queries(as_nadia, nadia, add):
    def queries_for_a_page():
        with CaptureQueriesContext(connection) as seen:
            listed(as_nadia)
        return len(seen)

    def add_some(numbers):
        for number in numbers:
            task_list = actions.list_named(user=nadia, name=f"List {number}")
            add(f"Sub {number}", parent=add(f"Task {number}", task_list=task_list), assignee=nadia)

    add_some(range(1))
    listed(as_nadia)
    few = queries_for_a_page()
    add_some(range(1, 30))
    assert queries_for_a_page() == few
    assert (len(listed(as_nadia)), len(listed(as_nadia, page=2))) == (25, 5)


def test_notes_cannot_grow_without_bound_when_they_are_shown(as_nadia, add):
    task = add("Ferns", notes=f"[a]: https://a.example/{'x' * 2000}\n\n" + "[a] " * 2000)
    assert len(as_nadia.get(task.get_absolute_url()).content) < 100_000


def test_a_page_that_has_been_emptied_gives_way_to_the_one_before(as_nadia, add):
    for number in range(26):
        add(f"Task {number}")
    assert listed(as_nadia, page=3) == listed(as_nadia, page=2) != []
    assert listed(as_nadia, page=99) == listed(as_nadia)


def test_a_button_pressed_while_logged_out_leads_back_to_its_page(client, add):
    response = client.post(reverse("tasks:finish", args=[add("Ferns").pk]), {"next": "/tasks/"})
    assert response.url == "/login/?next=/tasks/"
