"""Find the days that a sentence names. Which of them is a due date is for `due.py` to say."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from assistant_site.core.text import date_words
from assistant_site.core.text.date_words import end_of_month, real_date, weekday_of_week
from mail_app.judge.vocabulary import date_phrases

# A date with no year that fell this recently is that day, not next year's.
_RECENT_PAST = timedelta(days=100)
_FRIDAY, _SATURDAY = 4, 5


class Form(Enum):
    FULL = auto()  # With its year, so true even where the mail has no date.
    DATE = auto()
    BARE = auto()  # "3/4" or "the 3rd", which may be no date at all.
    NEAR = auto()  # "Friday", "tomorrow".
    PERIOD = auto()  # "Within 14 days".


class Mention(NamedTuple):
    day: date
    form: Form
    start: int
    end: int


@dataclass(frozen=True)
class Calendar:
    """What a mail's dates are counted from, and how it orders 03/04."""

    sent_at: datetime
    date_order: str

    @property
    def today(self) -> date:
        return self.sent_at.date()


_Found = tuple[date | None, Form]
_Reader = Callable[[re.Match[str], Calendar], _Found]


def _merged(*fields: str) -> dict[str, int]:
    languages = date_words.LANGUAGES.values()
    return {k: v for words in languages for f in fields for k, v in getattr(words, f).items()}


_MONTHS = _merged("months", "inflected_months", "short_months")
_WEEKDAYS = _merged("weekdays", "inflected_weekdays")
_ANY_WEEKDAYS = _WEEKDAYS | _merged("short_weekdays")
_RELATIVE_DAYS = _merged("relative_days")
_NUMBERS = _merged("numbers")
_SLASHED = re.compile(r"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-](?:20)?\d\d(?![\d/-])")
# Chinese has no spaces, so its characters do not count as the inside of a word.
_BEFORE, _AFTER = r"(?<![a-zа-я\d])", r"(?![a-zа-я\d])"


def mentions(folded: str, calendar: Calendar) -> list[Mention]:
    """The days named in a folded sentence, from left to right."""
    found = []
    for pattern, read in _patterns():
        for match in pattern.finditer(folded):
            day, form = read(match, calendar)
            if day:
                found.append(Mention(day, form, *match.span()))
            # What one pattern took, a vaguer one may not: the "Friday" of "Friday 13 March".
            folded = folded[: match.start()] + "#" * len(match[0]) + folded[match.end() :]
    return sorted(found, key=lambda mention: mention.start)


def date_order_shown(text: str) -> str | None:
    """The order that a date such as 25/03/2026 gives away, if the text has one."""
    for first, second in _SLASHED.findall(text):
        if (int(first) > 12) != (int(second) > 12):
            return "dmy" if int(first) > 12 else "mdy"
    return None


def _any(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda w: (-len(w), w)))) + ")"


def _role(*roles: str) -> str:
    return _any(phrase for role in roles for phrase in date_phrases(role))


