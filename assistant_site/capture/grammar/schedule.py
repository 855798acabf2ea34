"""Turn the facts of a phrase into a date, a time or a rule.

Dates and times have these facts:

days, weeks, months, years   that far ahead, times `count`
plus.*                       a second length, added to the first
later, working               so many days more; only working days are counted
beginning, ending            the first or last day of the week, month or year so reached
quarter                      with `ending`, the last day of this quarter
weekday                      the next such day; with a distance, the one in that week
this, counted                today is allowed; the distance counts from the weekday
weekend                      Saturday
day, tens, month, year       a calendar date
grace                        with no year, it may have passed by so many days
first, second                figures that the owner's date order decides
nth                          which such weekday of the month; -1 is the last
hour, minute, pm, night      a time of day; `rough` or `dial` if it may be on the 12-hour clock
late                         an evening or a night, and the last hour after midnight that it has
padded                       its hour has a leading zero, and so is on the 24-hour clock

Repeats also have these:

workdays, weekends, through.*, except.*   sets of weekdays
start.*, until.*, lasting.*, times.*      where the series begins and ends
season.month, season.last_month           the months from which and to which it runs
after_done                                it repeats from completion
"""

from dataclasses import dataclass, replace
from datetime import date, time, timedelta

from dateutil.relativedelta import relativedelta
from dateutil.relativedelta import weekday as nth_weekday

from assistant_site.capture.grammar.notation import Facts
from assistant_site.core.text import date_words
from series_app import rrule
from series_app.rrule import Frequency

UNITS = ("days", "weeks", "months", "years")
FRIDAY, SATURDAY, SUNDAY = 4, 5, 6
# "At 5" is in the afternoon and "at 7" in the morning.
_FIRST_WAKING_HOUR = 7
# People are up at both of the times that these can mean, so "dinner" or "breakfast" decides.
_TWOFOLD_HOURS = range(5, 12)
_FREQUENCIES = dict(zip(UNITS, Frequency, strict=True))
_SHORTEST_MONTH_DAYS = 28
_DAYS_NAMED: dict[Frequency, list[set[str]]] = {
    Frequency.DAILY: [set()],
    Frequency.WEEKLY: [set(), {"weekday"}],
    Frequency.MONTHLY: [set(), {"day"}, {"nth", "weekday"}],
    Frequency.YEARLY: [set(), {"month"}, {"month", "day"}, {"month", "nth", "weekday"}],
}


@dataclass(frozen=True)
class Recurrence:
    """The rule of a series, and the first date that it gives."""

    rule: str
    first_on: date


def to_date(facts: Facts, today: date, date_order: str | None) -> date | None:
    """Return the date, or None if there is no such day or it is not the weekday named."""
    if "nth" in facts:
        found = _nth_weekday(facts, today)
    elif "day" in facts or "first" in facts:
        found = _calendar_date(facts, today, date_order)
    elif "weekday" in facts:
        found = _weekday(facts, today)
    elif "weekend" in facts:
        found = max(today, date_words.weekday_of_week(SATURDAY, today, facts.get("weeks")))
    elif "ending" in facts:
        found = _last_day(facts, today)
    elif "beginning" in facts or "month" in facts:
        found = _first_day(facts, today)
    elif "working" in facts:
        found = date_words.after_working_days(facts["count"], today)
    else:
        found = today + _distance(facts) + timedelta(facts.get("later"))
    if not found or found > date_words.LAST_DAY:
        return None
    return found if found.weekday() == facts.get("weekday", found.weekday()) else None


def to_time(clock: Facts, day: Facts, occasion: Facts) -> time:
    """Return the time. The day ("tonight at 9") or else the occasion may say am or pm."""
    hour, is_pm = clock["hour"], _is_pm(clock, day, occasion)
    if hour == 12 and not is_pm and "late" in clock + day and not clock.get("minute"):
        return time(23, 59)  # As "midnight" is.
    if is_pm is not None and 1 <= hour <= 12:
        hour = hour % 12 + 12 * is_pm
    return time(*divmod((hour * 60 + clock.get("minute")) % (24 * 60), 60))


