from datetime import UTC, date, datetime, timedelta
from importlib import import_module

import lxml.html
import pytest
import time_machine
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from assistant_site.core.web.paging import PAGE_SIZE
from series_app.actions import add_series
from tasks_app import actions
from tasks_app.models import Colour, Task, TaskList
from tasks_app.sharing import colours_in_use
from tests.support.pages import run

TODAY = date(2026, 3, 4)
NOW = datetime(2026, 3, 4, 9, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _on_a_wednesday():
    with time_machine.travel(NOW):
        yield


@pytest.fixture
def home(nadia, tom):
    return actions.add_list(user=nadia, name="Home", members=[tom]).subject


@pytest.fixture
def add(nadia, home):
    return lambda text, **more: (
        actions.add_task(user=nadia, text=text, task_list=home, **more).subject
    )


def read(client, url):
    return lxml.html.fromstring(client.get(url).text)


def titles(page, within):
    return page.xpath(f"//*[@id='{within}']//a[contains(@class, 'row-title')]/text()")


def test_new_lists_take_different_colours_and_keep_them(as_nadia, nadia):
    for number in range(len(Colour)):
        as_nadia.post(reverse("tasks:add_list"), {"name": f"List {number}"})
    assert {each.colour for each in TaskList.objects.all()} == set(Colour)
    first = TaskList.objects.first()
    as_nadia.post(reverse("tasks:edit_list", args=[first.pk]), {"name": "A", "is_checklist": "on"})
    assert TaskList.objects.get(name="A", is_checklist=True).colour == first.colour


def test_an_upgrade_gives_different_colours_to_the_lists_that_one_person_sees(nadia, tom, home):
    for owner in (nadia, tom):
        actions.add_list(user=owner, name="Own")
    TaskList.objects.update(colour=Colour.GREY)
    import_module("tasks_app.migrations.0004_colour_existing_lists").colour_lists(apps, None)
    assert len(set(colours_in_use(nadia))) == len(set(colours_in_use(tom))) == 2


def test_imported_lists_take_different_colours(nadia, tmp_path):
    (tmp_path / "todo.txt").write_text("Milk +Shop\nTax +Bills\n")
    run("import", tmp_path / "todo.txt")
    assert len(set(colours_in_use(nadia))) == 2


def test_a_list_has_a_page_for_as_long_as_it_is_shared(as_tom, nadia, home):
    assertContains(page := as_tom.get(home.get_absolute_url()), "Add to Home")
    assertNotContains(page, "Delete the list")
    actions.share_list(user=nadia, list_id=home.pk, members=[])
    assert as_tom.get(home.get_absolute_url()).status_code == 404


def test_a_shared_list_shows_what_is_overdue_for_others(as_nadia, as_tom, nadia, tom, home, add):
    yesterday = TODAY - timedelta(1)
    add("His", due_on=yesterday, assignee=tom)
    add("Anyone’s", due_on=yesterday)
    add("Not yet", due_on=TODAY, assignee=tom)
    with time_machine.travel(NOW - timedelta(2)):
        add_series(user=nadia, name="Bins", rule="FREQ=WEEKLY", task_list=home, assignee=tom)
    page = read(as_nadia, home.get_absolute_url())
    assert titles(page, "late-for-others") == ["His", "Bins"]
    assert titles(page, "tasks") == ["Anyone’s", "Not yet"]
    assert titles(read(as_tom, home.get_absolute_url()), "late-for-others") == []
    for circle in page.xpath("//*[@id='late-for-others']//button/@formaction"):
        as_nadia.post(circle)
    assert titles(read(as_nadia, home.get_absolute_url()), "done-today") == ["Bins", "His"]


def test_a_shared_list_shows_who_did_what(as_nadia, as_tom, nadia, tom, home, add):
    for days, text in ((9, "Long ago"), (2, "Monday"), (0, "This morning")):
        with time_machine.travel(NOW - timedelta(days)):
            actions.finish_task(user=tom, task_id=add(text).pk)
    page = read(as_nadia, home.get_absolute_url())
    assert titles(page, "done-today") == ["This morning"]
    assert titles(page, "done-earlier") == ["Monday"]
    assert page.xpath("//*[@id='done-today']//*[contains(@class, 'initial')]/@title") == ["tom"]
    assert "tom 2" in page.get_element_by_id("done-earlier").text_content()


def test_a_task_counts_once_however_many_subtasks_it_has(as_nadia, tom, home, add):
    bathroom = add("Bathroom")
    with time_machine.travel(NOW - timedelta(1)):
        for task in (add("Sink", parent=bathroom), add("Floor", parent=bathroom), bathroom):
            actions.finish_task(user=tom, task_id=task.pk)
    page = read(as_nadia, home.get_absolute_url())
    assert titles(page, "done-earlier") == ["Bathroom"]
    assert "tom 1" in page.text_content()


def test_every_way_of_closing_a_task_records_who_did(as_tom, tom, home, add):
    one, two, three = add("One"), add("Two"), add("Three")
    as_tom.post(reverse("tasks:finish", args=[one.pk]))
    as_tom.post(reverse("tasks:drop_selected"), {"task": [two.pk]})
    fields = {"text": "Three", "status": "done", "weight": 0, "task_list": home.pk}
    as_tom.post(reverse("admin:tasks_app_task_change", args=[three.pk]), fields)
    assert Task.objects.filter(closed_by=tom).count() == 3
    assert actions.reopen_task(user=tom, task_id=one.pk).subject.closed_by is None


@pytest.mark.parametrize("is_one_list", [True, False])
def test_subtasks_stand_once_under_their_task_with_progress(
    as_nadia, nadia, home, add, is_one_list
):
    trip = add("Trip")
    add("Seats", parent=add("Tickets", parent=trip, due_on=TODAY))
    actions.finish_task(user=nadia, task_id=add("Visa", parent=trip).pk)
    actions.drop_task(user=nadia, task_id=add("Hat", parent=trip).pk)
    page = read(as_nadia, home.get_absolute_url() if is_one_list else reverse("tasks:index"))
    assert titles(page, "tasks" if is_one_list else "main") == ["Trip", "Tickets", "Seats"]
    assert page.xpath("//li[@class='below']//li[@class='below']//a[@class='row-title']/text()") == [
        "Seats"
    ]
    assert "1 of 2" in page.get_element_by_id(f"task-{trip.pk}").text_content()


def test_the_subtask_of_a_finished_task_still_shows(as_nadia, nadia, home, add):
    actions.finish_task(user=nadia, task_id=add("Tickets", parent=add("Trip")).parent_id)
    assert titles(read(as_nadia, home.get_absolute_url()), "tasks") == ["Tickets"]


def test_more_rows_on_a_list_cost_no_more_queries(as_nadia, nadia, tom, home, add):
    counts = []
    for _round in range(2):
        for number in range(2):
            add("Part", parent=add("Whole", assignee=tom))
            add("Late", assignee=tom, due_on=TODAY - timedelta(1))
            actions.finish_task(user=tom, task_id=add("Done").pk)
            add_series(user=nadia, name=f"Chore {number}", rule="FREQ=DAILY", task_list=home)
        as_nadia.get(home.get_absolute_url())
        with CaptureQueriesContext(connection) as queries:
            as_nadia.get(home.get_absolute_url())
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_ticks_are_carried_from_page_to_page_without_scripts(as_nadia, add):
    first, *_between, last = (add(f"Job {number}") for number in range(PAGE_SIZE + 1))
    turn = {"task": [first.pk], "page": 2, "next": "/tasks/?select=1"}
    answer = as_nadia.post(reverse("tasks:keep_selected"), turn, follow=True)
    form = lxml.html.fromstring(answer.text).get_element_by_id("selected")
    assert "Ticked: 1" in form.text_content()
    sent = dict(form.form_values())
    assert "ticked" not in sent["next"]
    as_nadia.post(reverse("tasks:finish_selected"), {"task": [sent["task"], last.pk]})
    assert set(Task.objects.filter(status="done")) == {first, last}
    page = read(as_nadia, f"/tasks/?select=1&ticked={first.pk + 1}")
    assert page.xpath("//input[@name='task'][@checked]/@value") == [str(first.pk + 1)]
