"""The shapes in which days are written, built from the word tables. They match folded text."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from assistant_site.core.text import date_words
from mail_app.judge.phrases import tokens
from mail_app.judge.vocabulary import date_phrases

# Stands among a sentence's words for digits that may be a date, such as 3/4 or 3rd.
DIGITS = "#"
_DATE_DIGITS = re.compile(r"\d(?:[./-]\d|st|nd|rd|th|-го|-?[a-z]{3}-?\d)")
# Chinese has no spaces, so its characters do not count as the inside of a word.
_BEFORE, _AFTER = r"(?<![a-zа-я\d])", r"(?![a-zа-я\d])"
_UNITS = ("hours", "days", "working_days", "weeks", "fortnights", "months")
_FIXED = ("end_of_month", "end_of_week", "end_of_next_week", "weekend", "today")


def _merged(*fields: str) -> dict[str, int]:
    languages = date_words.LANGUAGES.values()
    return {k: v for words in languages for f in fields for k, v in getattr(words, f).items()}


MONTHS = _merged("months", "inflected_months", "short_months")
_WEEKDAYS = _merged("weekdays", "inflected_weekdays")
ANY_WEEKDAYS = _WEEKDAYS | _merged("short_weekdays")
RELATIVE_DAYS = _merged("relative_days")
NUMBERS = _merged("numbers")
ORDINALS = date_words.numbered(
    "first|первого, second|второго, third|третьего, fourth, fifth|пятого, sixth, seventh, eighth,"
    "ninth, tenth|десятого, eleventh, twelfth, thirteenth, fourteenth, fifteenth|пятнадцатого,"
    "sixteenth, seventeenth, eighteenth, nineteenth, twentieth|двадцатого",
    1,
)


class Shape(Enum):
    NAMED = auto()  # 3 March, March 3, 2026-03-03, 3月3日
    NUMERIC = auto()  # 03/04
    PERIOD = auto()  # within 14 days
    DAY_OF_MONTH = auto()  # the 3rd
    MONTH_END = auto()  # the end of March
    NOT_A_DAY = auto()  # Guten Morgen
    WEEKDAY = auto()  # next Friday
    NEAR = auto()  # tomorrow, the end of the week


class Pattern(NamedTuple):
    shape: Shape
    regex: re.Pattern[str]
    keys: frozenset[str]  # It can match only a sentence that has one of these words.


def patterns_for(folded: str, words: list[str]) -> list[Pattern]:
    """The patterns worth running on a sentence, the most exact first. Most sentences need none."""
    present = {*words, DIGITS} if _DATE_DIGITS.search(folded) else set(words)
    if "'s" in folded:  # As in "Thursday's match".
        present |= {word.removesuffix("'s") for word in words}
    if present.isdisjoint(_all_keys()):
        return []
    return [pattern for pattern in _patterns() if not pattern.keys.isdisjoint(present)]


@cache
def _all_keys() -> frozenset[str]:
    return frozenset(key for pattern in _patterns() for key in pattern.keys)


@cache
def _patterns() -> list[Pattern]:
    return [
        Pattern(shape, re.compile(source), frozenset((tokens(key) or [key])[-1] for key in keys))
        for shape, keys, source in [*_dates(), *_periods(), *_days()]
    ]


_Row = tuple[Shape, Iterable[str], str]


def _dates() -> list[_Row]:
    month, weekday = rf"(?P<month>{_any(MONTHS)})", _leading_weekday()
    weekday_after = rf"(?: ?[(,]? ?(?P<weekday_after>{_any(_WEEKDAYS)})\)?)?"
    suffix = r"(?:st|nd|rd|th|-?го|-?е|\.)?"
    day = rf"(?<![\d:.,/£$€])(?P<day>\d\d?|{_BEFORE}{_any(ORDINALS)}(?= of| [а-я])){suffix}"
    last_day = rf"(?: ?(?:-|–|to|and|bis) ?\d\d?{suffix})?"
    year = r"(?:\.?,?[ -]?(?P<year>(?:19|20)\d\d)(?![\d:]))?"
    han = r"\d\d?|[一二三四五六七八九十]{1,3}"
    iso = r"(?<![a-z\d-])(?P<year>20\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)"
    chinese = rf"(?:(?P<year>20\d\d) ?年 ?)?(?P<month>{han}) ?月 ?(?P<day>{han}) ?[日号號]?"
    day_first = rf"{day}{last_day}(?: of |[ -])?{month}(?![a-zа-я]){year}"
    month_first = rf"{_BEFORE}{month}\.? (?:the )?(?P<day>\d\d?)(?![\d:]){suffix}{year}"
    numeric = (
        rf"(?<![\d.,/£$€#-]){_BEFORE}(?P<first>\d\d?)(?P<mark>[./-])(?P<second>\d\d?)"
        r"(?:(?P=mark)(?P<year>20\d\d|\d\d))?(?![.,/-]?\d| ?(?:[%€₽]|[ap]m\b|uhr|руб|eur))"
    )
    return [
        (Shape.NAMED, [DIGITS], weekday + iso + weekday_after),
        (Shape.NAMED, ["月"], chinese + weekday_after),
        (Shape.NAMED, [*MONTHS, DIGITS], weekday + day_first + weekday_after),
        (Shape.NAMED, MONTHS, weekday + month_first),
        (Shape.NUMERIC, [DIGITS], weekday + numeric + weekday_after),
    ]


def _periods() -> list[_Row]:
    count = rf"(?P<count>\d{{1,3}}|{_any(NUMBERS)}|{_any(_words('one'))})"
    kind = rf"(?:\(\w+\) )?(?:(?P<working>{_any(_words('working'))}) |{_any(_words('calendar'))} )?"
    unit = rf"(?P<unit>{_any(_words(*_UNITS))})"
    within = rf"{_BEFORE}{_any(_words('within'))}:? (?:{count}[ -])?{kind}{unit}{_AFTER}"
    within += rf"(?: {_any(_words('from_now'))})?"
    from_now = rf"{_BEFORE}{count} {kind}{unit} {_any(_words('from_now'))}"
    net = rf"{_BEFORE}{_any(_words('net'))} (?P<count>\d\d?)(?![.,]?\d)"
    return [
        (Shape.PERIOD, _words(*_UNITS), within),
        (Shape.PERIOD, _words("inside"), rf"{count} ?{unit}{_any(_words('inside'))}"),
        (Shape.PERIOD, _words(*_UNITS), from_now),
        (Shape.PERIOD, _words("net"), net),
        (Shape.PERIOD, _words("to_pay"), rf"{_BEFORE}(?:{count} )?{unit} {_any(_words('to_pay'))}"),
    ]


def _days() -> list[_Row]:
    day_of_month = (
        rf"{_leading_weekday()}(?:(?P<next>下[个個]?月)|[本这]个?月)?{_BEFORE}(?P<day>\d\d?)"
        rf"(?:(?:st|nd|rd|th)\b(?! {_any(_words('ranked'))})|(?:-?го)? числа|-го"
        r"|\. (?:des|dieses|eines) monats"
        r"|[号號日](?![楼线院门室]))(?P<next_after> of next month)?"
    )
    month_end = rf"{_BEFORE}{_any(_words('end_of'))} (?P<month>{_any(MONTHS)}){_AFTER}"
    short, next_week = date_words.ENGLISH.short_weekdays, _any(_words("next_week"))
    week_on = _any(_words("week_on"))
    weekday = (
        rf"{_BEFORE}(?:(?P<week>{next_week}),? (?:on |am |во? )?|(?P<later>{week_on}) )?"
        rf"(?:(?P<which>{_any(_words('next', 'this', 'last'))}) ?)?"
        rf"(?P<weekday>{_any(_WEEKDAYS)}|(?:(?<=by )|(?<=on )|(?<=this )|(?<=next )){_any(short)})"
        rf"(?:(?<![a-zа-я])|{_AFTER})(?: morgen)?(?P<week_after>,? (?:of )?{next_week})?"
    )
    near = [*RELATIVE_DAYS, *_words(*_FIXED)]
    return [
        (Shape.DAY_OF_MONTH, [DIGITS, "monats", "числа", "号", "號", "日"], day_of_month),
        (Shape.MONTH_END, MONTHS, month_end),
        (Shape.NOT_A_DAY, _words("not_a_day"), _any(_words("not_a_day"))),
        (Shape.WEEKDAY, [*_WEEKDAYS, *short], weekday),
        (Shape.NEAR, near, rf"(?:{_BEFORE}|(?![a-zа-я])){_any(near)}(?![a-zа-я])(?! (?:on )?#)"),
    ]


def _leading_weekday() -> str:
    """The "Fri," of "Fri, 13/03", which belongs to the date and can settle its order."""
    return rf"(?:{_BEFORE}(?P<weekday>{_any(ANY_WEEKDAYS)})\.?,? (?:the |den |der )?)?"


def _any(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda w: (-len(w), w)))) + ")"


def _words(*roles: str) -> list[str]:
    return [phrase for role in roles for phrase in date_phrases(role)]
