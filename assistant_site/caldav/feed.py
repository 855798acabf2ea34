"""Write a member's dated tasks and coming series dates as an iCalendar file.

They are events, because phones show no to-dos of a calendar that they subscribe to.
"""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.cache.backends.filebased import FileBasedCache
from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.core.text.clipping import printable
from series_app.models import Series
from series_app.queries import running
from tasks_app.models import Task
from tasks_app.queries import due_between

if TYPE_CHECKING:
    from icalendar import Event

_SERIES_AHEAD = timedelta(days=366)
_MOST_DATES_OF_A_SERIES = 31
_LONGEST_NOTES = 1_000
_LENGTH_OF_A_TIMED_EVENT = timedelta(minutes=15)
_SECOND = timedelta(seconds=1)
# SEQUENCE counts the seconds since then, so it still rises on a new server. 32 bits last to 2093.
_FIRST_SEQUENCE_AT = datetime(2025, 1, 1, tzinfo=UTC)


def calendar_of(user: User, *, site: str) -> bytes:
    """Return the member's feed. Each event links to its page under `site`."""
    from icalendar import Calendar, vDuration

    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Forenoon//Calendar feed//EN")
    calendar.add("x-wr-calname", "Forenoon")
    calendar.add("refresh-interval", vDuration(timedelta(hours=1)), {"VALUE": "DURATION"})
    dated = list(_dated(user))
    events = {uid: _event(uid, row, day, user) for uid, row, day in dated}
    stamps = _last_changed(user, events)
    for uid, row, _day in dated:
        event, stamp = events[uid], stamps[uid]
        event.add("sequence", (stamp - _FIRST_SEQUENCE_AT) // _SECOND)
        event.add("dtstamp", stamp)
        event.add("last-modified", stamp)
        # The link is added after stamping, since two apps may reach the server by two names.
        event.add("url", f"{site}{row.get_absolute_url()}")
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _dated(user: User) -> Iterator[tuple[str, Task | Series, date]]:
    """Yield the UID, the row and the day of each event."""
    for task in due_between(user, date.min, date.max).defer("search_text"):
        if task.due_on:
            yield f"task-{task.pk}", task, task.due_on
    today = user.today()
    for one in running(user):
        for day in one.dates_for(user, today, today + _SERIES_AHEAD)[:_MOST_DATES_OF_A_SERIES]:
            yield f"series-{one.series.pk}-{day}", one.series, day


def _event(uid: str, row: Task | Series, day: date, user: User) -> "Event":
    """Return an all-day event or, if the row has a time, a short one with an alarm."""
    from icalendar import Alarm, Event

    title = printable(str(row))
    event = Event()
    event.add("uid", f"{uid}@forenoon")
    event.add("summary", title)
    if row.notes:
        event.add("description", printable(row.notes[:_LONGEST_NOTES]))
    event.add("transp", "TRANSPARENT")  # It does not make its owner look busy.
    if row.due_time is None:
        event.add("dtstart", day)
        event.add("dtend", day + timedelta(days=1))
        return event
    start = datetime.combine(day, row.due_time, user.zone).astimezone(UTC)
    event.add("dtstart", start)
    event.add("dtend", start + _LENGTH_OF_A_TIMED_EVENT)
    alarm = Alarm()
    alarm.add("action", "DISPLAY")
    alarm.add("description", title)
    alarm.add("trigger", timedelta())
    event.add_component(alarm)
    return event


def _last_changed(user: User, events: Mapping[str, "Event"]) -> dict[str, datetime]:
    """Return, by UID, when each event was first served as it is.

    An event depends on its row, on a series' answers and on the member's time zone, so no column
    can say when it changed. A digest of each served event is kept in a cache on disk. If the cache
    is lost, every event is stamped anew, and calendar apps only read it again.
    """
    cache = FileBasedCache(str(Path(settings.DATA_DIR) / "feeds"), {"TIMEOUT": None})
    latest, served = cache.get(user.pk, (_FIRST_SEQUENCE_AT, {}))
    now = max(timezone.now().replace(microsecond=0), latest + _SECOND)
    digests = {uid: hashlib.sha256(event.to_ical()).digest() for uid, event in events.items()}
    serving = {digest: served.get(digest, now) for digest in digests.values()}
    if serving != served:
        with suppress(OSError):  # A full disk must not empty anyone's calendar.
            cache.set(user.pk, (now, serving))
    return {uid: serving[digest] for uid, digest in digests.items()}
