"""The shapes in which days are written, built from the word tables. They match folded text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property, lru_cache
from itertools import groupby
from operator import itemgetter

from assistant_site.core.text import date_words
from mail_app.judge.tokens import tokens
from mail_app.judge.vocabulary import date_phrases

# These stand among a sentence's words for digits that may be a date: 3/4, 3rd and 17MAR.
_PARTED, _ORDINAL, _JOINED = "#parted", "#ordinal", "#joined"
_DATE_DIGITS = re.compile(
    r"[0-9](?:(?P<parted>[./-][0-9])|(?P<ordinal>st|nd|rd|th|-го|\.(?!\w))"
    r"|(?P<joined>[/-]?(?:ja|fe|ma|ap|ju|au|se|o[ck]|no|de)[a-z]))"
)
# Chinese has no spaces, so its characters do not count as the inside of a word.
_BEFORE, _AFTER = r"(?<![a-zа-я\d])", r"(?![a-zа-я\d])"
_UNITS = ("hours", "days", "working_days", "weeks", "fortnights", "months")
_FIXED = (
    *("end_of_month", "end_of_next_month", "start_of_next_month"),
    *("end_of_week", "end_of_next_week", "week_from_now", "weekend", "end_of_year"),
    *("today", "next_working_day"),
)


def _merged(*fields: str) -> dict[str, int]:
    languages = date_words.LANGUAGES.values()
    return {k: v for words in languages for f in fields for k, v in getattr(words, f).items()}


MONTHS = _merged("months", "inflected_months", "short_months")
_WEEKDAYS = _merged("weekdays", "inflected_weekdays")
ANY_WEEKDAYS = _WEEKDAYS | _merged("short_weekdays")
RELATIVE_DAYS = _merged("relative_days")
_SIMPLE_ORDINALS = date_words.numbered(
    "first|первого, second|второго, third|третьего, fourth|четвертого, fifth|пятого,"
    "sixth|шестого, seventh|седьмого, eighth|восьмого, ninth|девятого, tenth|десятого,"
    "eleventh, twelfth, thirteenth, fourteenth, fifteenth|пятнадцатого, sixteenth, seventeenth,"
    "eighteenth, nineteenth, twentieth|двадцатого",
    1,
) | {"thirtieth": 30, "тридцатого": 30}


def _with_compounds(simple: dict[str, int]) -> dict[str, int]:
    """Adds "twenty-five" or "twenty fifth" to "five" or "fifth"."""
    tens = {"twenty": 20, "thirty": 30, "forty": 40, "двадцать": 20, "тридцать": 30}
    return simple | {
        f"{ten}{joiner}{unit}": base + number
        for ten, base in tens.items()
        for unit, number in simple.items()
        for joiner in "- "
        if number < 10 and ten.isascii() == unit.isascii()
    }


ORDINALS = _with_compounds(_SIMPLE_ORDINALS)
NUMBERS = _merged("numbers") | _with_compounds(dict(date_words.ENGLISH.numbers))


class Shape(Enum):
    NAMED = auto()  # 3 March, March 3, 2026-03-03, 3月3日
    NUMERIC = auto()  # 03/04
    PERIOD = auto()  # within 14 days
    NOTICE = auto()  # 7 days before
    DAY_OF_MONTH = auto()  # the 3rd
    PART_OF_MONTH = auto()  # the end of March, mid-March
    NOT_A_DAY = auto()  # Guten Morgen, Flat 2/1
    WEEKDAY = auto()  # next Friday
    NEAR = auto()  # tomorrow, the end of the week


@dataclass
class Pattern:
    shape: Shape
    source: str
    keys: frozenset[str]  # It can match only a sentence that has one of these words.

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.source)


def patterns_for(folded: str, words: list[str]) -> list[Pattern]:
    """The patterns worth running on a sentence, the most exact first. Most sentences need none."""
    if "'s" in folded:  # As in "Thursday's match".
        words = words + [word.removesuffix("'s") for word in words]
    present = _all_keys().intersection(words)
    for digits in _DATE_DIGITS.finditer(folded):
        present |= {f"#{digits.lastgroup}"}
    return _patterns_with(present) if present else []


@lru_cache(maxsize=1024)
def _patterns_with(present: frozenset[str]) -> list[Pattern]:
    return [pattern for pattern in _patterns() if not pattern.keys.isdisjoint(present)]


@cache
def _all_keys() -> frozenset[str]:
    return frozenset(key for pattern in _patterns() for key in pattern.keys)


@cache
def _patterns() -> list[Pattern]:
    return [
        Pattern(shape, source, frozenset(map(_last_word, keys)))
        for shape, keys, source in [*_dates(), *_periods(), *_days()]
    ]


def _last_word(phrase: str) -> str:
    return phrase if phrase.startswith("#") else tokens(phrase)[-1]


_Row = tuple[Shape, Iterable[str], str]


def _dates() -> list[_Row]:
    month, weekday = rf"(?P<month>{_any(MONTHS)})", _leading_weekday()
    weekday_after = rf"(?: ?[(,]? ?(?P<weekday_after>{_any(_WEEKDAYS)})\)?)?"
    suffix = r"(?:st|nd|rd|th|-?го|-?е|\.)?"
    day = rf"(?<![\d:.,/£$€])(?P<day>\d\d?|{_BEFORE}{_any(ORDINALS)}(?= of| [а-я])){suffix}"
    spelled = rf"(?P<day>\d\d?(?![\d:])|{_any(ORDINALS)}{_AFTER}(?! [a-z]{{4}}))"
    last_day = rf"(?: ?(?:-|–|to|and|bis) ?(?P<last>\d\d?){suffix})?"
    year = r"(?:\.?,?[ /-]?(?P<year>(?:19|20)\d\d)(?![\d:]))?"
    han = r"\d\d?|[一二三四五六七八九十]{1,3}"
    iso = r"(?<![a-z\d-])(?P<year>20\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)"
    chinese = rf"(?:(?P<year>20\d\d) ?年 ?)?(?P<month>{han}) ?月 ?(?P<day>{han}) ?[日号號]?"
    day_first = rf"{day}{last_day}(?: of |[ /-])?{month}(?![a-zа-я]){year}"
    month_first = rf"{_BEFORE}{month}\.?[ -](?:the )?{spelled}{suffix}"
    month_first += rf"(?:[-–](?P<last>\d\d?)(?![\d:]|[ap]m){suffix})?{year}"
    numbered = rf"{_BEFORE}{_any(_words('numbered'))}[.:]? ?#?\d\d?[/.]\d\d?(?![\d/.]\d)"
    measured = rf"(?<![\d/.])\d\d?[/.]\d\d? ?{_any(_words('measured'))}{_AFTER}"
    numeric = (
        rf"(?<![\d.,/£$€#-]){_BEFORE}(?P<first>\d\d?)(?P<mark>[./-])(?P<second>\d\d?)"
        r"(?:(?P=mark)(?P<year>20\d\d|\d\d))?(?![.,/-]?\d| ?(?:[%€₽]|[ap]m\b|uhr|руб|eur))"
    )
    return [
        (Shape.NAMED, [_PARTED], weekday + iso + weekday_after),
        (Shape.NAMED, ["月"], chinese + weekday_after),
        (Shape.NAMED, [*MONTHS, _JOINED], weekday + day_first + weekday_after),
        (Shape.NAMED, MONTHS, weekday + month_first),
        (Shape.NOT_A_DAY, [_PARTED], f"{numbered}|{measured}"),
        (Shape.NUMERIC, [_PARTED], weekday + numeric + weekday_after),
    ]


def _periods() -> list[_Row]:
    count = rf"(?P<count>\d{{1,3}}|{_any(NUMBERS)}|{_any(_words('one'))})"
    kind = rf"(?:\(\w+\) )?(?:(?P<working>{_any(_words('working'))}) |{_any(_words('calendar'))} )?"
    unit = rf"(?P<unit>{_any(_words(*_UNITS))})"
    within = rf"{_BEFORE}{_any(_words('within'))}:? (?:[—–-] )?(?:{count}[ -])?{kind}{unit}{_AFTER}"
    within += rf"(?: {_any(_words('from_now'))})?"
    from_now = rf"{_BEFORE}{count} {kind}{unit} {_any(_words('from_now'))}"
    long_unit = _any(_words("days", "weeks"))
    notice = rf"{_BEFORE}{count} (?P<unit>{long_unit}) {_any(_words('earlier'))}{_AFTER}"
    net = rf"{_BEFORE}{_any(_words('net'))} (?P<count>\d\d?)(?![.,]?\d)"
    return [
        (Shape.PERIOD, _words(*_UNITS), within),
        (Shape.PERIOD, _words("inside"), rf"{count} ?{unit}{_any(_words('inside'))}"),
        (Shape.PERIOD, _words("kept"), rf"{_any(_words('kept'))}[:为]? ?{count} ?{unit}"),
        (Shape.PERIOD, _words(*_UNITS), from_now),
        (Shape.PERIOD, _words("net"), net),
        (Shape.NOTICE, _words("days", "weeks"), notice),
        (Shape.PERIOD, _words("to_pay"), rf"{_BEFORE}(?:{count} )?{unit} {_any(_words('to_pay'))}"),
    ]


def _days() -> list[_Row]:
    day_of_month = (
        rf"{_leading_weekday()}(?:(?P<next>下[个個]?月)|[本这]个?月)?{_BEFORE}(?P<day>\d\d?)"
        rf"(?:(?:st|nd|rd|th)\b(?! {_any(_words('ranked'))})|(?:-?го)? числа|-го"
        r"|\. (?:des|dieses|eines) monats"
        r"|(?:(?<=(?:den|zum|dem) \d\d)|(?<=(?:den|zum|dem) \d))\.(?!\d)"
        r"|[号號日](?![楼线院门室柜窗床厅馆诊栋桌位]))"
        rf"(?P<next_after> {_any(_words('of_next_month'))})?"
    )
    # With a noun after it, as in "on the first floor", an ordinal is no day.
    spelled_day = rf"(?:(?<=by )|(?<=on )|(?<=before ))the (?P<day>{_any(ORDINALS)})(?=[.,?!]|$)"
    part = rf"(?:(?P<middle>{_any(_words('middle_of'))})|{_any(_words('end_of'))})"
    part_of_month = rf"{_BEFORE}{part}[ -](?P<month>{_any(MONTHS)}){_AFTER}"
    chinese_part = r"(?P<month>\d\d?|[一二三四五六七八九十]{1,2})月(?:(?P<middle>中旬)|[底末])"
    short, next_week = date_words.ENGLISH.short_weekdays, _any(_words("next_week"))
    week_on, week_later = _any(_words("week_on")), _any(_words("week_later"))
    unmistakable = set(short).difference(_words("also_words"))
    # "Sat" and "sun" are days only in the company of a preposition or an hour.
    leads = "|".join(f"(?<={word} )" for word in sorted(_words("before_weekday")))
    hour = r"(?:at )?\d\d?(?:[:.]\d\d|[ap]m)|morning|afternoon|evening|night"
    weekday = (
        rf"{_BEFORE}(?:(?P<week>{next_week}),? (?:on |am |во? )?|(?P<later>{week_on}) )?"
        rf"(?:(?P<which>{_any(_words('next', 'this', 'last'))}) ?)?"
        rf"(?P<weekday>{_any([*_WEEKDAYS, *unmistakable])}"
        rf"|(?:{leads}){_any(short)}|{_any(short)}(?= {hour}))"
        rf"(?:{_any(_words('part_of_day'))})?(?:(?<![a-zа-я])|{_AFTER})(?: morgen)?"
        rf"(?:(?P<week_after>,? (?:of )?{next_week})| (?P<later_after>{week_later}){_AFTER})?"
    )
    joined = [day + part for day in date_words.GERMAN.weekdays for part in _words("part_of_day")]
    near = [*RELATIVE_DAYS, *_words(*_FIXED)]
    near_day = (
        rf"(?:{_BEFORE}|(?![a-zа-я]))(?:(?P<later>{week_on}) )?(?P<name>{_any(near)})"
        r"(?![a-zа-я])(?! (?:on )?#)"
    )
    return [
        (Shape.DAY_OF_MONTH, [_ORDINAL, "monats", "числа", "号", "號", "日"], day_of_month),
        (Shape.DAY_OF_MONTH, _SIMPLE_ORDINALS, spelled_day),
        (Shape.PART_OF_MONTH, MONTHS, part_of_month),
        (Shape.PART_OF_MONTH, ["月"], chinese_part),
        (Shape.NOT_A_DAY, _words("not_a_day"), _any(_words("not_a_day"))),
        (Shape.WEEKDAY, [*_WEEKDAYS, *short, *joined], weekday),
        (Shape.NEAR, near, near_day),
    ]


def _leading_weekday() -> str:
    """The "Fri," of "Fri, 13/03", which belongs to the date and can settle its order."""
    return rf"(?:{_BEFORE}(?P<weekday>{_any(ANY_WEEKDAYS)})\.?,? (?:the |den |der )?)?"


def _any(words: Iterable[str]) -> str:
    """A pattern for the longest of these that fits, which looks at each first letter only once."""
    ordered = sorted(words, key=lambda word: (word[0], -len(word), word))
    branches = (
        re.escape(first) + "(?:" + "|".join(re.escape(word[1:]) for word in group) + ")"
        for first, group in groupby(ordered, itemgetter(0))
    )
    return "(?:" + "|".join(branches) + ")"


def _words(*roles: str) -> list[str]:
    return [phrase for role in roles for phrase in date_phrases(role)]
