"""Move every date of a rule by some days: Monday evening in New York is Tuesday in Berlin."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from assistant_site.core.text.date_words import LAST_DAY
from series_app.rrule.expansion import dates
from series_app.rrule.parsing import parse
from series_app.rrule.rule import WEEKDAY_CODES, Rule, RuleError, Weekday

_DATES_COMPARED = 60  # Five years of a monthly rule, and so every length of month.


def shifted(rule: Rule, days: int) -> str | None:
    """Return the RRULE text whose dates, from a start so many days later, are that much later.

    Return None if no rule has those dates, as for the day after the last working day.
    """
    move = timedelta(days)
    wanted = [day + move for day in islice(dates(rule.endless()), _DATES_COMPARED)]
    for candidate in _candidates(rule, days):
        try:
            moved = parse(_text(candidate, move), rule.start + move)
        except RuleError:
            continue
        if list(islice(dates(moved.endless()), _DATES_COMPARED)) == wanted:
            return _text(candidate, move)
    return None


def _candidates(rule: Rule, days: int) -> Iterator[Rule]:
    """Yield rules that may be the shifted one, the plainest first."""
    if not rule.names_days:
        yield rule
    rule = _by_month_days(rule.explicit())
    moved = replace(
        rule,
        weekdays=tuple(Weekday((day + days) % 7) for day, _nth in rule.weekdays),
        month_days=tuple(_shift_number(day, days) for day in rule.month_days),
        year_days=tuple(_shift_number(day, days) for day in rule.year_days),
    )
    yield moved
    yield replace(moved, week_start=(rule.week_start + days) % 7)
    step = 1 if days > 0 else -1
    months = tuple((month - 1 + step) % 12 + 1 for month in rule.months)
    yield replace(moved, months=months)
    yield replace(moved, months=months, month_days=((rule.start + timedelta(days)).day,))


def _by_month_days(rule: Rule) -> Rule:
    """Write "the second Monday" as the Monday among the 8th to the 14th."""
    if len(rule.weekdays) != 1 or rule.month_days or len(rule.positions) > 1:
        return rule
    weekday, nth = rule.weekdays[0]
    nth = nth or next(iter(rule.positions), 0)
    if not nth:
        return rule
    first = 7 * nth - 6 if nth > 0 else 7 * nth
    month_days = tuple(range(first, first + 7))
    return replace(rule, weekdays=(Weekday(weekday),), month_days=month_days, positions=())


def _shift_number(number: int, days: int) -> int:
    """Days count from 1 at the start and from -1 at the end, so there is no day 0."""
    moved = number + days
    if number > 0 >= moved:
        return moved - 1
    return moved + 1 if number < 0 <= moved else moved


def _text(rule: Rule, move: timedelta) -> str:
    until = rule.until and min(rule.until, LAST_DAY) + move
    parts: dict[str, list[object]] = {
        "FREQ": [rule.frequency.value],
        "INTERVAL": [rule.interval] if rule.interval > 1 else [],
        "BYMONTH": [*rule.months],
        "BYMONTHDAY": [*rule.month_days],
        "BYYEARDAY": [*rule.year_days],
        "BYDAY": [WEEKDAY_CODES[weekday.day] for weekday in rule.weekdays],
        "BYSETPOS": [*rule.positions],
        "WKST": [WEEKDAY_CODES[rule.week_start]] if rule.week_start else [],
        "COUNT": [rule.count] if rule.count else [],
        "UNTIL": [f"{until:%Y%m%d}"] if until else [],
    }
    return ";".join(f"{name}={','.join(map(str, part))}" for name, part in parts.items() if part)