@cache
def _patterns() -> list[tuple[re.Pattern[str], _Reader]]:
    """Most exact first."""
    weekday = rf"(?:{_BEFORE}(?P<weekday>{_any(_ANY_WEEKDAYS)})\.?,? (?:the |den |der )?)?"
    weekday_after = rf"(?: ?[(,] ?(?P<weekday_after>{_any(_WEEKDAYS)})\)?| ?{_any(_WEEKDAYS)})?"
    month, suffix = rf"(?P<month>{_any(_MONTHS)})", r"(?:st|nd|rd|th|-?го|-?е|\.)?"
    day = r"(?<![\d:.,/£$€])(?P<day>\d\d?)"
    year = r"(?:\.?,?[ -]?(?P<year>(?:19|20)\d\d)(?![\d:]))?"
    han = "[一二三四五六七八九十]{1,3}"
    count = rf"(?P<count>\d{{1,3}}|{_any(_NUMBERS)}|{_role('one')})"
    unit = rf"(?P<unit>{_role('hours', 'days', 'working_days', 'weeks', 'fortnights', 'months')})"
    kind = rf"(?:(?P<working>{_role('working')}) |{_role('calendar')} )?"
    which, next_week = rf"(?P<which>{_role('next', 'this', 'last')})", _role("next_week")
    fixed = _role("end_of_month", "end_of_week", "end_of_next_week", "weekend", "today")
    short = _any(date_words.ENGLISH.short_weekdays)
    sources: list[tuple[str, _Reader]] = [
        (
            rf"{weekday}(?<![\w-])(?P<year>20\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
            _named,
        ),
        (
            rf"(?:(?P<year>20\d\d) ?年 ?)?(?P<month>\d\d?|{han}) ?月 ?"
            rf"(?P<day>\d\d?|{han}) ?[日号號]?" + weekday_after,
            _named,
        ),
        (
            rf"{weekday}{day}{suffix}(?: ?(?:-|–|to|and|по|bis) ?\d\d?{suffix})?"
            rf"(?: of |[ -])?{month}(?![a-zа-я]){year}{weekday_after}",
            _named,
        ),
        (rf"{weekday}{_BEFORE}{month}\.? (?:the )?(?P<day>\d\d?)(?![\d:]){suffix}{year}", _named),
        (
            rf"{weekday}(?<![\d.,/£$€#-]){_BEFORE}(?P<first>\d\d?)(?P<mark>[./-])(?P<second>\d\d?)"
            rf"(?:(?P=mark)(?P<year>20\d\d|\d\d))?(?![.,/-]?\d| ?(?:[%€₽]|[ap]m|uhr|руб|eur))"
            + weekday_after,
            _numeric,
        ),
        (
            rf"{_BEFORE}(?:{_role('within')}):? (?:{count}[ -])?(?:\(\w+\) )?{kind}{unit}{_AFTER}",
            _period,
        ),
        (rf"{count} ?{unit}{_role('inside')}", _period),
        (rf"{_BEFORE}{_role('net')} ?(?P<count>\d\d?)(?![.,]?\d)", _period),
        (
            rf"{weekday}(?:(?P<next>下个?月|下個月)|[本这]个?月)?{_BEFORE}(?P<day>\d\d?)"
            r"(?:(?:st|nd|rd|th)(?! (?:floor|birthday|anniversary|grade|street|st|ave|time))\b"
            r"|(?:-?го)? числа|-го|[号號日](?![楼线院门室]))(?P<next_after> of next month)?",
            _day_of_month,
        ),
        (rf"(?:{_BEFORE}{_role('end_of')} |(?=\S+月底)){month}底?{_AFTER}", _month_end),
        (rf"{_BEFORE}{_role('not_a_day')}{_AFTER}", lambda _match, _calendar: (None, Form.NEAR)),
        (
            rf"{_BEFORE}(?:(?P<week>{next_week}),? (?:on |am |во? )?)?(?:{which} ?)?"
            rf"(?P<weekday>{_any(_WEEKDAYS)}|(?:(?<=by )|(?<=on )|(?<=this )|(?<=next )){short})"
            rf"(?:(?<![a-zа-я])|{_AFTER})(?: morgen)?(?P<week_after>,? (?:of )?{next_week})?",
            _weekday,
        ),
        (rf"(?:{_BEFORE}|(?![a-zа-я]))(?:{_any(_RELATIVE_DAYS)}|{fixed})(?![a-zа-я])", _near),
    ]
    return [(re.compile(source), read) for source, read in sources]


def _number(word: str) -> int:
    if word.isdecimal():
        return int(word)
    tens, ten, units = word.partition("十")
    if ten:
        return 10 * _NUMBERS.get(tens, 1) + _NUMBERS.get(units, 0)
    return _MONTHS.get(word) or _NUMBERS.get(word, 1)


def _dated(year: str | None, month: int, day: int, today: date) -> date | None:
    if year:
        return real_date(int(year) + (2000 if len(year) == 2 else 0), month, day)
    return date_words.next_date(month, day, today - _RECENT_PAST)


