"""Find every day that a sentence names. The caller decides which of them matter."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum, auto
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from assistant_site.core.text.date_patterns import DateWords, Shape
from assistant_site.core.text.date_words import (
    after_working_days,
    end_of_month,
    next_date,
    next_day_of_month,
    next_weekday,
    real_date,
    weekday_of_week,
)

# A date with no year that fell this recently is that day, not next year's.
_RECENT_PAST = timedelta(days=100)
# "For 24 months" is how long something lasts. Nobody is given that long to act.
_LONGEST_PERIOD = timedelta(days=100)
_FRIDAY, _SATURDAY, _MID_MONTH = 4, 5, 15
_LONGEST_LINK_WORDS = 5
_TIME_REACH = 25
_HAN_DIGITS = "零一二三四五六七八九"

_SLASHED = re.compile(r"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-](?:20)?\d\d(?![\d/-])")
_SLASHED_WITHOUT_YEAR = re.compile(r"(?<![\d/-])(?!24/7)(\d\d?)/(\d\d?)(?![\d/-])")
_CLOCK = re.compile(
    r"(?P<lead>\b(?:at|um|om|в|a las|as|alle|ore) |[下晚][午上])?"
    r"(?<![\d.,:£$€/])(?P<hour>[012]?\d)(?:(?P<mark>[:.h点])(?P<minute>[0-5]\d|半))?(?![\d/]|\.\d)"
    r"(?: ?(?:-|–|to|and) ?(?P<until>\d\d?)(?:[:.]\d\d)?(?= ?[ap]\.?m\b))?"
    r" ?(?P<unit>[ap]\.?m\b|uhr|uur|h\b|o'clock|[点點时])?|\b(?P<noon>noon|midday)\b"
)
# "Friday at 10", where what follows shows that it is not "at 10 Mill Road".
_BARE_HOUR = re.compile(
    r",? (?:(?:um|om|в|a las?|as|alle) |(?P<english>at ))(?P<hour>[01]?\d|2[0-3])\b(?![.,:/-]\d)"
    r"(?(english)(?= ?(?:$|[^\w ])| (?:at|in|on|for|with|to|if|and|or|so|then|instead|please)\b))"
)


class Form(StrEnum):
    FULL = auto()  # With its year, so true even where the text has no date.
    DATE = auto()
    BARE = auto()  # "3/4" or "the 3rd", which may be no date at all.
    WEEKDAY = auto()
    NEAR = auto()  # "Tomorrow", "the end of the month".
    PERIOD = auto()  # "14 days".
    SPAN_END = auto()  # The 20th of "16-20 March".


class Mention(NamedTuple):
    """A day, and the characters of its sentence that name it."""

    day: date
    form: Form
    start: int
    end: int


@dataclass(frozen=True)
class Calendar:
    """What a text's dates are counted from, how it orders 03/04, and its words for dates."""

    sent_at: datetime
    date_order: str
    words: DateWords

    @property
    def today(self) -> date:
        return self.sent_at.date()


_Found = tuple[date | None, Form]


def mentions(folded: str, calendar: Calendar) -> list[Mention]:
    """Return the days named in a folded sentence, from left to right."""
    if not calendar.words.hint.search(folded):
        return []
    found, rest = [], folded
    for shape, patterns in calendar.words.patterns.items():
        if not calendar.words.clues[shape].search(rest):
            continue
        for match in (match for pattern in patterns for match in pattern.finditer(rest)):
            day, form = _READERS[shape](match, calendar)
            if day:
                found.append(Mention(day, form, *match.span()))
                last = int(match.groupdict().get("last") or 0)
                if last > day.day and (end := real_date(day.year, day.month, last)):
                    found.append(Mention(end, Form.SPAN_END, *match.span()))
            elif shape in (Shape.NUMERIC, Shape.DAY_OF_MONTH):
                continue  # The hours of "Friday 8-12" leave the Friday standing.
            # What one pattern took, a vaguer one may not: the "Friday" of "Friday 13 March".
            rest = rest[: match.start()] + "#" * len(match[0]) + rest[match.end() :]
    return _anchored(sorted(found, key=lambda mention: mention.start), folded, calendar)


