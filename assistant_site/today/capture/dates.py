"""What the facts of a date or a time mean.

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
"""

from datetime import date, time, timedelta

from dateutil.relativedelta import relativedelta
from dateutil.relativedelta import weekday as nth_weekday

from assistant_site.core.text import date_words
from assistant_site.today.capture.patterns import Facts

UNITS = ("days", "weeks", "months", "years")
FRIDAY, SATURDAY, SUNDAY = 4, 5, 6
_LAST_YEAR = 2200
# "At 5" is in the afternoon and "at 7" in the morning.
_FIRST_WAKING_HOUR = 7
# People are up at both of the times that these can mean, so "dinner" or "breakfast" decides.
_TWOFOLD_HOURS = range(5, 12)


def distance(facts: Facts) -> relativedelta:
    days, weeks, months, years = (facts.get(unit) * facts.get("count", 1) for unit in UNITS)
    length = relativedelta(days=days, weeks=weeks, months=months, years=years)
    return length + distance(facts.under("plus")) if facts.under("plus").pairs else length


def days_of_month(facts: Facts) -> list[int]:
    return [day + facts.get("tens") for day in facts.all("day")]


def to_date(facts: Facts, today: date, date_order: str | None) -> date | None:
    """The date meant; None if there is no such day, or it is not the weekday named with it."""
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
        found = today + distance(facts) + timedelta(facts.get("later"))
    if not found or found.year > _LAST_YEAR:
        return None
    return found if found.weekday() == facts.get("weekday", found.weekday()) else None


def to_time(clock: Facts, day: Facts, occasion: Facts) -> time:
    """The time meant. Its day may say which half, as in "tonight at 9", or else the occasion."""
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


def _is_pm(clock: Facts, day: Facts, occasion: Facts) -> bool | None:
    """None where the hour stands as it is written."""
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
    day = days_of_month(facts)[0]
    if year:
        return date_words.real_date(year, facts["month"], day)
    if "month" in facts:
        return date_words.next_date(facts["month"], day, earliest)
    if facts.get("months"):
        month = today + distance(facts)
        return date_words.real_date(month.year, month.month, day)
    return date_words.next_day_of_month(day, today)


def _year(facts: Facts, today: date) -> int | None:
    return today.year + facts["years"] if "years" in facts else facts.get("year") or None


def _weekday(facts: Facts, today: date) -> date:
    weekday = facts["weekday"]
    if "counted" in facts:
        return date_words.next_weekday(weekday, today) + distance(facts)
    if any(unit in facts for unit in UNITS):
        return date_words.weekday_of_week(weekday, today + distance(facts))
    return date_words.next_weekday(weekday, today - timedelta(facts.get("this")))


def _nth_weekday(facts: Facts, today: date) -> date | None:
    nth = facts["nth"]
    move = relativedelta(day=1 if nth > 0 else 31, weekday=nth_weekday(facts["weekday"], nth))
    month = _month(facts, today)
    if month + move < today and not _year(facts, today):
        month += relativedelta(years=1) if "month" in facts else relativedelta(months=1)
    return month + move if (month + move).month == month.month else None


def _month(facts: Facts, today: date) -> date:
    """The first day of the month meant: the named one, unless it has ended, or one by distance."""
    if "month" not in facts:
        return (today + distance(facts)).replace(day=1)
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
