"""Read a line that announces an absence, such as "Away from 11 to 18 January"."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from assistant_site.capture.grammar.parser import read_schedule

_LONGEST_LINE = 100
_OPENING = re.compile(
    r"(?:(?:i am|i['’]m|we are|we['’]re|я|мы) )?(?:away|в отъезде|уезжа(?:ю|ем)) "
    r"(?:(?:from|со?) )?(.+?)\.?"
)
_BETWEEN = re.compile(r"(?:^| )(?:to|until|till|through|по|до) | ?[-–—] ?")
_DAY_NUMBER = re.compile(r"(?:the )?([0-9]{1,2})(?:st|nd|rd|th)?")
_HALF_A_YEAR = timedelta(183)


def read_absence(line: str, *, today: date, date_order: str | None) -> tuple[date, date] | None:
    """Return the first and last day away, or None if the line says anything else or more."""
    found = len(line) <= _LONGEST_LINE and _OPENING.fullmatch(" ".join(line.lower().split()))
    if not found:
        return None
    for between in _BETWEEN.finditer(found[1]):
        first, last = found[1][: between.start()] or "today", found[1][between.end() :]
        days = _span(first, last, today, date_order)
        if days:
            return days
    return None


def _span(first: str, last: str, today: date, order: str | None) -> tuple[date, date] | None:
    """Read both ends. A bare number takes its month from the other end."""
    last_on, number = _day(last, today, order), _DAY_NUMBER.fullmatch(first)
    if last_on is None:
        return None
    if number and not _DAY_NUMBER.fullmatch(last):
        first_on = _numbered(int(number[1]), last_on, range(0, -31, -1))
    else:
        first_on = _day(first, today, order)
        if first_on and first_on - last_on > _HALF_A_YEAR:  # It began a few days ago.
            first_on = _day(first, today - _HALF_A_YEAR, order)
        elif first_on and (first_on > last_on or _DAY_NUMBER.fullmatch(last)):
            last_on = _day(last, first_on, order)
    return (first_on, last_on) if first_on and last_on else None


def _day(words: str, today: date, order: str | None) -> date | None:
    number = _DAY_NUMBER.fullmatch(words)
    if number:
        return _numbered(int(number[1]), today, range(62))
    schedule = read_schedule(words, today=today, date_order=order)
    return schedule.due_on if schedule and not schedule.rule else None


def _numbered(number: int, since: date, offsets: Iterable[int]) -> date | None:
    days = (since + timedelta(offset) for offset in offsets)
    return next((day for day in days if day.day == number), None)
