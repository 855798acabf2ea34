from datetime import UTC, date, datetime, timedelta

import lxml.html
import pytest
import time_machine
from django.db import connection
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from memory_app.actions import add_memory
from series_app.actions import add_series
from tasks_app.actions import add_task, finish_task
from tasks_app.models import Task

TODAY = date(2026, 3, 4)


@pytest.fixture(autouse=True)
def _late_on_a_wednesday_in_berlin():
    with time_machine.travel(datetime(2026, 3, 4, 22, 30, tzinfo=UTC), tick=False):
        yield


def test_today_opens_with_the_date_and_one_sentence(as_nadia, nadia):
    assertContains(page := as_nadia.get("/"), "Nothing needs you right now.")
    assertContains(page, "No tasks yet.")
    add_task(user=nadia, text="Tax", due_on=TODAY - timedelta(1))
    for name in ("Bins", "Ferns"):
        add_series(user=nadia, name=name, rule="FREQ=DAILY")
    assertContains(page := as_nadia.get("/"), "One task is late, two series are due.")
    assertContains(page, "Wednesday, 4 March")
    assertContains(page, "One late, two series.")


def test_today_is_the_viewers_own_day(as_nadia, nadia):
    add_task(user=nadia, text="Tax", due_on=TODAY)
    nadia.time_zone = "Asia/Tokyo"
    nadia.save()
    assertContains(page := as_nadia.get("/"), "Thursday, 5 March")
    assertContains(page, "1 day late")


def test_a_pile_of_late_tasks_hides_nothing_due_today_and_moves_in_one_step(as_nadia, nadia):
    for number in range(10):
        add_task(user=nadia, text=f"Late {number}", due_on=TODAY - timedelta(3))
    add_task(user=nadia, text="Today’s own", due_on=TODAY)
    assertContains(page := as_nadia.get("/"), "Today’s own")
    assertNotContains(page, "Late 8")
    assertContains(page, "Reschedule 10 late tasks")
    as_nadia.post(reverse("tasks:reschedule_late"), {"when": "tomorrow"})
    assert Task.objects.filter(due_on=TODAY + timedelta(1)).count() == 10


def test_a_failing_section_leaves_the_others_working(as_nadia, nadia):
    def break_series(execute, sql, *rest):
        if 'FROM "series_app_series"' in sql:
            raise RuntimeError("broken")
        return execute(sql, *rest)

    add_task(user=nadia, text="Ferns")
    with connection.execute_wrapper(break_series):
        page = as_nadia.get("/")
    assertContains(page, "could not be shown", count=1)
    assertContains(page, "Ferns")
    assertNotContains(page, "Nothing needs you")


def test_what_a_phone_shares_only_fills_the_box(as_nadia):
    page = as_nadia.get("/", {"title": "<Recipe>", "url": "https://cook.example/a"})
    assertContains(page, "&lt;Recipe&gt; https://cook.example/a</textarea>")
    assert not Task.objects.exists()


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}])
def test_what_was_shared_leaves_the_box_once_it_is_added(as_nadia, headers):
    form = lxml.html.fromstring(as_nadia.get("/?text=Ferns").content).get_element_by_id("capture")
    sent = dict(form.getparent().form_values())
    page = as_nadia.post("/add/", sent, headers=headers, follow=True)
    assert Task.objects.get().text == "Ferns"
    assert b"Ferns</textarea>" not in page.content


def test_upcoming_shows_dated_tasks_and_the_days_of_series(as_nadia, nadia):
    friday = TODAY + timedelta(2)
    for number in range(7):
        add_task(user=nadia, text=f"Errand {number}", due_on=friday)
    add_series(user=nadia, name="Bins", rule="FREQ=WEEKLY;BYDAY=MO")
    page = as_nadia.get(reverse("today:upcoming"), {"from": "nonsense"})
    days = page.context["days"]
    assert [day.date.day for day in days if day.entries] == [6, 9, 16, 23, 30]
    assert [(day.date, len(day.entries), day.more) for day in days if day.more] == [(friday, 6, 1)]
    assertContains(as_nadia.get(reverse("today:day"), {"on": friday}), "Errand 6")
    assertContains(as_nadia.get(reverse("today:day"), {"on": "2026-03-09"}), "Bins")


def test_one_search_looks_through_every_domain_of_one_person(as_nadia, as_tom, nadia):
    finish_task(user=nadia, task_id=add_task(user=nadia, text="Bleed the boiler").subject.pk)
    add_series(user=nadia, name="Boiler check", rule="FREQ=YEARLY")
    add_memory(user=nadia, text="The boiler engineer is Sam")
    page = as_nadia.get(reverse("today:search"), {"q": "boilers"})
    for found in ("Bleed the boiler", "Boiler check", "engineer is Sam"):
        assertContains(page, found)
    assertContains(as_tom.get(reverse("today:search"), {"q": "boilers"}), "Nothing matches")


def test_a_tag_is_found_as_the_rows_write_it(as_nadia, nadia):
    add_task(user=nadia, text="Ask the dentist", tags=["phone"])
    assertContains(as_nadia.get(reverse("today:search"), {"q": "@phone"}), "Ask the dentist")


def test_a_task_shows_the_memories_that_bear_on_it_and_no_others(as_nadia, nadia):
    for text in ("The boiler engineer is Sam, on 0117 496 0123", "Tom likes the green book"):
        add_memory(user=nadia, text=text)
    page = as_nadia.get(
        add_task(user=nadia, text="Book the boiler service").subject.get_absolute_url()
    )
    assertContains(page, "0117 496 0123")
    other = as_nadia.get(add_task(user=nadia, text="Renew passport").subject.get_absolute_url())
    assertNotContains(other, "0117")
