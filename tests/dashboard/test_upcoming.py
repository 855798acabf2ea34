from datetime import UTC, date, datetime, time

import lxml.html
import pytest
import time_machine
from django.urls import reverse
from pytest_django.asserts import assertContains

from series_app.actions import add_series, pause_series
from tasks_app.actions import add_task
from tasks_app.models import Task

UPCOMING, FRIDAY = reverse("today:upcoming"), date(2026, 3, 6)


@pytest.fixture(autouse=True)
def _on_a_wednesday():
    with time_machine.travel(datetime(2026, 3, 4, 9, tzinfo=UTC)):
        yield


def test_a_day_is_in_clock_order_and_its_tasks_can_be_ticked(as_nadia, nadia):
    task = add_task(user=nadia, text="Some time", due_on=FRIDAY, weight=3).subject
    add_task(user=nadia, text="Evening", due_on=FRIDAY, due_time=time(19), weight=3)
    add_task(user=nadia, text="Midnight", due_on=FRIDAY, due_time=time(0))
    add_series(user=nadia, name="Noon", rule="FREQ=WEEKLY;BYDAY=FR", due_time=time(12))
    page = as_nadia.get(UPCOMING)
    [friday] = [day for day in page.context["days"] if day.date == FRIDAY]
    assert [entry.text for entry in friday.entries] == ["Midnight", "Noon", "Evening", "Some time"]
    assertContains(page, reverse("tasks:finish", args=[task.pk]))


def test_daily_chores_are_folded_away_and_each_day_still_has_them(as_nadia, nadia):
    add_series(user=nadia, name="Pills", rule="FREQ=DAILY")
    add_series(user=nadia, name="Lunchbox", rule="FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR")
    add_series(user=nadia, name="Ferns", rule="FREQ=DAILY;INTERVAL=3")
    page = as_nadia.get(UPCOMING)
    assert {entry.text for day in page.context["days"] for entry in day.entries} == {"Ferns"}
    assertContains(page, "2 daily chores")
    assertContains(as_nadia.get(reverse("today:day"), {"on": FRIDAY}), "Pills")


def test_a_series_can_be_ticked_on_the_day_that_it_is_due(as_nadia, nadia):
    add_series(user=nadia, name="Bins", rule="FREQ=WEEKLY")
    page = lxml.html.fromstring(as_nadia.get(UPCOMING).text)
    [circle] = page.xpath("//ol//button/@formaction")
    as_nadia.post(circle)
    assert Task.objects.values_list("due_on", "status").get() == (nadia.today(), "done")


def test_a_series_is_shown_up_to_the_last_day_and_after_a_pause_with_an_end(as_nadia, nadia):
    last = date(2026, 4, 5)
    add_series(user=nadia, name="Last", rule="FREQ=YEARLY", start_on=last)
    add_series(user=nadia, name="Beyond", rule="FREQ=YEARLY", start_on=date(2026, 4, 6))
    for name, until in (("Resumes", date(2026, 4, 1)), ("Rests", None)):
        series = add_series(user=nadia, name=name, rule="FREQ=WEEKLY;BYDAY=SU").subject
        pause_series(user=nadia, series_id=series.pk, until=until)
    days = as_nadia.get(UPCOMING).context["days"]
    shown = [(day.date, entry.text) for day in days for entry in day.entries]
    assert shown == [(last, "Last"), (last, "Resumes")]


def test_weeks_across_the_new_year_name_both_years(client_of, nadia):
    with time_machine.travel(datetime(2026, 12, 31, 9, tzinfo=UTC)):
        assertContains(client_of(nadia).get(UPCOMING), "28 December 2026 – 31 January 2027")
