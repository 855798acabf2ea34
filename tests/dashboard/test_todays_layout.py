"""Now and Next, the day's times, the finished day, and the sidebar's counts."""

from datetime import UTC, date, datetime, time, timedelta

import lxml.html
import pytest
import time_machine
from django.urls import reverse
from pytest_django.asserts import assertContains

from tasks_app.actions import add_list, add_task, finish_task
from tasks_app.models import Task
from tests.support.pages import HTMX

TODAY = date(2026, 3, 4)


@pytest.fixture(autouse=True)
def _at_noon_in_berlin():
    with time_machine.travel(datetime(2026, 3, 4, 11, tzinfo=UTC), tick=False):
        yield


def texts(response, path):
    found = lxml.html.fromstring(response.text).xpath(path)
    return [" ".join(each.text_content().split()) for each in found]


def titles(response, section):
    return texts(response, f"//*[@id='{section}']//a[contains(@class, 'row-title')]")


def test_now_ends_with_the_last_task_that_is_due_and_keeps_the_ranked_order(as_nadia, nadia):
    add_task(user=nadia, text="Someday")
    add_task(user=nadia, text="Today’s", due_on=TODAY)
    add_task(user=nadia, text="Urgent tomorrow", due_on=TODAY + timedelta(1), weight=3)
    add_task(user=nadia, text="Tomorrow’s", due_on=TODAY + timedelta(1))
    add_task(user=nadia, text="Late", due_on=TODAY - timedelta(1))
    page = as_nadia.get("/")
    assert titles(page, "now") == ["Late", "Urgent tomorrow", "Today’s"]
    assert titles(page, "next") == ["Tomorrow’s", "Someday"]
    assertContains(page, "2 more tasks")


def test_the_days_times_stand_in_clock_order_with_unconfirmed_ones(as_nadia, nadia, tom):
    add_task(user=nadia, text="Swimming", due_on=TODAY, due_time=time(17, 15), weight=3)
    add_task(user=nadia, text="Night train", due_on=TODAY, due_time=time(0))
    dentist = add_task(user=nadia, text="Dentist", due_on=TODAY, due_time=time(15, 40)).subject
    Task.objects.filter(pk=dentist.pk).update(status="candidate")
    add_task(user=nadia, text="Tomorrow’s", due_on=TODAY + timedelta(1), due_time=time(9))
    add_task(user=tom, text="Tom’s", due_on=TODAY, due_time=time(9))
    assert texts(as_nadia.get("/"), "//*[@id='times']/a") == [
        *("00:00 Night train", "15:40 Dentist unconfirmed", "17:15 Swimming")
    ]


def test_the_day_can_be_finished(as_nadia, nadia):
    add_task(user=nadia, text="Someday")
    assertContains(as_nadia.get("/"), "No task is late or due today.")
    finish_task(user=nadia, task_id=add_task(user=nadia, text="Tax", due_on=TODAY).subject.pk)
    assertContains(page := as_nadia.get("/"), "You finished 1 task.")
    assert titles(page, "next") == ["Someday"]


def test_a_reason_opens_its_points_for_those_who_see_the_task(as_nadia, as_tom, nadia):
    task = add_task(user=nadia, text="Tax", due_on=TODAY, weight=1).subject
    url = reverse("today:reason", args=[task.pk])
    assertContains(as_nadia.get("/"), f'hx-get="{url}"')
    assert texts(as_nadia.get(url), "//dd") == ["60", "15", "75"]
    assert as_tom.get(url).status_code == 404


def test_an_action_brings_the_sidebars_counts_with_it(as_nadia, nadia):
    home = add_list(user=nadia, name="Home").subject
    tasks = [
        add_task(user=nadia, text=text, due_on=TODAY, task_list=home).subject for text in "ABC"
    ]
    url = reverse("tasks:finish", args=[tasks[0].pk])
    page = as_nadia.post(url, {"next": "/history/"}, headers=HTMX, follow=True)
    links = texts(page, "//*[@hx-swap-oob='innerHTML:#side']//a")
    assert {"Today 2", "Home 2"} <= set(links)