def is_after_midnight(at: time, clock: Facts, day: Facts) -> bool:
    """Return True if the time falls on the day after the one named, as in "tonight at 1"."""
    is_today = not day.pairs or day.get("days", 1) == 0
    return at.hour < _FIRST_WAKING_HOUR and ("late" in day or ("late" in clock and is_today))


def to_series(
    facts: Facts, today: date, date_order: str | None, since: date | None = None
) -> Recurrence | None:
    """Return the series, or None if the facts contradict each other or leave it with no date."""
    facts = _bounded_by_its_season(_bounded_by_its_month(facts), today)
    repeat = _repeat(facts)
    start = facts.under("start")
    since = since or (to_date(start, today, date_order) if start.pairs else today)
    if not repeat or not since:
        return None
    if "month" in facts and not (repeat.month_days or repeat.weekdays):
        repeat = replace(repeat, month_days=(1,))
    try:
        # "Every other Friday" begins on the coming Friday, whichever week that is in.
        first_on = _first_date(replace(repeat, interval=1), since)
        if facts.under("until").pairs or facts.under("lasting").pairs:
            until = _last_day_of_repeat(facts, first_on, today, date_order)
            if not until:
                return None
            repeat = replace(repeat, until=until)
        return Recurrence(_text(repeat, first_on), _first_date(repeat, first_on))
    except rrule.RuleError:
        return None


def _is_pm(clock: Facts, day: Facts, occasion: Facts) -> bool | None:
    """Return True for pm, False for am, and None if the hour stands as it is written."""
    hour = clock["hour"]
    if "pm" in clock and "late" not in clock:
        return bool(clock["pm"])
    if "night" in clock + day:
        return _FIRST_WAKING_HOUR <= hour < 12
    if "late" in clock + day and hour % 12 <= (clock + day)["late"] and hour <= 12:
        return False
    if "pm" in clock + day:
        return bool((clock + day)["pm"])
    if "padded" in clock:
        return None
    if hour in _TWOFOLD_HOURS and len(set(occasion.all("pm"))) == 1:
        return bool(occasion["pm"])
    if "rough" in clock or "dial" in clock:
        return hour < _FIRST_WAKING_HOUR or hour == 12
    return None


def _calendar_date(facts: Facts, today: date, date_order: str | None) -> date | None:
    year = _year(facts, today)
    earliest = today - timedelta(facts.get("grace"))
    if "first" in facts:
        first, second = facts["first"], facts["second"]
        return date_words.numeric_date(first, second, year, today=earliest, date_order=date_order)
    day = _days_of_month(facts)[0]
    if year:
        return date_words.real_date(year, facts["month"], day)
    if "month" in facts:
        return date_words.next_date(facts["month"], day, earliest)
    if facts.get("months"):
        month = today + _distance(facts)
        return date_words.real_date(month.year, month.month, day)
    return date_words.next_day_of_month(day, today)


def _year(facts: Facts, today: date) -> int | None:
    return today.year + facts["years"] if "years" in facts else facts.get("year") or None


def _weekday(facts: Facts, today: date) -> date:
    weekday = facts["weekday"]
    if "counted" in facts:
        return date_words.next_weekday(weekday, today) + _distance(facts)
    if any(unit in facts for unit in UNITS):
        return date_words.weekday_of_week(weekday, today + _distance(facts))
    return date_words.next_weekday(weekday, today - timedelta(facts.get("this")))


def _nth_weekday(facts: Facts, today: date) -> date | None:
    nth = facts["nth"]
    move = relativedelta(day=1 if nth > 0 else 31, weekday=nth_weekday(facts["weekday"], nth))
    month = _month(facts, today)
    if month + move < today and not _year(facts, today):
        month += relativedelta(years=1) if "month" in facts else relativedelta(months=1)
    return month + move if (month + move).month == month.month else None


