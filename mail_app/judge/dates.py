"""Find the days that a sentence names. Which of them is a due date is for `due.py` to say."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from assistant_site.core.text import date_words
from assistant_site.core.text.date_words import end_of_month, real_date, weekday_of_week
from mail_app.judge.date_patterns import (
    ANY_WEEKDAYS,
    MONTHS,
    NUMBERS,
    ORDINALS,
    RELATIVE_DAYS,
    Shape,
    patterns_for,
)
from mail_app.judge.vocabulary import date_phrases

# A date with no year that fell this recently is that day, not next year's.
_RECENT_PAST = timedelta(days=100)
_FRIDAY, _SATURDAY = 4, 5
_MID_MONTH = 15
_LONGEST_LINK_WORDS = 4
# "For 24 months" is how long something lasts. Nobody is given that long to act.
_LONGEST_PERIOD = timedelta(days=100)


class Form(Enum):
    FULL = auto()  # With its year, so true even where the mail has no date.
    DATE = auto()
    BARE = auto()  # "3/4" or "the 3rd", which may be no date at all.
    NEAR = auto()  # "Friday", "tomorrow".
    PERIOD = auto()  # "Within 14 days".
    NOTICE = auto()  # "7 days before", which names no day until it is joined to one.


class Mention(NamedTuple):
    day: date
    form: Form
    start: int
    end: int
    last_day: date | None = None  # Of a span such as "16-20 March".


@dataclass(frozen=True)
class Calendar:
    """What a mail's dates are counted from, and how it orders 03/04."""

    sent_at: datetime
    owners_order: str
    text: str  # The whole mail, folded.

    @cached_property
    def date_order(self) -> str:
        return _order_shown(self.text) or self.owners_order

    @property
    def today(self) -> date:
        return self.sent_at.date()


_Found = tuple[date | None, Form]
_Reader = Callable[[re.Match[str], Calendar], _Found]


_SLASHED = re.compile(r"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-](?:20)?\d\d(?![\d/-])")
_SLASHED_WITHOUT_YEAR = re.compile(r"(?<![\d/-])(?!24/7)(\d\d?)/(\d\d?)(?![\d/-])")


def mentions(folded: str, words: list[str], calendar: Calendar) -> list[Mention]:
    """The days named in a folded sentence, from left to right."""
    patterns = patterns_for(folded, words)
    if not patterns:
        return []
    found = []
    for pattern in patterns:
        for match in pattern.regex.finditer(folded):
            day, form = _READERS[pattern.shape](match, calendar)
            if day and (form is not Form.PERIOD or day - calendar.today <= _LONGEST_PERIOD):
                found.append(Mention(day, form, *match.span(), _last_day(match, day)))
            elif pattern.shape is Shape.NUMERIC:
                continue  # The hours of "Friday 8-12" leave the Friday standing.
            # What one pattern took, a vaguer one may not: the "Friday" of "Friday 13 March".
            folded = folded[: match.start()] + "#" * len(match[0]) + folded[match.end() :]
    return _anchored(sorted(found, key=lambda mention: mention.start), folded, calendar.today)


def _last_day(match: re.Match[str], first: date) -> date | None:
    last = int(match.groupdict().get("last") or 0)
    return real_date(first.year, first.month, last) if last > first.day else None


def _anchored(found: list[Mention], folded: str, today: date) -> list[Mention]:
    """Join a period to its date: "within 14 days of 26 February", "a week before 20 March"."""
    joined = found[:1]
    for mention in found[1:]:
        period = joined[-1]
        link = folded[period.end : mention.start].strip()
        runs_from = period.form is Form.PERIOD and link in date_phrases("counted_from")
        leads_to = period.form is Form.NOTICE and len(link.split()) <= _LONGEST_LINK_WORDS
        if mention.form in (Form.FULL, Form.DATE) and (runs_from or leads_to):
            day = mention.day + (period.day - today)
            joined[-1] = Mention(day, Form.PERIOD, period.start, mention.end)
        else:
            joined.append(mention)
    return [mention for mention in joined if mention.form is not Form.NOTICE]


def _order_shown(text: str) -> str | None:
    """The order that a date such as 25/03/2026 gives away, if the text has one."""
    pairs = _SLASHED.findall(text)
    # With no year, 05/26 may be a card's expiry, which is written with both its digits.
    pairs += [pair for pair in _SLASHED_WITHOUT_YEAR.findall(text) if len(min(pair, key=len)) == 1]
    for first, second in pairs:
        if min(int(first), int(second)) <= 12 < max(int(first), int(second)) <= 31:
            return "dmy" if int(first) > 12 else "mdy"
    return None


def _number(word: str) -> int:
    if word.isdecimal():
        return int(word)
    tens, ten, units = word.partition("十")
    if ten:
        return 10 * NUMBERS.get(tens, 1) + NUMBERS.get(units, 0)
    return MONTHS.get(word) or ORDINALS.get(word) or NUMBERS.get(word, 1)