def time_near(folded: str, start: int, end: int) -> time | None:
    """Return the time of day written just after these characters, or else just before them."""
    after = [each for each in _CLOCK.finditer(folded, end) if each.start() - end <= _TIME_REACH]
    before = [each for each in _CLOCK.finditer(folded, 0, start) if start - each.end() <= 8]
    stated = next(filter(None, map(_time, after + before)), None)
    bare = _BARE_HOUR.match(folded, end)
    return stated or (_bare_hour(bare["hour"]) if bare else None)


def has_time(folded: str) -> bool:
    return any(map(_time, _CLOCK.finditer(folded)))


def order_shown(text: str) -> str | None:
    """Return the order that a date such as 25/03/2026 gives away, if the text has one."""
    pairs = _SLASHED.findall(text)
    # With no year, 05/26 may be a card's expiry, which is written with both its digits.
    pairs += [pair for pair in _SLASHED_WITHOUT_YEAR.findall(text) if len(min(pair, key=len)) == 1]
    for first, second in pairs:
        if min(int(first), int(second)) <= 12 < max(int(first), int(second)) <= 31:
            return "dmy" if int(first) > 12 else "mdy"
    return None


def _time(match: re.Match[str]) -> time | None:
    if match["noon"]:
        return time(12)
    lead, unit = match["lead"] or "", match["unit"] or ""
    if not (unit or match["mark"] in (":", "h", "点") or (lead and match["minute"])):
        return None
    hour = int(match["hour"])
    minute = 30 if match["minute"] == "半" else int(match["minute"] or 0)
    ends_after_noon = match["until"] and hour % 12 > int(match["until"]) % 12  # "9-1pm"
    if (unit.startswith("p") and not ends_after_noon) or lead.startswith(("下", "晚")):
        hour = hour % 12 + 12
    elif unit.startswith("a"):
        hour %= 12
    elif lead == "at " and 0 < hour < 7 and match["hour"][0] != "0":  # Nobody meets at 3.30 am.
        hour += 12
    return time(hour, minute) if hour < 24 else None


def _bare_hour(written: str) -> time:
    hour = int(written)
    return time(hour + 12 if 0 < hour < 7 and written[0] != "0" else hour)


def _anchored(found: list[Mention], folded: str, calendar: Calendar) -> list[Mention]:
    """Join a period to its date: "within 14 days of 26 February", "a week before 20 March"."""
    joined = found[:1]
    for mention in found[1:]:
        period = joined[-1]
        if period.form is Form.PERIOD and mention.form in (Form.FULL, Form.DATE):
            link, length = folded[period.end : mention.start].strip(), period.day - calendar.today
            leads_to = link.startswith(tuple(calendar.words.phrases("earlier")))
            if link in calendar.words.phrases("counted_from"):
                joined[-1] = period._replace(day=mention.day + length, end=mention.end)
                continue
            if leads_to and len(link.split()) <= _LONGEST_LINK_WORDS:
                joined[-1] = period._replace(day=mention.day - length)
        joined.append(mention)
    return joined


def _number(word: str, names: dict[str, int]) -> int:
    if word.isdecimal():
        return int(word)
    if word in names:
        return names[word]
    tens, ten, units = word.rpartition("十")
    return (10 * max(_HAN_DIGITS.find(tens), 1) if ten else 0) + _HAN_DIGITS.find(units)


def _dated(year: str | None, month: int, day: int, today: date) -> date | None:
    if year:
        return real_date(int(year) + (2000 if len(year) == 2 else 0), month, day)
    return next_date(month, day, today - _RECENT_PAST)


def _named(match: re.Match[str], calendar: Calendar) -> _Found:
    month = _number(match["month"], calendar.words.months)
    day = _number(match["day"], calendar.words.ordinals)
    form = Form.FULL if match["year"] else Form.DATE
    return _dated(match["year"], month, day, calendar.today), form


