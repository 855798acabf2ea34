"""When each event of a feed last changed, found by comparing it with what was last served.

An event depends on its row, on a series' answers and on the reader's time zone, so no column could
say when it changed. What was served is kept in a cache on disk, apart from the person's data. If
that is lost, every event is stamped anew, and calendar apps merely read it again.

Dated tasks and coming series dates as events, since phones show no to-dos of a subscription.
"""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from itertools import islice
from pathlib import Path

from django.conf import settings
from django.core.cache.backends.filebased import FileBasedCache
from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.core.text.clipping import printable
from series_app.detection import State
from series_app.models import Series
from series_app.queries import series_asking, standings
from tasks_app.models import Task
from tasks_app.queries import due_between

_SECOND = timedelta(seconds=1)
_FIRST_SEQUENCE_AT = datetime(2025, 1, 1, tzinfo=UTC)  # Seconds since then fit 32 bits until 2093.


def stamp_events(user: User, events: Mapping[str, Sequence[str]]) -> dict[str, datetime]:
    """Return, by UID, when each event was first served with the lines that it has."""
    cache = FileBasedCache(str(Path(settings.DATA_DIR) / "feeds"), {"TIMEOUT": None})
    latest, served = cache.get(user.pk, (_FIRST_SEQUENCE_AT, {}))
    now = max(timezone.now().replace(microsecond=0), latest + _SECOND)
    digests = {uid: _digest([uid, *lines]) for uid, lines in events.items()}
    serving = {digest: served.get(digest, now) for digest in digests.values()}
    if serving != served:
        with suppress(OSError):  # A full disk must not empty anyone's calendar.
            cache.set(user.pk, (now, serving))
    return {uid: serving[digest] for uid, digest in digests.items()}


def sequence(stamp: datetime) -> int:
    """Return the SEQUENCE for a stamp. Unlike a counter, it still rises on a new server."""
    return (stamp - _FIRST_SEQUENCE_AT) // _SECOND


def _digest(lines: Sequence[str]) -> bytes:
    return hashlib.sha256("\n".join(lines).encode()).digest()


_SERIES_AHEAD = timedelta(days=366)
_MOST_DATES_OF_A_SERIES = 31
_LONGEST_NOTES = 1_000

Lines = Iterator[str]


def calendar(user: User, *, site: str) -> bytes:
    from icalendar.parser import Contentline

    folded = (Contentline(line).to_ical() for line in _lines(user, site))  # type: ignore[no-untyped-call]
    return b"\r\n".join([*folded, b""])


def _lines(user: User, site: str) -> Lines:
    yield from ("BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Forenoon//Calendar feed//EN")
    yield from ("X-WR-CALNAME:Forenoon", "REFRESH-INTERVAL;VALUE=DURATION:PT1H")
    events = {uid: (row, [*_about(row), *_when(row, day, user)]) for uid, row, day in _dated(user)}
    stamps = stamp_events(user, {uid: lines for uid, (_row, lines) in events.items()})
    for uid, (row, lines) in events.items():
        yield from ("BEGIN:VEVENT", f"UID:{uid}@forenoon", f"SEQUENCE:{sequence(stamps[uid])}")
        yield from (f"DTSTAMP:{_utc(stamps[uid])}", f"LAST-MODIFIED:{_utc(stamps[uid])}")
        # The address is left out of the stamp, since two apps may reach the server by two names.
        yield from (f"URL:{site}{row.get_absolute_url()}", *lines, "END:VEVENT")
    yield "END:VCALENDAR"


def _dated(user: User) -> Iterator[tuple[str, Task | Series, date]]:
    """Yield the UID, the row and the day of each event."""
    for task in due_between(user, date.min, date.max).defer("search_text"):
        if task.due_on:
            yield f"task-{task.pk}", task, task.due_on
    today = user.today()
    for one in standings(series_asking(user).filter(state=State.ACTIVE)):
        for day in islice(one.coming(today, today + _SERIES_AHEAD), _MOST_DATES_OF_A_SERIES):
            yield f"series-{one.series.pk}-{day}", one.series, day


def _about(row: Task | Series) -> Lines:
    yield f"SUMMARY:{_text(str(row))}"
    if row.notes:
        yield f"DESCRIPTION:{_text(row.notes[:_LONGEST_NOTES])}"
    yield "TRANSP:TRANSPARENT"  # It does not make its owner look busy.


def _when(row: Task | Series, day: date, user: User) -> Lines:
    if row.due_time is None:
        yield f"DTSTART;VALUE=DATE:{day:%Y%m%d}"
        yield f"DTEND;VALUE=DATE:{day + timedelta(days=1):%Y%m%d}"
        return
    start = datetime.combine(day, row.due_time, user.zone).astimezone(UTC)
    yield from (f"DTSTART:{_utc(start)}", f"DTEND:{_utc(start + timedelta(minutes=15))}")
    yield from ("BEGIN:VALARM", "ACTION:DISPLAY", f"DESCRIPTION:{_text(str(row))}")
    yield from ("TRIGGER:PT0S", "END:VALARM")


def _utc(instant: datetime) -> str:
    return f"{instant.astimezone(UTC):%Y%m%dT%H%M%SZ}"


@lru_cache(maxsize=4)  # A series says the same on each of its dates.
def _text(text: str) -> str:
    from icalendar import vText

    return vText(printable(text)).to_ical().decode()
