"""Rules as people say them, written out as plain RRULE text that any calendar reads alike.

To a person, "monthly on the 31st" includes 30 April. To RFC 5545, BYMONTHDAY=31 skips April. A
`Repeat` means what the person does, and spells that out with BYSETPOS.
"""

from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from series_app.rrule.expansion import dates
from series_app.rrule.parsing import parse
from series_app.rrule.rule import WEEKDAY_CODES, Frequency, Rule

WORKING_DAYS = (0, 1, 2, 3, 4)
_LAST = -1
_SHORTEST_MONTH = 28
_FEWEST_DAYS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_MONTHS_IN_LEAP_CYCLE = 48


@dataclass(frozen=True)
class Repeat:
    """A rule as a person chooses it. What is left empty is taken from the start date.

    `weekdays` count from Monday as 0. With `nths` (1 to 5, or -1 for the last) they are the nth
    of the month; `WORKING_DAYS` then means the nth working day. In `month_days`, -1 is the last
    day. `month` belongs to a yearly repeat. A repeat `from_completion` takes nothing from the
    start, since it moves with the day on which each task is done.
    """

    frequency: Frequency
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    nths: tuple[int, ...] = ()
    month_days: tuple[int, ...] = ()
    month: int | None = None
    until: date | None = None
    count: int | None = None
    from_completion: bool = False

    def text(self, start: date) -> str:
        """Return the RRULE text. It has not been validated."""
        parts = {
            "FREQ": self.frequency.value,
            "INTERVAL": self.interval if self.interval != 1 else None,
            **self._day_parts(start),
            "COUNT": self.count,
            "UNTIL": self.until.isoformat().replace("-", "") if self.until else None,
        }
        return ";".join(f"{name}={_joined(part)}" for name, part in parts.items() if _given(part))

    @classmethod
    def of(cls, rule: Rule, *, from_completion: bool = False) -> "Repeat | None":
        """Return the repeat that means exactly this rule, or None if there is none."""
        exact = rule if from_completion and not rule.names_days else rule.explicit()
        nths = {weekday.nth for weekday in exact.weekdays if weekday.nth}
        repeat = cls(
            frequency=rule.frequency,
            interval=rule.interval,
            weekdays=tuple(sorted({weekday.day for weekday in exact.weekdays})),
            nths=tuple(sorted(nths)) or (exact.positions if exact.weekdays else ()),
            month_days=shortened_days(exact) or exact.month_days,
            month=exact.months[0] if exact.months else None,
            until=rule.until,
            count=rule.count,
            from_completion=from_completion,
        )
        try:
            rebuilt = parse(repeat.text(rule.start), rule.start)
        except ValueError:
            return None
        if rule.interval == 1 and not rule.positions:  # The week's first day then changes nothing.
            rebuilt = replace(rebuilt, week_start=rule.week_start)
        return repeat if rebuilt.explicit() == rule.explicit() else None

    def _day_parts(self, start: date) -> dict[str, object]:
        if self.from_completion and not (self.weekdays or self.month_days or self.month):
            return {}
        if self.frequency in {Frequency.DAILY, Frequency.WEEKLY}:
            return self._weekday_parts()
        month = (self.month or start.month) if self.frequency is Frequency.YEARLY else None
        if self.weekdays:
            return {"BYMONTH": month, **self._weekday_parts()}
        return {"BYMONTH": month, **_month_day_parts(self.month_days or (start.day,), month)}

    def _weekday_parts(self) -> dict[str, object]:
        codes = [WEEKDAY_CODES[day] for day in sorted(set(self.weekdays))]
        if not self.nths or tuple(sorted(self.weekdays)) == WORKING_DAYS:
            return {"BYDAY": codes, "BYSETPOS": list(self.nths)}
        return {"BYDAY": [f"{nth}{code}" for nth in self.nths for code in codes]}


def shortened_days(rule: Rule) -> tuple[int, ...]:
    """Return the month days of a rule that falls back on a shorter month's last day, or ()."""
    by_month = rule.frequency is Frequency.MONTHLY or (
        rule.frequency is Frequency.YEARLY and len(rule.months) == 1
    )
    days = tuple(day for day in rule.month_days if day > 0)
    if not by_month or not days or not rule.positions or rule.weekdays or rule.year_days:
        return ()
    written = {"BYMONTHDAY": list(rule.month_days), "BYSETPOS": list(rule.positions)}
    return next((meant for meant in (days[-1:], days) if _month_day_parts(meant) == written), ())


def meets_shorter_month(rule: Rule, days: tuple[int, ...], *, from_completion: bool) -> bool:
    """Return True if a rule on these month days can fall in a month that lacks one of them."""
    if from_completion:  # A late task moves it to other months.
        rule = replace(rule.endless(), interval=1)
    found = islice(dates(rule), _MONTHS_IN_LEAP_CYCLE * len(days))
    return any(monthrange(day.year, day.month)[1] < max(days) for day in found)


def _month_day_parts(days: tuple[int, ...], month: int | None = None) -> dict[str, object]:
    wanted = sorted(set(days), key=lambda day: (day < 0, day))
    fewest = _FEWEST_DAYS[month - 1] if month and 1 <= month <= 12 else _SHORTEST_MONTH
    if not fewest < max(wanted) <= 31 or _LAST in wanted:
        return {"BYMONTHDAY": wanted}
    if len(wanted) == 1:  # The last of 28, 29, 30 that the month has.
        return {"BYMONTHDAY": list(range(_SHORTEST_MONTH, wanted[0] + 1)), "BYSETPOS": [_LAST]}
    # The month's last day stands in line, and is reached only if a day before it is missing.
    return {"BYMONTHDAY": [*wanted, _LAST], "BYSETPOS": list(range(1, len(wanted) + 1))}


def _given(part: object) -> bool:
    return part is not None and part != []


def _joined(part: object) -> str:
    return ",".join(map(str, part)) if isinstance(part, list) else str(part)
