"""A rule as a value, and the bounds that keep every question about one cheap.

Why a rule is refused, in each language, always with the part at fault named.
"""

from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from typing import NamedTuple

FIRST_DAY = date(1900, 1, 1)
LAST_DAY = date(2200, 12, 31)
MAX_NUMBER = 1000  # For COUNT and INTERVAL.
REMEMBERED = 2048  # Answers kept by each cache: Today asks the same of every rule at each visit.
WEEKDAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")


class Frequency(StrEnum):
    DAILY = "DAILY"
    WEEKLY = "WEEKLY"
    MONTHLY = "MONTHLY"
    YEARLY = "YEARLY"


class Weekday(NamedTuple):
    day: int  # Monday is 0.
    nth: int = 0  # 2 is the second of the month or year, -1 the last, 0 each of them.


@dataclass(frozen=True)
class Rule:
    """The parts of an RRULE, with the start date that gives it meaning."""

    start: date
    frequency: Frequency
    interval: int = 1
    count: int | None = None
    until: date | None = None
    months: tuple[int, ...] = ()
    month_days: tuple[int, ...] = ()
    year_days: tuple[int, ...] = ()
    weekdays: tuple[Weekday, ...] = ()
    positions: tuple[int, ...] = ()
    week_start: int = 0

    @property
    def names_days(self) -> bool:
        """Whether the rule says more than "every so many days, weeks, months or years"."""
        return bool(self.months or self.month_days or self.year_days or self.weekdays)

    @property
    def numbers_weekdays_by_month(self) -> bool:
        """Whether "second Tuesday" means of the month. Otherwise it means of the year."""
        return self.frequency is Frequency.MONTHLY or bool(self.months)

    def endless(self) -> "Rule":
        return replace(self, count=None, until=None)

    def explicit(self) -> "Rule":
        """The same rule, with whatever it leaves unsaid taken from the start date."""
        if self.frequency is Frequency.DAILY or self.weekdays or self.year_days:
            return self
        if self.frequency is Frequency.WEEKLY:
            return replace(self, weekdays=(Weekday(self.start.weekday()),))
        month_days = self.month_days or (self.start.day,)
        if self.frequency is Frequency.MONTHLY:
            return replace(self, month_days=month_days)
        # Libraries disagree on YEARLY with a month day and no month. Nobody who writes "yearly"
        # expects twelve dates a year, so the month is the start's.
        return replace(self, month_days=month_days, months=self.months or (self.start.month,))


_MESSAGES = {
    "too_long": {
        "en": "The RRULE is longer than {limit} characters.",
        "ru": "Правило RRULE длиннее {limit} символов.",
    },
    "missing": {
        "en": "The rule needs {part}, as in FREQ=WEEKLY;BYDAY=MO.",
        "ru": "В правиле нужна часть {part}, например FREQ=WEEKLY;BYDAY=MO.",
    },
    "unknown": {
        "en": "“{part}” is not a part of a rule. A rule reads like FREQ=WEEKLY;BYDAY=MO.",
        "ru": "«{part}» не является частью правила. Пример правила: FREQ=WEEKLY;BYDAY=MO.",
    },
    "repeated": {
        "en": "{part} is given twice.",
        "ru": "Часть {part} указана дважды.",
    },
    "unsupported": {
        "en": "{part} is not supported.",
        "ru": "Часть {part} не поддерживается.",
    },
    "finer_than_a_day": {
        "en": "{part}={value} is finer than a day. A series repeats daily at most.",
        "ru": "{part}={value} задаёт время внутри дня. Серия повторяется не чаще раза в день.",
    },
    "not_one_of": {
        "en": "{part} cannot be “{value}”. Use one of {allowed}.",
        "ru": "{part} не может быть «{value}». Допустимо: {allowed}.",
    },
    "not_a_number": {
        "en": "{part} cannot be “{value}”. Use a whole number from 1 to {limit}.",
        "ru": "{part} не может быть «{value}». Нужно целое число от 1 до {limit}.",
    },
    "not_a_position": {
        "en": "{part} cannot be “{value}”. Count from 1 to {limit}, or back from -1 to -{limit}.",
        "ru": "{part} не может быть «{value}». Допустимо от 1 до {limit} или от -1 до -{limit}.",
    },
    "not_a_date": {
        "en": "{part} cannot be “{value}”. Write a real date, such as 20271231.",
        "ru": "{part} не может быть «{value}». Укажите существующую дату, например 20271231.",
    },
    "conflict": {
        "en": "{part} cannot be used with {other}.",
        "ru": "{part} нельзя использовать вместе с {other}.",
    },
    "start_out_of_range": {
        "en": "The start date must lie in the years {first} to {last}.",
        "ru": "Год начала должен быть от {first} до {last}.",
    },
    "ends_too_soon": {
        "en": "The end date ({part}) comes before the rule's first date.",
        "ru": "Дата окончания ({part}) наступает раньше первой даты правила.",
    },
    "no_date": {
        "en": "This rule never gives a date: no day on or after the start fits {part}.",
        "ru": "Правило не даёт ни одной даты: под {part} не подходит ни один день с даты начала.",
    },
}
_MAX_QUOTED = 40


class RuleError(ValueError):
    """A refused rule. `part` is the RRULE part at fault, or DTSTART for the start date."""

    def __init__(self, code: str, part: str, **details: object) -> None:
        self.code = code
        self.part = part
        self._details = {name: _quotable(value) for name, value in details.items()}
        super().__init__(self.message("en"))

    def message(self, language: str) -> str:
        wordings = _MESSAGES[self.code]
        wording = wordings.get(language, wordings["en"])
        return wording.format(part=_quotable(self.part), **self._details)


def _quotable(value: object) -> str:
    """A piece of the input, made short and safe to print in a terminal."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(value))
    return text if len(text) <= _MAX_QUOTED else f"{text[:_MAX_QUOTED]}…"
