"""A recurrence rule as a value, and the reasons for which one is refused."""

from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum, auto
from typing import NamedTuple

MAX_NUMBER = 1000  # For COUNT and INTERVAL.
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
    """The parts of an RRULE, with the start date that gives it meaning.

    `season` is the series' own: the months, from first to last, outside which it has no date.
    """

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
    season: tuple[int, ...] = ()

    @property
    def names_days(self) -> bool:
        """True if the rule says more than "every so many days, weeks, months or years"."""
        return bool(self.months or self.month_days or self.year_days or self.weekdays)

    @property
    def numbers_weekdays_by_month(self) -> bool:
        """True if "second Tuesday" means of the month, and False if it means of the year."""
        return self.frequency is Frequency.MONTHLY or bool(self.months)

    def endless(self) -> "Rule":
        return replace(self, count=None, until=None)

    def explicit(self) -> "Rule":
        """Return the same rule, with whatever it leaves unsaid taken from the start date."""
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


class Refusal(StrEnum):
    """Why a rule cannot be used. `series_app.rule_words` has a sentence for each."""

    TOO_LONG = auto()
    MISSING = auto()
    UNKNOWN = auto()
    REPEATED = auto()
    UNSUPPORTED = auto()
    FINER_THAN_A_DAY = auto()
    NOT_ONE_OF = auto()
    NOT_A_NUMBER = auto()
    NOT_A_POSITION = auto()
    NOT_A_DATE = auto()
    CONFLICT = auto()
    START_OUT_OF_RANGE = auto()
    ENDS_TOO_SOON = auto()
    NO_DATE = auto()


class RuleError(ValueError):
    """A refused rule. `part` is the RRULE part at fault, or DTSTART for the start date."""

    def __init__(self, refusal: Refusal, part: str, **details: object) -> None:
        super().__init__(refusal, part)
        self.refusal = refusal
        self.part = part
        self.details = details
