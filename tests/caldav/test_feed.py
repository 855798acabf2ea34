import shutil
from datetime import UTC, date, datetime, time, timedelta

import icalendar
import pytest
from django.urls import reverse

from assistant_site.transfer.models import Feed
from series_app import actions as series_actions
from series_app.detection import Key
from series_app.models import Series
from tasks_app import actions
from tasks_app.models import Task
from tests.support.pages import everything, undo_last


@pytest.fixture
def feed(time_machine, as_nadia, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    time_machine.move_to("2026-03-04 09:00Z")
    as_nadia.post(reverse("caldav:open_feed"))
    return Feed.objects.get()


def events(client, feed):
    response = client.get(feed.path)
    assert response["Content-Type"] == "text/calendar; charset=utf-8"
    assert max(map(len, response.content.split(b"\r\n"))) <= 75
    return icalendar.Calendar.from_ical(response.content).events


def test_a_dated_task_is_an_all_day_event_and_a_timed_one_has_an_alarm(client, nadia, tom, feed):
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


def test_a_series_gives_its_dates_after_a_pause_that_ends(client, nadia, feed):
    rule = {"rule": "FREQ=MONTHLY;COUNT=3", "start_on": date(2026, 4, 1)}
    series = series_actions.add_series(user=nadia, name="Mow", **rule).subject
    series_actions.pause_series(user=nadia, series_id=series.pk, until=date(2026, 4, 20))
    assert [event.start for event in events(client, feed)] == [date(2026, 5, 1), date(2026, 6, 1)]


def test_text_stays_text(client, nadia, feed):
    text, notes = "Купить; хлеб, \\n и соль " * 8 + "!", "a\nEND:VEVENT\nBEGIN:VEVENT\nSUMMARY:b"
    Task.objects.create(owner=nadia, text=text, notes=notes, due_on=date(2026, 3, 5))
    (event,) = events(client, feed)
    assert (event["SUMMARY"], event["DESCRIPTION"]) == (text, notes)


def test_only_the_whole_address_opens_the_feed_and_only_until_it_is_revoked(
    client, as_nadia, as_tom, feed
):
    assert feed.path in as_nadia.get(reverse("caldav:feed")).text
    assert client.get(reverse("caldav:calendar", args=[f"{feed.name}.guess"])).status_code == 404
    as_tom.post(reverse("caldav:revoke_feed", args=[feed.pk]))
    assert client.get(feed.path).status_code == 200
    as_nadia.post(reverse("caldav:revoke_feed", args=[feed.pk]))
    as_nadia.post(reverse("caldav:open_feed"))
    assert [client.get(one.path).status_code for one in (feed, Feed.objects.get())] == [404, 200]


def test_a_disabled_members_feed_is_closed(client, nadia, feed):
    nadia.is_active = False
    nadia.save()
    assert client.get(feed.path).status_code == 404


def stamps(client, feed):
    return {
        event.uid: (event["SEQUENCE"], event["DTSTAMP"].dt, event["LAST-MODIFIED"].dt)
        for event in events(client, feed)
    }


def have_risen(before, after):
    return all(earlier < later for earlier, later in zip(before, after, strict=True))


def test_an_event_is_stamped_anew_by_every_route_that_changes_it(client, nadia, feed):
    task = Task.objects.create(owner=nadia, text="Ring", due_on=date(2026, 3, 5), due_time=time(9))
    Task.objects.create(owner=nadia, text="Untouched", due_on=date(2026, 3, 20))
    changes = [
        lambda: actions.edit_task(user=nadia, task_id=task.pk, due_on=date(2026, 3, 6)),
        lambda: undo_last(nadia),
        lambda: Task.objects.filter(pk=task.pk).update(notes="Ask for Ann"),
        lambda: type(nadia).objects.update(time_zone="Asia/Tokyo"),
    ]
    for change in changes:
        moved, untouched = stamps(client, feed).values()
        change()
        after = list(stamps(client, feed).values())
        assert have_risen(moved, after[0])
        assert after[1] == untouched


def test_a_date_that_comes_back_to_the_feed_is_newer_than_it_was(client, nadia, feed):
    day = date(2026, 3, 4)
    series = Series.objects.create(owner=nadia, name="Rent", rule="FREQ=YEARLY", start_on=day)
    answered, next_year = stamps(client, feed).values()
    series_actions.ignore_occurrence(user=nadia, key=Key(series.pk, day))
    assert list(stamps(client, feed).values()) == [next_year]
    undo_last(nadia)
    assert have_risen(answered, next(iter(stamps(client, feed).values())))


def test_fetching_the_feed_changes_no_stamp_and_no_row(client, nadia, feed, time_machine):
    task = Task.objects.create(owner=nadia, text="Pay", due_on=date(2026, 3, 9))
    rows = everything()
    first = stamps(client, feed)
    assert everything() == rows
    time_machine.shift(timedelta(days=1))
    actions.edit_task(user=nadia, task_id=task.pk, weight=2)  # The feed does not show it.
    assert stamps(client, feed) == first


def test_stamps_still_rise_on_a_new_server(client, nadia, feed, time_machine, tmp_path):
    Task.objects.create(owner=nadia, text="Pay", due_on=date(2026, 3, 9))
    (before,) = stamps(client, feed).values()
    shutil.rmtree(tmp_path / "feeds")
    time_machine.shift(timedelta(hours=1))
    (after,) = stamps(client, feed).values()
    assert have_risen(before, after)


def test_the_page_promises_no_alarm(as_nadia):
    page = as_nadia.get(reverse("caldav:feed")).text
    assert "Do not count on it to ring" in page
    assert "rings at" not in page
