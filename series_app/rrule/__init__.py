"""Recurrence rules: RFC 5545 RRULE text at day level or coarser, counted from a start date.

The rest of Forenoon knows rules only through the names below. Nothing here reads the clock or
imports Django.
"""

from series_app.rrule.builder import WORKING_DAYS, Repeat
from series_app.rrule.description import describe
from series_app.rrule.expansion import (
    count_dates,
    dates,
    final_date,
    first_date,
    latest_date,
    next_after,
    next_after_completion,
    period_of,
    start_for,
)
from series_app.rrule.parsing import MAX_TEXT_LENGTH, parse, validate
from series_app.rrule.rule import FIRST_DAY, LAST_DAY, MAX_NUMBER, Frequency, Rule, RuleError

__all__ = [
    "FIRST_DAY",
    "LAST_DAY",
    "MAX_NUMBER",
    "MAX_TEXT_LENGTH",
    "WORKING_DAYS",
    "Frequency",
    "Repeat",
    "Rule",
    "RuleError",
    "count_dates",
    "dates",
    "describe",
    "final_date",
    "first_date",
    "latest_date",
    "next_after",
    "next_after_completion",
    "parse",
    "period_of",
    "start_for",
    "validate",
]
