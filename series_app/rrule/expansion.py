"""The dates of a rule, always counted from its start so that nothing drifts.

dateutil is asked only which days of one calendar year fit the rule's months, days and weekdays.
INTERVAL, BYSETPOS, COUNT and UNTIL are applied here. Given a whole rule, dateutil would walk
every day since the start, search until the year 9999 for a 30 February, find nothing for
BYDAY=3MO,WE and miscount BYSETPOS in a first week.

Days are ordinals inside this module, since a rule can have a hundred thousand of them.
"""

from array import array
from bisect import bisect_left
from calendar import isleap, monthrange
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import MAXYEAR, date, timedelta
from functools import lru_cache
from itertools import chain, dropwhile, islice, takewhile
from typing import NamedTuple

from dateutil import rrule
from dateutil.relativedelta import relativedelta

from assistant_site.core.text.date_words import FIRST_DAY, LAST_DAY
from series_app.rrule.rule import Frequency, Rule, Weekday

_CACHE_SIZE = 2048
_EVERY_WEEKDAY = tuple(Weekday(day) for day in range(7))
_EVERY_MONTH = tuple(range(1, 13))
_STEPS = {
    Frequency.DAILY: relativedelta(days=1),
    Frequency.WEEKLY: relativedelta(weeks=1),
    Frequency.MONTHLY: relativedelta(months=1),
    Frequency.YEARLY: relativedelta(years=1),
}
# How much sooner than a whole interval after completion a named day may come. A chore that was done
# a little late keeps its rhythm, and is not put off by a further week, month or year.
_LEEWAY_DAYS = {
    Frequency.DAILY: 0,
    Frequency.WEEKLY: 2,
    Frequency.MONTHLY: 14,
    Frequency.YEARLY: 182,
}
# There are only fourteen different calendars: leap or not, beginning on one of seven weekdays.
_YEAR_OF_SHAPE = {(isleap(year), date(year, 1, 1).weekday()): year for year in range(2000, 2028)}


def dates(rule: Rule, since: date = FIRST_DAY, through: date = LAST_DAY) -> Iterator[date]:
    """Yield the rule's dates in order, from `since` to `through` inclusive."""
    return map(date.fromordinal, _ordinals(rule, since, through))


@lru_cache(maxsize=_CACHE_SIZE)
def first_date(rule: Rule, since: date = FIRST_DAY) -> date | None:
    """Return the rule's first date on or after `since`."""
    return next(dates(rule, since), None)


def next_after(rule: Rule, day: date) -> date | None:
    return first_date(rule, day + timedelta(days=1)) if day < LAST_DAY else None


def count_dates(rule: Rule, since: date, through: date) -> int:
    return sum(1 for _ in _ordinals(rule, since, through))


def latest_date(rule: Rule, since: date, through: date) -> date | None:
    latest = max(_ordinals(rule, since, through), default=None)
    return date.fromordinal(latest) if latest else None


@lru_cache(maxsize=_CACHE_SIZE)
def final_date(rule: Rule) -> date | None:
    """Return the day after which the rule gives nothing, or None if it has no end."""
    return latest_date(rule, FIRST_DAY, LAST_DAY) if rule.count else rule.until


def next_after_completion(rule: Rule, done_on: date) -> date | None:
    """Return the date one interval after `done_on`.

    Where the rule names days, it is the next of them; with an INTERVAL, the one at about that
    distance. COUNT is left to the caller, who knows how many dates have been answered.
    """
    day = done_on + _STEPS[rule.frequency] * rule.interval
    if not rule.names_days:
        day = in_season(rule, day)
        return day if day <= min(rule.until or LAST_DAY, LAST_DAY) else None
    named = replace(rule.explicit(), start=done_on, interval=1, count=None)
    if rule.interval == 1:
        return next_after(named, done_on)
    soonest = day - timedelta(days=_LEEWAY_DAYS[rule.frequency])
    return latest_date(named, soonest, day) or next_after(named, day)


def in_season(rule: Rule, day: date) -> date:
    """Return `day` if it is in season, or else the day on which the season next opens."""
    if not rule.season or day.month in rule.season:
        return day
    opening = date(day.year, rule.season[0], 1)
    return opening if opening > day else opening.replace(year=day.year + 1)


def start_for(rule: Rule) -> date:
    """Return the start from which a rule that was said in words begins on its coming day.

    RFC 5545 counts "every 2 weeks on Tuesday" from the week of the start, so from a Wednesday it
    would leave out the coming Tuesday.
    """
    if rule.interval == 1:
        return rule.start
    endless = rule.endless()
    coming = first_date(replace(endless, interval=1))
    return coming if coming and coming != first_date(endless) else rule.start


