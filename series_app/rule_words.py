"""A recurrence rule in words, and why a rule was refused, in the active language.

A description names every part that changes the rule's dates, in the order in which people say
them. Russian declines its words, so a message's context names the gender or the place it is for.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.utils.dates import MONTHS, MONTHS_ALT
from django.utils.translation import gettext_lazy as _
from django.utils.translation import npgettext, npgettext_lazy, pgettext, pgettext_lazy
from django_stubs_ext import StrOrPromise

from assistant_site.core.text.clipping import one_line
from series_app.rrule import WORKING_DAYS, Frequency, Refusal, Rule, RuleError
from series_app.rrule.repeat import meets_shorter_month, shortened_days
from series_app.rrule.rule import Weekday

_LONGEST_QUOTE = 40
_WORKING_DAYS = tuple(map(Weekday, WORKING_DAYS))

_REFUSALS = {
    Refusal.TOO_LONG: _("The RRULE is longer than %(limit)s characters."),
    Refusal.MISSING: _("The rule needs %(part)s, as in FREQ=WEEKLY;BYDAY=MO."),
    Refusal.UNKNOWN: _(
        "“%(part)s” is not a part of a rule. A rule reads like FREQ=WEEKLY;BYDAY=MO."
    ),
    Refusal.REPEATED: _("%(part)s is given twice."),
    Refusal.UNSUPPORTED: _("%(part)s is not supported."),
    Refusal.FINER_THAN_A_DAY: _(
        "%(part)s=%(value)s is finer than a day. A series repeats daily at most."
    ),
    Refusal.NOT_ONE_OF: _("%(part)s cannot be “%(value)s”. Use one of %(allowed)s."),
    Refusal.NOT_A_NUMBER: _(
        "%(part)s cannot be “%(value)s”. Use a whole number from 1 to %(limit)s."
    ),
    Refusal.NOT_A_POSITION: _(
        "%(part)s cannot be “%(value)s”. Count from 1 to %(limit)s, or back from -1 to -%(limit)s."
    ),
    Refusal.NOT_A_DATE: _("%(part)s cannot be “%(value)s”. Write a real date, such as 20271231."),
    Refusal.CONFLICT: _("%(part)s cannot be used with %(other)s."),
    Refusal.START_OUT_OF_RANGE: _("The start date must lie in the years %(first)s to %(last)s."),
    Refusal.ENDS_TOO_SOON: _("The end date (%(part)s) comes before the rule's first date."),
    Refusal.NO_DATE: _("This rule never gives a date: no day on or after the start fits %(part)s."),
}

_EVERY_ONE = {
    Frequency.DAILY: pgettext_lazy("rule", "every day"),
    Frequency.WEEKLY: pgettext_lazy("rule", "every week"),
    Frequency.MONTHLY: pgettext_lazy("rule", "every month"),
    Frequency.YEARLY: pgettext_lazy("rule", "every year"),
}
_EVERY_FEW = {
    Frequency.DAILY: npgettext_lazy("rule", "every %(n)d day", "every %(n)d days", "n"),
    Frequency.WEEKLY: npgettext_lazy("rule", "every %(n)d week", "every %(n)d weeks", "n"),
    Frequency.MONTHLY: npgettext_lazy("rule", "every %(n)d month", "every %(n)d months", "n"),
    Frequency.YEARLY: npgettext_lazy("rule", "every %(n)d year", "every %(n)d years", "n"),
}
_AFTER_COMPLETION = {
    Frequency.DAILY: npgettext_lazy(
        "rule", "%(n)d day after completion", "%(n)d days after completion", "n"
    ),
    Frequency.WEEKLY: npgettext_lazy(
        "rule", "%(n)d week after completion", "%(n)d weeks after completion", "n"
    ),
    Frequency.MONTHLY: npgettext_lazy(
        "rule", "%(n)d month after completion", "%(n)d months after completion", "n"
    ),
    Frequency.YEARLY: npgettext_lazy(
        "rule", "%(n)d year after completion", "%(n)d years after completion", "n"
    ),
}
_IN_MONTH = {
    1: pgettext_lazy("in a month", "January"),
    2: pgettext_lazy("in a month", "February"),
    3: pgettext_lazy("in a month", "March"),
    4: pgettext_lazy("in a month", "April"),
    5: pgettext_lazy("in a month", "May"),
    6: pgettext_lazy("in a month", "June"),
    7: pgettext_lazy("in a month", "July"),
    8: pgettext_lazy("in a month", "August"),
    9: pgettext_lazy("in a month", "September"),
    10: pgettext_lazy("in a month", "October"),
    11: pgettext_lazy("in a month", "November"),
    12: pgettext_lazy("in a month", "December"),
}
_ON_EACH_WEEKDAY = (
    pgettext_lazy("on each weekday", "Monday"),
    pgettext_lazy("on each weekday", "Tuesday"),
    pgettext_lazy("on each weekday", "Wednesday"),
    pgettext_lazy("on each weekday", "Thursday"),
    pgettext_lazy("on each weekday", "Friday"),
    pgettext_lazy("on each weekday", "Saturday"),
    pgettext_lazy("on each weekday", "Sunday"),
)


@dataclass(frozen=True)
class _Ordinals:
    """The ordinals of one grammatical gender: a few as words, and the rest in figures."""

    words: Mapping[int, StrOrPromise]
    figures: tuple[StrOrPromise, ...]  # In the order of `_in_figures`.


_MASCULINE = _Ordinals(
    words={
        1: pgettext_lazy("masculine", "first"),
        2: pgettext_lazy("masculine", "second"),
        3: pgettext_lazy("masculine", "third"),
        4: pgettext_lazy("masculine", "fourth"),
        5: pgettext_lazy("masculine", "fifth"),
        -1: pgettext_lazy("masculine", "last"),
        -2: pgettext_lazy("masculine", "second to last"),
    },
    figures=(
        pgettext_lazy("masculine", "%(n)dth"),
        pgettext_lazy("masculine", "%(n)dst"),
        pgettext_lazy("masculine", "%(n)dnd"),
        pgettext_lazy("masculine", "%(n)drd"),
    ),
)
_FEMININE = _Ordinals(
    words={
        1: pgettext_lazy("feminine", "first"),
        2: pgettext_lazy("feminine", "second"),
        3: pgettext_lazy("feminine", "third"),
        4: pgettext_lazy("feminine", "fourth"),
        5: pgettext_lazy("feminine", "fifth"),
        -1: pgettext_lazy("feminine", "last"),
        -2: pgettext_lazy("feminine", "second to last"),
    },
    figures=(
        pgettext_lazy("feminine", "%(n)dth"),
        pgettext_lazy("feminine", "%(n)dst"),
        pgettext_lazy("feminine", "%(n)dnd"),
        pgettext_lazy("feminine", "%(n)drd"),
    ),
)
_NEUTER = _Ordinals(
    words={
        1: pgettext_lazy("neuter", "first"),
        2: pgettext_lazy("neuter", "second"),
        3: pgettext_lazy("neuter", "third"),
        4: pgettext_lazy("neuter", "fourth"),
        5: pgettext_lazy("neuter", "fifth"),
        -1: pgettext_lazy("neuter", "last"),
        -2: pgettext_lazy("neuter", "second to last"),
    },
    figures=(
        pgettext_lazy("neuter", "%(n)dth"),
        pgettext_lazy("neuter", "%(n)dst"),
        pgettext_lazy("neuter", "%(n)dnd"),
        pgettext_lazy("neuter", "%(n)drd"),
    ),
)
_MONTH_DAY_FIGURES = (
    pgettext_lazy("day of the month", "%(n)dth"),
    pgettext_lazy("day of the month", "%(n)dst"),
    pgettext_lazy("day of the month", "%(n)dnd"),
    pgettext_lazy("day of the month", "%(n)drd"),
)
_ON_NTH_WEEKDAY = (
    (pgettext_lazy("on the first weekday", "Monday"), _MASCULINE),
    (pgettext_lazy("on the first weekday", "Tuesday"), _MASCULINE),
    (pgettext_lazy("on the first weekday", "Wednesday"), _FEMININE),
    (pgettext_lazy("on the first weekday", "Thursday"), _MASCULINE),
    (pgettext_lazy("on the first weekday", "Friday"), _FEMININE),
    (pgettext_lazy("on the first weekday", "Saturday"), _FEMININE),
    (pgettext_lazy("on the first weekday", "Sunday"), _NEUTER),
)


def describe_rule(rule: Rule, *, from_completion: bool = False) -> str:
    """Return words such as "every 3 months on the last Friday, until 31 December 2027"."""
    if not from_completion:
        clauses = _pattern(rule.explicit())
    elif rule.names_days:
        clauses = _pattern(rule.explicit(), from_completion=True)
        clauses.append(pgettext("rule", "counted from completion"))
    else:
        clauses = [_AFTER_COMPLETION[rule.frequency] % {"n": rule.interval}]
    if len(rule.season) == 1:
        month = MONTHS[rule.season[0]]
        clauses.append(pgettext("rule", "%(month)s only") % {"month": month})
    elif rule.season:
        months = {"first": MONTHS[rule.season[0]], "last": MONTHS[rule.season[-1]]}
        clauses.append(pgettext("rule", "%(first)s to %(last)s") % months)
    if rule.count:
        clauses.append(npgettext("rule", "once", "%(n)d times", rule.count) % {"n": rule.count})
    if rule.until:
        day, month, year = rule.until.day, MONTHS_ALT[rule.until.month], rule.until.year
        words = pgettext("rule", "until %(day)d %(month)s %(year)d")
        clauses.append(words % {"day": day, "month": month, "year": year})
    return ", ".join(clauses)


def describe_error(error: RuleError) -> str:
    """Return a sentence that says why a rule was refused, and names the part at fault."""
    details = {"part": error.part, **error.details}
    quoted = {name: one_line(str(value), _LONGEST_QUOTE) for name, value in details.items()}
    return _REFUSALS[error.refusal] % quoted


def _pattern(rule: Rule, *, from_completion: bool = False) -> list[str]:
    """Return the clauses that say which days the rule gives."""
    shortened = shortened_days(rule)
    if shortened:
        clauses = [_main_clause(rule, _month_days(rule, shortened))]
        if meets_shorter_month(rule, shortened, from_completion=from_completion):
            clauses.append(pgettext("rule", "or the last day of a shorter month"))
        return clauses
    if _is_nth_working_day(rule):
        days = _on_nth_days(rule.positions, pgettext("rule", "%(nths)s weekday"))
        return [_main_clause(rule, days)]

    dates = _month_days(rule, rule.month_days)
    if rule.year_days:
        of_year = _on_nth_days(rule.year_days, pgettext("rule", "%(nths)s day of the year"))
        dates = _listed([dates, of_year])
    weekdays = _weekdays(rule)
    clauses = [_main_clause(rule, dates or weekdays)]
    if dates and weekdays:
        clauses.append(pgettext("rule", "but only %(weekdays)s") % {"weekdays": weekdays})
    if rule.positions:
        words = pgettext("rule", "taking the %(nths)s of those days")
        clauses.append(words % {"nths": _listed(map(_nth, rule.positions))})
    return clauses


def _main_clause(rule: Rule, days: str) -> str:
    """Return words such as "every year on the first Sunday in May", given those for the days."""
    if _is_every_working_day(rule):
        words = [pgettext("rule", "every weekday")]
    elif rule.interval == 1:
        words = [str(_EVERY_ONE[rule.frequency]), days]
    else:
        words = [_EVERY_FEW[rule.frequency] % {"n": rule.interval}, days]
    if rule.months and not _is_date_of_year(rule):
        months = _listed(str(_IN_MONTH[month]) for month in rule.months)
        words.append(pgettext("rule", "in %(months)s") % {"months": months})
    return " ".join(filter(None, words))


def _month_days(rule: Rule, days: tuple[int, ...]) -> str:
    """Return words such as "on 4 March" or "on the 1st and on the last day"."""
    if _is_date_of_year(rule):
        words = pgettext("rule", "on %(days)s %(month)s")
        return words % {"days": _listed(map(str, days)), "month": MONTHS_ALT[rule.months[0]]}
    numbered = [_in_figures(day, _MONTH_DAY_FIGURES) for day in days if day > 0]
    from_end = tuple(day for day in days if day < 0)
    pieces = []
    if numbered:
        pieces.append(pgettext("on the 4th", "on the %(days)s") % {"days": _listed(numbered)})
    if from_end:
        pieces.append(_on_nth_days(from_end, pgettext("day of the month", "%(nths)s day")))
    return _listed(pieces)


def _weekdays(rule: Rule) -> str:
    """Return words such as "on Monday and Friday" or "on the second Tuesday"."""
    each = [str(_ON_EACH_WEEKDAY[day]) for day, nth in rule.weekdays if not nth]
    numbered = [weekday for weekday in rule.weekdays if weekday.nth]
    pieces = []
    if each:
        pieces.append(pgettext("on each Monday", "on %(days)s") % {"days": _listed(each)})
    if numbered:
        days = _on_the(_listed(map(_nth_weekday, numbered)), first_nth=numbered[0].nth)
        if not rule.numbers_weekdays_by_month:
            days = pgettext("rule", "%(days)s of the year") % {"days": days}
        pieces.append(days)
    return _listed(pieces)


def _nth_weekday(weekday: Weekday) -> str:
    name, ordinals = _ON_NTH_WEEKDAY[weekday.day]
    return f"{_nth(weekday.nth, ordinals)} {name}"


def _on_nth_days(nths: tuple[int, ...], days: str) -> str:
    """Return words such as "on the first and last day", where `days` is "%(nths)s day"."""
    return _on_the(days % {"nths": _listed(map(_nth, nths))}, first_nth=nths[0])


def _on_the(days: str, *, first_nth: int) -> str:
    if first_nth == 2:  # Russian has another preposition before this one word.
        return pgettext("on the second Monday", "on the %(days)s") % {"days": days}
    return pgettext("on the first Monday", "on the %(days)s") % {"days": days}


def _nth(number: int, ordinals: _Ordinals = _MASCULINE) -> str:
    """Return "third" for 3, and "third to last" for -3. The default gender is that of "day"."""
    if number in ordinals.words:
        return str(ordinals.words[number])
    if number < 0:
        return pgettext("rule", "%(nth)s to last") % {"nth": _nth(-number, ordinals)}
    return _in_figures(number, ordinals.figures)


def _in_figures(number: int, figures: tuple[StrOrPromise, ...]) -> str:
    """Return "21st" for 21, given the messages that end in th, st, nd and rd."""
    ends_in_th = number % 10 > 3 or number % 100 in (11, 12, 13)
    return figures[0 if ends_in_th else number % 10] % {"n": number}


def _listed(items: Iterable[str]) -> str:
    """Return "a, b and c", leaving out the items that are empty."""
    *others, last = list(filter(None, items)) or [""]
    if not others:
        return last
    return pgettext("rule", "%(others)s and %(last)s") % {"others": ", ".join(others), "last": last}


def _is_date_of_year(rule: Rule) -> bool:
    """Return True if the rule's days and month read as one date, such as "4 March"."""
    days = shortened_days(rule) or rule.month_days
    one_month = rule.frequency is Frequency.YEARLY and len(rule.months) == 1
    return one_month and bool(days) and min(days) > 0


def _is_every_working_day(rule: Rule) -> bool:
    weekly = rule.frequency in {Frequency.DAILY, Frequency.WEEKLY} and rule.interval == 1
    return weekly and rule.weekdays == _WORKING_DAYS and not (rule.month_days or rule.positions)


def _is_nth_working_day(rule: Rule) -> bool:
    by_position = rule.frequency is Frequency.MONTHLY and bool(rule.positions)
    return by_position and rule.weekdays == _WORKING_DAYS and not rule.month_days