def _dated(year: str | None, month: int, day: int, today: date) -> date | None:
    if year:
        return real_date(int(year) + (2000 if len(year) == 2 else 0), month, day)
    return date_words.next_date(month, day, today - _RECENT_PAST)


def _named(match: re.Match[str], calendar: Calendar) -> _Found:
    day = _dated(match["year"], _number(match["month"]), _number(match["day"]), calendar.today)
    return day, Form.FULL if match["year"] else Form.DATE


def _numeric(match: re.Match[str], calendar: Calendar) -> _Found:
    first, second, year = int(match["first"]), int(match["second"]), match["year"]
    weekday = ANY_WEEKDAYS.get(match["weekday"] or match["weekday_after"])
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
    parts = match.groupdict()
    unit, today = parts.get("unit", "days"), calendar.today
    # Only a fortnight, and Russian, do without a number: "в течение недели".
    is_whole = unit in date_phrases("fortnights") or not unit.isascii()
    if not parts["count"] and (not is_whole or unit in date_phrases("days")):
        return None, Form.PERIOD
    count = _number(parts["count"] or "1")
    if parts.get("working") or unit in date_phrases("working_days"):
        return date_words.after_working_days(count, today), Form.PERIOD
    if unit in date_phrases("hours"):
        return (calendar.sent_at + timedelta(hours=count)).date(), Form.PERIOD
    if unit in date_phrases("months"):
        years, month = divmod(today.month - 1 + count, 12)
        last = end_of_month(date(today.year + years, month + 1, 1))
        return last.replace(day=min(today.day, last.day)), Form.PERIOD
    length = 7 if unit in date_phrases("weeks") else 14 if unit in date_phrases("fortnights") else 1
    return today + timedelta(days=count * length), Form.PERIOD


def _notice(match: re.Match[str], calendar: Calendar) -> _Found:
    ahead, _ = _period(match, calendar)
    return ahead and calendar.today - (ahead - calendar.today), Form.NOTICE


def _day_of_month(match: re.Match[str], calendar: Calendar) -> _Found:
    parts = match.groupdict()
    is_next = parts.get("next") or parts.get("next_after")
    start = end_of_month(calendar.today) + timedelta(days=1) if is_next else calendar.today
    day = date_words.next_day_of_month(_number(match["day"]), start)
    if parts.get("weekday") and day and day.weekday() == ANY_WEEKDAYS[match["weekday"]]:
        return day, Form.DATE
    return day, Form.BARE


def _part_of_month(match: re.Match[str], calendar: Calendar) -> _Found:
    middle = _dated(None, _number(match["month"]), _MID_MONTH, calendar.today)
    return middle if match["middle"] or not middle else end_of_month(middle), Form.DATE


def _weekday(match: re.Match[str], calendar: Calendar) -> _Found:
    weekday, which, today = ANY_WEEKDAYS[match["weekday"]], match["which"], calendar.today
    if which in date_phrases("last"):
        return None, Form.NEAR
    if match["week"] or match["week_after"] or which in date_phrases("next"):
        return weekday_of_week(weekday, today, weeks_ahead=1), Form.NEAR
    if which and weekday == today.weekday():
        return today, Form.NEAR
    is_later = match["later"] or match["later_after"]  # "A week on Thursday", "Thursday week".
    weeks = timedelta(weeks=1 if is_later else 0)
    return date_words.next_weekday(weekday, today) + weeks, Form.NEAR


def _near(match: re.Match[str], calendar: Calendar) -> _Found:
    today, name = calendar.today, match["name"]
    next_month = end_of_month(today) + timedelta(days=1)
    days = {
        "end_of_month": end_of_month(today),
        "start_of_next_month": next_month,
        "end_of_next_month": end_of_month(next_month),
        "end_of_year": date(today.year, 12, 31),
        "end_of_week": max(today, weekday_of_week(_FRIDAY, today)),
        "end_of_next_week": weekday_of_week(_FRIDAY, today, weeks_ahead=1),
        "next_working_day": date_words.after_working_days(1, today),
        "week_from_now": today + timedelta(weeks=1),
        "weekend": max(today, weekday_of_week(_SATURDAY, today)),
    }
    named = (day for role, day in days.items() if name in date_phrases(role))
    ahead = timedelta(days=RELATIVE_DAYS.get(name, 0), weeks=1 if match["later"] else 0)
    return next(named, today + ahead), Form.NEAR


_READERS: dict[Shape, _Reader] = {
    Shape.NAMED: _named,
    Shape.NUMERIC: _numeric,
    Shape.PERIOD: _period,
    Shape.NOTICE: _notice,
    Shape.DAY_OF_MONTH: _day_of_month,
    Shape.PART_OF_MONTH: _part_of_month,
    Shape.NOT_A_DAY: lambda _match, _calendar: (None, Form.NEAR),
    Shape.WEEKDAY: _weekday,
    Shape.NEAR: _near,
}
