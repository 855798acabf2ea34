"""Recurrence rules: RFC 5545 RRULE text at day level or coarser, counted from a start date.

Nothing here reads the clock or imports Django. `series_app.rule_words` puts rules into words.
"""

from series_app.rrule.expansion import (
    count_dates,
    dates,
    final_date,
    first_date,
    in_season,
    latest_date,
    next_after,
    next_after_completion,
    period_of,
    start_for,
)
from series_app.rrule.parsing import MAX_TEXT_LENGTH, parse, validate
from series_app.rrule.repeat import WORKING_DAYS, Repeat
from series_app.rrule.rule import MAX_NUMBER, Frequency, Refusal, Rule, RuleError
from series_app.rrule.shifting import shifted

__all__ = [
    "MAX_NUMBER",
    "MAX_TEXT_LENGTH",
    "WORKING_DAYS",
    "Frequency",
    "Refusal",
    "Repeat",
    "Rule",
    "RuleError",
    "count_dates",
    "dates",
    "final_date",
    "first_date",
    "in_season",
    "latest_date",
    "next_after",
    "next_after_completion",
    "parse",
    "period_of",
    "shifted",
    "start_for",
    "validate",
]