def _month(facts: Facts, today: date) -> date:
    """Return the first day of the month that is named, or that the distance leads to."""
    if "month" not in facts:
        return (today + _distance(facts)).replace(day=1)
    year = _year(facts, today) or today.year + (facts["month"] < today.month)
    return date(year, facts["month"], 1)


def _first_day(facts: Facts, today: date) -> date:
    if "weeks" in facts:
        return date_words.weekday_of_week(0, today, facts["weeks"])
    if "years" in facts and "month" not in facts:
        return date(today.year + facts["years"], 1, 1)
    first = _month(facts, today)
    return first if "year" in facts else max(today, first)


def _last_day(facts: Facts, today: date) -> date:
    if "weeks" in facts:
        friday = date_words.weekday_of_week(FRIDAY, today, facts["weeks"])
        return friday if friday >= today else date_words.weekday_of_week(SUNDAY, today)
    if "years" in facts and "month" not in facts:
        return date(today.year + facts["years"], 12, 31)
    if "quarter" in facts:
        return date_words.end_of_month(today + relativedelta(months=-today.month % 3))
    return date_words.end_of_month(_month(facts, today))


def _bounded_by_its_month(facts: Facts) -> Facts:
    """Make "every Monday in April" end with that month, and not return next year."""
    is_often = "days" in facts or "weeks" in facts or _weekdays(facts)
    if "month" not in facts or not is_often or any(n in facts for n in ("day", "nth", "years")):
        return facts
    month = facts["month"]
    bounds = (("start.month", month), ("until.month", month), ("until.ending", 1))
    return facts.without("month") + Facts(bounds)


def _bounded_by_its_season(facts: Facts, today: date) -> Facts:
    """Give "from April to October" its start and end. Said in June, it has already begun."""
    season = facts.under("season")
    if not season.pairs:
        return facts
    first, last = season["month"], season["last_month"]
    is_under_way = (today.month - first) % 12 <= (last - first) % 12
    start = () if is_under_way else (("start.month", first),)
    return facts + Facts((*start, ("until.month", last), ("until.ending", 1)))


def _text(repeat: rrule.Repeat, first_on: date) -> str:
    """Return the RRULE. Plain "monthly" names no day, unless short months would be skipped."""
    names_no_day = repeat.from_completion or first_on.day <= _SHORTEST_MONTH_DAYS
    return replace(repeat, from_completion=names_no_day).text(first_on)


def _first_date(repeat: rrule.Repeat, since: date) -> date:
    return rrule.first_date(rrule.validate(repeat.text(since), since)) or since


def _last_day_of_repeat(
    facts: Facts, first_on: date, today: date, date_order: str | None
) -> date | None:
    lasting = facts.under("lasting")
    if lasting.pairs:
        return first_on + _distance(lasting) - timedelta(days=1)
    until = to_date(facts.under("until"), today, date_order)
    if until and until < first_on and facts.under("start").pairs:
        return to_date(facts.under("until"), first_on, date_order)
    return until


def _repeat(facts: Facts) -> rrule.Repeat | None:
    units = {(unit, size) for unit in UNITS for size in facts.all(unit)}
    if len(units) > 1 or len(facts.all("count")) > 1 or len(facts.all("month")) > 1:
        return None
    weekdays = _weekdays(facts)
    skipped = _weekdays(facts.under("except"))
    if skipped:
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
    return rrule.Repeat(
        frequency,
        interval=interval,
        weekdays=tuple(sorted(weekdays)),
        nths=tuple(facts.all("nth")),
        month_days=tuple(_days_of_month(facts)),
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
        weekdays |= set(rrule.WORKING_DAYS)
    if "weekends" in facts:
        weekdays |= {SATURDAY, SUNDAY}
    return weekdays


def _distance(facts: Facts) -> relativedelta:
    days, weeks, months, years = (facts.get(unit) * facts.get("count", 1) for unit in UNITS)
    length = relativedelta(days=days, weeks=weeks, months=months, years=years)
    return length + _distance(facts.under("plus")) if facts.under("plus").pairs else length


def _days_of_month(facts: Facts) -> list[int]:
    return [day + facts.get("tens") for day in facts.all("day")]