def _numeric(match: re.Match[str], calendar: Calendar) -> _Found:
    first, second, year = int(match["first"]), int(match["second"]), match["year"]
    weekday = calendar.words.any_weekdays.get(match["weekday"] or match["weekday_after"])
    form = Form.FULL if year else Form.BARE if weekday is None else Form.DATE
    if not year and (match["mark"] == "-" or match[0] == "24/7"):
        return None, form
    orders = [(second, first), (first, second)]
    if match["mark"] == ".":  # Whoever writes dots puts the day first, and 3.30 is a time.
        orders = orders[: 2 if year else 1]
    elif calendar.date_order != "dmy":
        orders.reverse()
    days = [day for order in orders if (day := _dated(year, *order, calendar.today))]
    fitting = [day for day in days if day.weekday() == weekday]
    if match["mark"] == "." and not (year or fitting or weekday is None):
        return None, form  # "Friday 9.05" is a time.
    return next(iter(fitting + days), None), form


def _period(match: re.Match[str], calendar: Calendar) -> _Found:
    count, today = _number(match["count"], calendar.words.numbers), calendar.today
    unit = calendar.words.units.get(match.groupdict().get("unit", ""), "days")
    if unit == "working_days":
        day = after_working_days(count, today)
    elif unit == "hours":
        day = (calendar.sent_at + timedelta(hours=count)).date()
    elif unit == "months_long":
        day = today + relativedelta(months=count)
    else:
        day = today + timedelta(days=count * (7 if unit == "weeks" else 1))
    return day if day - today <= _LONGEST_PERIOD else None, Form.PERIOD


def _day_of_month(match: re.Match[str], calendar: Calendar) -> _Found:
    parts = match.groupdict()
    is_next = parts.get("next") or parts.get("next_after")
    start = end_of_month(calendar.today) + timedelta(days=1) if is_next else calendar.today
    day = next_day_of_month(_number(match["day"], calendar.words.ordinals), start)
    if not (day and match["weekday"]):
        return day, Form.BARE
    is_right = day.weekday() == calendar.words.any_weekdays[match["weekday"]]
    return day if is_right else None, Form.DATE


def _part_of_month(match: re.Match[str], calendar: Calendar) -> _Found:
    month = _number(match["month"], calendar.words.months)
    middle = _dated(None, month, _MID_MONTH, calendar.today)
    return middle if match["middle"] or not middle else end_of_month(middle), Form.DATE


def _weekday(match: re.Match[str], calendar: Calendar) -> _Found:
    words, today = calendar.words, calendar.today
    weekday, which = words.weekdays[match["weekday"]], match["which"]
    if match["last_after"] or which in words.phrases("last"):
        return None, Form.WEEKDAY
    if match["week"] or match["week_after"] or which in words.phrases("next"):
        return weekday_of_week(weekday, today, weeks_ahead=1), Form.WEEKDAY
    if which in ("this", "本", "这") and weekday == today.weekday():
        return today, Form.WEEKDAY
    is_later = match["later"] or match["later_after"]  # "A week on Thursday", "Thursday week".
    return next_weekday(weekday, today) + timedelta(weeks=1 if is_later else 0), Form.WEEKDAY


def _near(match: re.Match[str], calendar: Calendar) -> _Found:
    today = calendar.today
    next_month = end_of_month(today) + timedelta(days=1)
    days = {
        "today": today,
        "tomorrow": today + timedelta(days=1),
        "day_after_tomorrow": today + timedelta(days=2),
        "next_working_day": after_working_days(1, today),
        "weekend": max(today, weekday_of_week(_SATURDAY, today)),
        "end_of_week": max(today, weekday_of_week(_FRIDAY, today)),
        "end_of_next_week": weekday_of_week(_FRIDAY, today, weeks_ahead=1),
        "in_a_week": today + timedelta(weeks=1),
        "fortnight": today + timedelta(weeks=2),
        "in_a_month": today + relativedelta(months=1),
        "end_of_month": end_of_month(today),
        "start_of_next_month": next_month,
        "end_of_next_month": end_of_month(next_month),
        "end_of_year": date(today.year, 12, 31),
    }
    return days.get(calendar.words.near[match["name"]]), Form.NEAR


_READERS: dict[Shape, Callable[[re.Match[str], Calendar], _Found]] = {
    Shape.NAMED: _named,
    Shape.NUMERIC: _numeric,
    Shape.PERIOD: _period,
    Shape.DAY_OF_MONTH: _day_of_month,
    Shape.PART_OF_MONTH: _part_of_month,
    Shape.WEEKDAY: _weekday,
    Shape.NEAR: _near,
}