def _named(match: re.Match[str], calendar: Calendar) -> _Found:
    day = _dated(match["year"], _number(match["month"]), _number(match["day"]), calendar.today)
    return day, Form.FULL if match["year"] else Form.DATE


def _numeric(match: re.Match[str], calendar: Calendar) -> _Found:
    first, second, year = int(match["first"]), int(match["second"]), match["year"]
    weekday = _ANY_WEEKDAYS.get(match["weekday"] or match["weekday_after"])
    form = Form.FULL if year else Form.BARE if weekday is None else Form.DATE
    if not year and (match["mark"] == "-" or match[0] == "24/7"):
        return None, form
    orders = [(second, first), (first, second)]
    if match["mark"] == ".":  # Whoever writes dots puts the day first, and 3.30 is a time.
        orders = orders[: 2 if year else 1]
    elif calendar.date_order != "dmy":
        orders.reverse()
    days = [day for order in orders if (day := _dated(year, *order, calendar.today))]
    return next((day for day in days if day.weekday() == weekday), next(iter(days), None)), form


def _period(match: re.Match[str], calendar: Calendar) -> _Found:
    parts = match.groupdict()
    unit, today = parts.get("unit", "days"), calendar.today
    # Only Russian leaves the number out: "в течение недели".
    if not parts["count"] and (unit.isascii() or unit in date_phrases("days")):
        return None, Form.PERIOD
    count = _number(parts["count"] or "1")
    if parts.get("working") or unit in date_phrases("working_days"):
        return list(_working_days(today, count))[-1], Form.PERIOD
    if unit in date_phrases("hours"):
        return (calendar.sent_at + timedelta(hours=count)).date(), Form.PERIOD
    if unit in date_phrases("months"):
        years, month = divmod(today.month - 1 + count, 12)
        last = end_of_month(date(today.year + years, month + 1, 1))
        return last.replace(day=min(today.day, last.day)), Form.PERIOD
    length = 7 if unit in date_phrases("weeks") else 14 if unit in date_phrases("fortnights") else 1
    return today + timedelta(days=count * length), Form.PERIOD


def _working_days(day: date, count: int) -> Iterator[date]:
    yield day
    for _ in range(count):
        day += timedelta(days=7 - day.weekday() if day.weekday() >= _FRIDAY else 1)
        yield day


def _day_of_month(match: re.Match[str], calendar: Calendar) -> _Found:
    is_next = match["next"] or match["next_after"]
    start = end_of_month(calendar.today) + timedelta(days=1) if is_next else calendar.today
    day = date_words.next_day_of_month(int(match["day"]), start)
    if match["weekday"] and day and day.weekday() == _ANY_WEEKDAYS[match["weekday"]]:
        return day, Form.DATE
    return day, Form.BARE


def _month_end(match: re.Match[str], calendar: Calendar) -> _Found:
    first = _dated(None, _MONTHS[match["month"]], 1, calendar.today)
    return first and end_of_month(first), Form.DATE


def _weekday(match: re.Match[str], calendar: Calendar) -> _Found:
    weekday, which, today = _ANY_WEEKDAYS[match["weekday"]], match["which"], calendar.today
    if which in date_phrases("last"):
        return None, Form.NEAR
    if match["week"] or match["week_after"] or which in date_phrases("next"):
        return weekday_of_week(weekday, today, weeks_ahead=1), Form.NEAR
    if which and weekday == today.weekday():
        return today, Form.NEAR
    return date_words.next_weekday(weekday, today), Form.NEAR


def _near(match: re.Match[str], calendar: Calendar) -> _Found:
    today = calendar.today
    days = {
        "end_of_month": end_of_month(today),
        "end_of_week": max(today, weekday_of_week(_FRIDAY, today)),
        "end_of_next_week": weekday_of_week(_FRIDAY, today, weeks_ahead=1),
        "weekend": max(today, weekday_of_week(_SATURDAY, today)),
    }
    named = (day for role, day in days.items() if match[0] in date_phrases(role))
    return next(named, today + timedelta(days=_RELATIVE_DAYS.get(match[0], 0))), Form.NEAR
