from datetime import UTC, date, datetime, time, timedelta

import icalendar
import pytest
from django.urls import reverse

from assistant_site.transfer.models import Feed
from series_app.models import Series
from tasks_app.models import Task


@pytest.fixture
def feed(time_machine, as_nadia):
    time_machine.move_to("2026-03-04 09:00Z")
    as_nadia.post(reverse("transfer:open_feed"))
    return Feed.objects.get()


def events(client, feed):
    response = client.get(feed.path)
    assert response["Content-Type"] == "text/calendar; charset=utf-8"
    assert max(map(len, response.content.split(b"\r\n"))) <= 75
    return icalendar.Calendar.from_ical(response.content).events


def test_a_dated_task_is_an_all_day_event_and_a_timed_one_rings(client, nadia, tom, feed):
    Task.objects.create(owner=nadia, text="Pay", due_on=date(2026, 3, 5))
    Task.objects.create(owner=nadia, text="Ring", due_on=date(2026, 7, 1), due_time=time(9, 30))
    Task.objects.create(owner=nadia, text="Undated")
    Task.objects.create(
        owner=nadia, text="Unconfirmed", due_on=date(2026, 3, 5), status="candidate"
    )
    Task.objects.create(owner=tom, text="Tom’s", due_on=date(2026, 3, 5))
    pay, ring = events(client, feed)
    assert (pay.start, pay.end, pay.subcomponents) == (date(2026, 3, 5), date(2026, 3, 6), [])
    assert ring.start == datetime(2026, 7, 1, 7, 30, tzinfo=UTC)
    assert ring.walk("VALARM")[0]["TRIGGER"].dt == timedelta()


def test_an_active_series_gives_its_coming_dates(client, nadia, feed):
    rule = {"owner": nadia, "rule": "FREQ=MONTHLY;INTERVAL=6", "start_on": date(2026, 4, 1)}
    Series.objects.create(name="Dentist", **rule)
    Series.objects.create(name="Paused", state="paused", **rule)
    found = events(client, feed)
    assert [event.start for event in found] == [date(2026, 4, 1), date(2026, 10, 1)]
    assert len({event.uid for event in found}) == 2


def test_text_stays_text(client, nadia, feed):
    text, notes = "Купить; хлеб, \\n и соль " * 8 + "!", "a\nEND:VEVENT\nBEGIN:VEVENT\nSUMMARY:b"
    Task.objects.create(owner=nadia, text=text, notes=notes, due_on=date(2026, 3, 5))
    (event,) = events(client, feed)
    assert (event["SUMMARY"], event["DESCRIPTION"]) == (text, notes)


def test_only_the_whole_address_opens_the_feed_and_only_until_it_is_revoked(
    client, as_nadia, as_tom, feed
):
    assert feed.path in as_nadia.get(reverse("transfer:feed")).text
    assert client.get(reverse("transfer:calendar", args=[f"{feed.name}.guess"])).status_code == 404
    as_tom.post(reverse("transfer:revoke_feed", args=[feed.pk]))
    assert client.get(feed.path).status_code == 200
    as_nadia.post(reverse("transfer:revoke_feed", args=[feed.pk]))
    as_nadia.post(reverse("transfer:open_feed"))
    assert [client.get(one.path).status_code for one in (feed, Feed.objects.get())] == [404, 200]


def test_a_disabled_members_feed_is_closed(client, nadia, feed):
    nadia.is_active = False
    nadia.save()
    assert client.get(feed.path).status_code == 404
