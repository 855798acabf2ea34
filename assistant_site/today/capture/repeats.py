"""What the facts of a repeat mean. Beside those of `dates`:

workdays, weekends, through.*, except.*   sets of weekdays
start.*, until.*, lasting.*, times.*      where the series begins and ends
season.month, season.last_month           the months from which and to which it runs
after_done                                it repeats from completion
"""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from assistant_site.today.capture import dates
from assistant_site.today.capture.patterns import Facts
from series_app import rules
from series_app.rules import Frequency

_FREQUENCIES = dict(zip(dates.UNITS, Frequency, strict=True))
_SHORTEST_MONTH_DAYS = 28
_DAYS_NAMED: dict[Frequency, list[set[str]]] = {
    Frequency.DAILY: [set()],
    Frequency.WEEKLY: [set(), {"weekday"}],
    Frequency.MONTHLY: [set(), {"day"}, {"nth", "weekday"}],
    Frequency.YEARLY: [set(), {"month"}, {"month", "day"}, {"month", "nth", "weekday"}],
}


@dataclass(frozen=True)
class Series:
    rule: str
    first_on: date


def to_series(
    facts: Facts, today: date, date_order: str | None, since: date | None = None
) -> Series | None:
    """The series meant; None if the facts contradict each other or leave it with no date."""
    facts = _bounded_by_its_season(_bounded_by_its_month(facts), today)
    repeat = _repeat(facts)
    start = facts.under("start")
    since = since or (dates.to_date(start, today, date_order) if start.pairs else today)
    if not repeat or not since:
        return None
    if "month" in facts and not (repeat.month_days or repeat.weekdays):
        repeat = replace(repeat, month_days=(1,))
    try:
        # "Every other Friday" begins on the coming Friday, whichever week that is in.
        first_on = _first_date(replace(repeat, interval=1), since)
        if facts.under("until").pairs or facts.under("lasting").pairs:
            if not (until := _last_day(facts, first_on, today, date_order)):
                return None
            repeat = replace(repeat, until=until)
        return Series(_text(repeat, first_on), _first_date(repeat, first_on))
    except rules.RuleError:
        return None


def _bounded_by_its_month(facts: Facts) -> Facts:
    """As in "every Monday in April", which ends with that month and does not return next year."""
    is_often = "days" in facts or "weeks" in facts or _weekdays(facts)
    if "month" not in facts or not is_often or any(n in facts for n in ("day", "nth", "years")):
        return facts
    month = facts["month"]
    bounds = (("start.month", month), ("until.month", month), ("until.ending", 1))
    return facts.without("month") + Facts(bounds)


def _bounded_by_its_season(facts: Facts, today: date) -> Facts:
    """As in "from April to October", which has already begun if it is said in June."""
    season = facts.under("season")
    if not season.pairs:
        return facts
    first, last = season["month"], season["last_month"]
    is_under_way = (today.month - first) % 12 <= (last - first) % 12
    start = () if is_under_way else (("start.month", first),)
    return facts + Facts((*start, ("until.month", last), ("until.ending", 1)))


def _text(repeat: rules.Repeat, first_on: date) -> str:
    """Plain "monthly" names no day, unless short months would otherwise be skipped."""
    names_no_day = repeat.from_completion or first_on.day <= _SHORTEST_MONTH_DAYS
    return replace(repeat, from_completion=names_no_day).text(first_on)


def _first_date(repeat: rules.Repeat, since: date) -> date:
    return rules.first_date(rules.validate(repeat.text(since), since)) or since


def _last_day(facts: Facts, first_on: date, today: date, date_order: str | None) -> date | None:
    if (lasting := facts.under("lasting")).pairs:
        return first_on + dates.distance(lasting) - timedelta(days=1)
    until = dates.to_date(facts.under("until"), today, date_order)
    if until and until < first_on and facts.under("start").pairs:
        return dates.to_date(facts.under("until"), first_on, date_order)
    return until


def _repeat(facts: Facts) -> rules.Repeat | None:
    units = {(unit, size) for unit in dates.UNITS for size in facts.all(unit)}
    if len(units) > 1 or len(facts.all("count")) > 1 or len(facts.all("month")) > 1:
        return None
    weekdays = _weekdays(facts)
    if skipped := _weekdays(facts.under("except")):
        weekdays = (weekdays or set(range(7))) - skipped
    named = {name for name in ("nth", "day", "month") if name in facts}
    named |= {"weekday"} if weekdays else set()
    unit, size = units.pop() if units else ("", 1)
    interval = size * facts.get("count", 1)
    if "workdays" in facts and not unit and interval > 1:
        return None  # No rule counts working days: "every 3 workdays" is not every third week.
    if (unit, interval, named) == ("days", 1, {"weekday"}):  # "Every day except Sunday".
        unit = "weeks"
    possible = [_FREQUENCIES[unit]] if unit else list(Frequency)[1:]
    frequency = next((each for each in possible if named in _DAYS_NAMED[each]), None)
    if not frequency or (skipped and not weekdays):
        return None
    return rules.Repeat(
        frequency,
        interval=interval,
        weekdays=tuple(sorted(weekdays)),
        nths=tuple(facts.all("nth")),
        month_days=tuple(dates.days_of_month(facts)),
        month=facts.get("month") or None,
        count=facts.get("times.count") or None,
        from_completion="after_done" in facts,
    )


def _weekdays(facts: Facts) -> set[int]:
    weekdays = set(facts.all("weekday"))
    if "through.weekday" in facts:
        first, last = facts["weekday"], facts["through.weekday"]
        weekdays |= {(first + step) % 7 for step in range((last - first) % 7 + 1)}
    if "workdays" in facts:
        weekdays |= set(rules.WORKING_DAYS)
    if "weekends" in facts:
        weekdays |= {dates.SATURDAY, dates.SUNDAY}
    return weekdays