def period_of(rule: Rule, day: date) -> tuple[date, date]:
    """Return the first and last day of the rule's day, week, month or year that holds `day`."""
    first = {
        Frequency.DAILY: day,
        Frequency.WEEKLY: day - timedelta(days=(day.weekday() - rule.week_start) % 7),
        Frequency.MONTHLY: day.replace(day=1),
        Frequency.YEARLY: day.replace(month=1, day=1),
    }[rule.frequency]
    return first, first + _STEPS[rule.frequency] - timedelta(days=1)


def _ordinals(rule: Rule, since: date, through: date) -> Iterator[int]:
    since, through = max(since, rule.start), min(through, rule.until or LAST_DAY, LAST_DAY)
    begin = rule.start if rule.count else since
    first, last = since.toordinal(), through.toordinal()
    # A week that holds the first days of January may belong to the year before.
    years = range((begin - timedelta(days=6)).year, through.year + 1)
    by_year = (_days_of_year(rule, year) for year in years)
    days = chain.from_iterable(year[bisect_left(year, begin.toordinal()) :] for year in by_year)
    counted = islice(days, rule.count)
    return takewhile(last.__ge__, dropwhile(first.__gt__, counted))


@lru_cache(maxsize=_CACHE_SIZE)
def _days_of_year(rule: Rule, year: int) -> Sequence[int]:
    days = _chosen_days(rule.explicit(), year)
    if rule.season:
        days = [day for day in days if date.fromordinal(day).month in rule.season]
    return array("i", days)  # A ninth of a list's size.


def _chosen_days(rule: Rule, year: int) -> list[int]:
    """What INTERVAL and BYSETPOS leave of the periods that begin in this year."""
    if rule.frequency is Frequency.DAILY:
        if rule.positions and not {1, -1} & set(rule.positions):
            return []
        start = rule.start.toordinal()
        return [day for day in _matching_days(rule, year) if (day - start) % rule.interval == 0]
    days = _matching_days(rule, year)
    if rule.frequency is Frequency.WEEKLY:
        days += _matching_days(rule, year + 1)
    positions = set(rule.positions)
    chosen: list[int] = []
    for period in _periods(rule, year):
        found = days[bisect_left(days, period.start) : bisect_left(days, period.stop)]
        chosen += _at_positions(found, positions) if positions else found
    return chosen


def _at_positions(days: list[int], positions: set[int]) -> list[int]:
    size = len(days)
    return [day for at, day in enumerate(days) if at + 1 in positions or at - size in positions]


def _periods(rule: Rule, year: int) -> Iterator[range]:
    """The weeks, months or year that begin in `year` and that INTERVAL does not step over."""
    start = rule.start
    new_year, next_year = date(year, 1, 1).toordinal(), date(year + 1, 1, 1).toordinal()
    if rule.frequency is Frequency.WEEKLY:
        first_week = start.toordinal() - (start.weekday() - rule.week_start) % 7
        step = 7 * rule.interval
        for day in range(new_year + (first_week - new_year) % step, next_year, step):
            yield range(day, day + 7)
    elif rule.frequency is Frequency.MONTHLY:
        for month in _EVERY_MONTH:
            if (12 * (year - start.year) + month - start.month) % rule.interval == 0:
                day = date(year, month, 1).toordinal()
                yield range(day, day + monthrange(year, month)[1])
    elif (year - start.year) % rule.interval == 0:
        yield range(new_year, next_year)


class _Filter(NamedTuple):
    months: tuple[int, ...]
    month_days: tuple[int, ...]
    year_days: tuple[int, ...]
    weekdays: tuple[Weekday, ...]


def _matching_days(rule: Rule, year: int) -> list[int]:
    new_year = date(year, 1, 1)
    months = rule.months or (_EVERY_MONTH if rule.numbers_weekdays_by_month else ())
    wanted = _Filter(months, rule.month_days, rule.year_days, rule.weekdays or _EVERY_WEEKDAY)
    offsets = _offsets(wanted, _YEAR_OF_SHAPE[isleap(year), new_year.weekday()])
    ordinal = new_year.toordinal()
    return [ordinal + offset for offset in offsets]


@lru_cache(maxsize=1024)
def _offsets(wanted: _Filter, year: int) -> tuple[int, ...]:
    """The days of `year` that fit, counted from 1 January."""
    new_year = date(year, 1, 1)
    plain = [rrule.weekday(day) for day, nth in wanted.weekdays if not nth]
    numbered = [rrule.weekday(day, nth) for day, nth in wanted.weekdays if nth]
    found = {
        moment.toordinal() - new_year.toordinal()
        for weekdays in (plain, numbered)
        if weekdays
        for moment in rrule.rrule(
            rrule.YEARLY,
            dtstart=new_year,
            interval=MAXYEAR,  # Its second year is then past the calendar's end, and it stops.
            bymonth=wanted.months or None,
            bymonthday=wanted.month_days or None,
            byyearday=wanted.year_days or None,
            byweekday=weekdays,
        )
    }
    return tuple(sorted(found))
