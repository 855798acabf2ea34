"""The shapes in which days are written in one language. They match folded text.

Babel gives the names of months and weekdays; `dates.toml` adds the rest.
A text in another language is also searched for English, which forms and footers often keep.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from functools import cache
from importlib.resources import files

from babel import Locale

from assistant_site.core.text.folding import entries, fold_in_place

UNITS = ("hours", "days", "working_days", "weeks", "months_long")
NEAR_DAYS = (
    *("today", "tomorrow", "day_after_tomorrow", "next_working_day", "weekend", "fortnight"),
    *("end_of_week", "end_of_next_week", "in_a_week", "in_a_month", "end_of_month"),
    *("start_of_next_month", "end_of_next_month", "end_of_year", "no_day"),
)
# Chinese has no spaces, so its characters do not count as the inside of a word.
_START, _END = r"(?<![a-zа-я\d])", r"(?![a-zа-я\d])"
_WORD_START = rf"(?:{_START}|(?![a-zа-я\d]))"
_HAN_NUMBER = r"\d\d?|[一二三四五六七八九十]{1,3}"
_PARTS_OF_DAY = "(?:vormittag|nachmittag|mittag|abend|morgen|fruh|ochtend|middag|avond)?"
_TELLING_WORDS = 400


class Shape(Enum):
    NAMED = auto()  # 3 March, March 3, 2026-03-03, 3月3日
    NUMERIC = auto()  # 03/04
    PERIOD = auto()  # 14 days
    DAY_OF_MONTH = auto()  # the 3rd
    PART_OF_MONTH = auto()  # the end of March, mid-March
    WEEKDAY = auto()  # next Friday
    NEAR = auto()  # tomorrow, the end of the week


def language_of(words: list[str]) -> str:
    """Return the code of the language in which most of these folded words are written."""
    votes, common = Counter({"en": 0}), _common_words()
    for word in words[:_TELLING_WORDS]:
        if word >= "\u3400":
            votes["zh"] += 1
        elif "а" <= word[0] <= "я":
            votes["ru"] += 1
        else:
            for language in common.get(word, ()):
                votes[language] += 1
    return votes.most_common(1)[0][0]


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("assistant_site.core.text") / "dates.toml").read_text("utf-8"))


@cache
def _common_words() -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for language, words in _tables().items():
        for word in entries(fold_in_place(words["common"])):
            languages.setdefault(word, []).append(language)
    return languages


class DateWords:
    """The words for dates in one language and in English, and the patterns made of them."""

    def __init__(self, language: str) -> None:
        self._tables = [_tables()[code] for code in dict.fromkeys(["en", language])]
        self.months = self._numbered("months", 1)
        self.weekdays = self._numbered("weekdays", 0)
        self.numbers = self._numbered("numbers", 1)
        self.ordinals = self._numbered("ordinals", 1)
        self.near = {phrase: role for role in NEAR_DAYS for phrase in self.phrases(role)}
        self.units = {phrase: role for role in UNITS for phrase in self.phrases(role)}
        self._short_weekdays: dict[str, int] = {}
        for code in dict.fromkeys(["en", language]):
            self._add_calendar(Locale(code))
        self.any_weekdays = self._short_weekdays | self.weekdays
        rows = [*self._dates(), *self._periods(), *self._days()]
        self.patterns: dict[Shape, list[re.Pattern[str]]] = {}  # The surest shape comes first.
        for shape, source in rows:
            self.patterns.setdefault(shape, []).append(re.compile(source))
        self.clues = {shape: re.compile(source) for shape, source in self._clues().items()}
        names = [*self.months, *self.weekdays, *self.near, *self.units, *self.ordinals]
        # Most sentences have no date, and this finds that out in one pass.
        self.hint = re.compile(rf"\d|月|{_WORD_START}{_any(names)}")

    def phrases(self, *roles: str) -> list[str]:
        listings = (each.get(role, "") for each in self._tables for role in roles)
        return [entry for listing in listings for entry in entries(fold_in_place(listing))]

    def _numbered(self, role: str, first: int) -> dict[str, int]:
        return {
            spelling.strip(): number
            for each in self._tables
            for number, entry in enumerate(fold_in_place(each.get(role, "")).split(","), first)
            for spelling in entry.split("|")
            if spelling.strip()
        }

    def _add_calendar(self, locale: Locale) -> None:
        def keyed(names: Iterable[tuple[int, str]]) -> dict[str, int]:
            return {fold_in_place(name).rstrip("."): number for number, name in names}

        short_weekdays = keyed(locale.days["format"]["abbreviated"].items())
        self.weekdays |= keyed(locale.days["format"]["wide"].items())
        if locale.language == "zh":  # Its months are numbers, and its short weekdays no other word.
            self.weekdays |= short_weekdays
        else:
            self._short_weekdays |= short_weekdays
            for context in ("format", "stand-alone"):
                for width in ("wide", "abbreviated"):
                    self.months |= keyed(locale.months[context][width].items())

    def _clues(self) -> dict[Shape, str]:
        """Return what a text must hold to have each shape. It is far quicker to look for."""
        months, weekdays = _any([*self.months, "月"]), _any(self.weekdays)
        numbered = "|".join(each["day_of_month"].replace("#", r"\d\d?") for each in self._tables)
        return {
            Shape.NAMED: rf"{months}|20\d\d[-/.]",
            Shape.NUMERIC: r"\d[./-]\d",
            Shape.PERIOD: _any([*self.units, "net "]),
            Shape.PART_OF_MONTH: months,
            Shape.DAY_OF_MONTH: rf"{numbered}|{weekdays}|the {_any(self.ordinals)}",
            Shape.WEEKDAY: weekdays,
            Shape.NEAR: _any(self.near),
        }

    def _dates(self) -> list[tuple[Shape, str]]:
        month, weekday = rf"(?P<month>{_any(self.months)})", self._leading_weekday()
        after = rf"(?: ?[(,]? ?(?P<weekday_after>{_any(self.weekdays)}){_END}\)?)?"
        suffix = r"(?:st|nd|rd|th|er|o|°|-?го|-?е|\.)?"
        day = rf"(?<![\d:.,/£$€])(?P<day>\d\d?|{_START}{_any(self.ordinals)}(?= of| [а-я])){suffix}"
        spelled = rf"(?P<day>\d\d?(?![\d:])|{_any(self.ordinals)}{_END}(?! [a-z]{{4}}))"
        last = rf"(?: ?(?:-|–|to|and|bis|al|au|a|по|t/m) ?(?P<last>\d\d?){suffix})?"
        year = r"(?:\.?,?(?: de)?[ /-]?(?P<year>(?:19|20)\d\d)(?![\d:]))?"
        iso = r"(?<![a-z\d-])(?P<year>20\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)"
        chinese = rf"(?:(?P<year>20\d\d) ?年 ?)?(?P<month>{_HAN_NUMBER}) ?月 ?"
        chinese += rf"(?P<day>{_HAN_NUMBER}) ?[日号號]?"
        day_first = rf"{day}{last}(?: {self._any('of')} |[ /-])?{month}(?![a-zа-я]){year}"
        month_first = rf"{_START}{month}\.?[ -](?:the )?{spelled}{suffix}"
        month_first += rf"(?:[-–](?P<last>\d\d?)(?![\d:]|[ap]m){suffix})?{year}"
        numeric = (
            rf"(?<![\d.,/£$€#-]){_START}(?P<first>\d\d?)(?P<mark>[./-])(?P<second>\d\d?)"
            r"(?:(?P=mark)(?P<year>20\d\d|\d\d))?(?![.,/-]?\d| ?(?:[%€₽]|[ap]m\b|uhr|uur|руб|eur))"
        )
        return [
            (Shape.NAMED, weekday + iso + after),
            (Shape.NAMED, chinese + after),
            (Shape.NAMED, weekday + day_first + after),
            (Shape.NAMED, weekday + month_first),
            (Shape.NUMERIC, weekday + numeric + after),
        ]

    def _periods(self) -> list[tuple[Shape, str]]:
        count = rf"(?<![\d.,:]){_WORD_START}(?P<count>\d{{1,3}}|{_any(self.numbers)})"
        # "A week on Thursday" and "a week today" name their own days.
        ending = rf"(?![a-zа-я]|(?<=a week) (?:on |from )?(?:today|{_any(self.weekdays)}))"
        return [
            (Shape.PERIOD, rf"{count}(?: \(\w+\))?[ -]?(?P<unit>{_any(self.units)}){ending}"),
            (Shape.PERIOD, rf"{_START}net (?P<count>\d\d?)(?![.,]?\d)"),
        ]

    def _days(self) -> list[tuple[Shape, str]]:
        next_month = rf"(?P<next_after> {self._any('of_next_month')})?"
        numbered = [
            each["day_of_month"].replace("#", r"(?<![\d.,/])(?P<day>\d\d?)")
            for each in self._tables
        ]
        # With a noun after it, as in "on the first floor", an ordinal is no day.
        numbered.append(rf"(?<=the )(?P<day>{_any(self.ordinals)})(?=[.,?!]|$)")
        part = rf"(?:(?P<middle>{self._any('middle_of')})|{self._any('end_of')})"
        next_week, later = self._any("next_week"), self._any("week_later")
        which = self._any("next", "this", "last")
        weekday = (
            rf"{_WORD_START}(?:(?P<week>{next_week}),? (?:on |am |op |во? )?|(?P<later>{later}) )?"
            rf"(?:(?P<which>{which}) ?)?(?P<weekday>{_any(self.weekdays)})"
            rf"{_PARTS_OF_DAY}(?:(?<![a-zа-я])|{_END})(?: morgen)?"
            rf"(?:(?P<week_after>,? {next_week})| (?P<later_after>{later}){_END}"
            r"| (?P<last_after>pasado|dernier|passad[ao]|scors[ao]))?"
        )
        numbered_weekday = rf"{_START}(?P<weekday>{_any(self.weekdays)}),? (?:the )?(?P<day>\d\d?)"
        numbered_weekday += r"(?![\d:a-z]|[.-]\d| ?(?:[ap]m|uhr|uur|h)\b)"
        return [
            (Shape.PART_OF_MONTH, rf"{_START}{part}[ -](?P<month>{_any(self.months)}){_END}"),
            (Shape.PART_OF_MONTH, rf"(?P<month>{_HAN_NUMBER})月(?:(?P<middle>中旬)|[底末])"),
            *(
                (Shape.DAY_OF_MONTH, self._leading_weekday() + _WORD_START + each + next_month)
                for each in numbered
            ),
            (Shape.DAY_OF_MONTH, numbered_weekday),
            (Shape.WEEKDAY, weekday),
            (Shape.NEAR, rf"{_WORD_START}(?P<name>{_any(self.near)})(?![a-zа-я])"),
        ]

    def _leading_weekday(self) -> str:
        """Match the "Fri," of "Fri, 13/03", which belongs to the date and can settle its order."""
        return rf"(?:{_START}(?P<weekday>{_any(self.any_weekdays)})\.?,? (?:the |den |der |dia )?)?"

    def _any(self, *roles: str) -> str:
        return _any(self.phrases(*roles))


@cache
def date_words(language: str) -> DateWords:
    return DateWords(language)


def _any(words: Iterable[str]) -> str:
    """Return a pattern for the longest of these that fits. It tries each first letter once."""
    endings: dict[str, list[str]] = {}
    for word in sorted(words, key=lambda word: (-len(word), word)):
        endings.setdefault(word[0], []).append(re.escape(word[1:]))
    branches = (f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in endings.items())
    return f"(?:{'|'.join(branches) or '(?!)'})"
