"""A rule in words. Every part that changes its dates is said, in the order people say them."""

from collections.abc import Iterable
from functools import lru_cache

from assistant_site.core.text.plurals import plural
from series_app.rules.phrases import ENGLISH, PHRASES, Phrases
from series_app.rules.repeats import WORKING_DAYS, shortened_days
from series_app.rules.rule import REMEMBERED, Frequency, Rule, Weekday

_WORKING_DAYS = tuple(map(Weekday, WORKING_DAYS))


@lru_cache(maxsize=REMEMBERED)
def describe(rule: Rule, language: str = "en", *, from_completion: bool = False) -> str:
    """Such as "every 3 months on the last Friday, until 31 December 2027"."""
    say = PHRASES.get(language, ENGLISH)
    if not from_completion:
        clauses = _pattern(rule.explicit(), say)
    elif rule.names_days:
        clauses = [*_pattern(rule.explicit(), say), say.from_completion]
    else:
        clauses = [plural(rule.interval, say.after_completion[rule.frequency])]
    if rule.count:
        clauses.append(plural(rule.count, say.times))
    if until := rule.until:
        month = say.months_of[until.month - 1]
        clauses.append(say.until.format(day=until.day, month=month, year=until.year))
    return ", ".join(clauses)


def _pattern(rule: Rule, say: Phrases) -> list[str]:
    if days := shortened_days(rule):
        return [_sentence(rule, say, _month_days(rule, days, say)), say.or_last_day]
    if rule.frequency is Frequency.MONTHLY and _is_nth_working_day(rule):
        nths = _listed((say.nth(nth, say.day_gender) for nth in rule.positions), say)
        return [_sentence(rule, say, say.on(f"{nths} {say.working_day}"))]
    dates = _month_days(rule, rule.month_days, say) if rule.month_days else ""
    if rule.year_days:
        nths = _listed((say.nth(day, say.day_gender) for day in rule.year_days), say)
        dates = _listed(filter(None, [dates, say.on(f"{nths} {say.day_of_year}")]), say)
    weekdays = _weekdays(rule, say) if rule.weekdays else ""
    clauses = [_sentence(rule, say, dates or weekdays)]
    if dates and weekdays:
        clauses.append(say.only.format(weekdays))
    if rule.positions:
        nths = _listed((say.nth(nth, say.day_gender) for nth in rule.positions), say)
        clauses.append(say.positions.format(nths))
    return clauses


def _sentence(rule: Rule, say: Phrases, days: str) -> str:
    weekly = rule.frequency in {Frequency.DAILY, Frequency.WEEKLY} and rule.interval == 1
    if weekly and rule.weekdays == _WORKING_DAYS and not (rule.month_days or rule.positions):
        words = [say.every_working_day]
    elif rule.interval == 1:
        words = [say.every_one[rule.frequency], days]
    else:
        words = [plural(rule.interval, say.every[rule.frequency]), days]
    if rule.months and not _is_date_of_year(rule):
        months = _listed((say.months_in[month - 1] for month in rule.months), say)
        words.append(say.in_months.format(months))
    return " ".join(filter(None, words))


def _month_days(rule: Rule, days: tuple[int, ...], say: Phrases) -> str:
    if _is_date_of_year(rule):
        month = say.months_of[rule.months[0] - 1]
        return say.on_date.format(days=_listed(map(str, days), say), month=month)
    pieces = []
    if numbered := [say.month_day(day) for day in days if day > 0]:
        pieces.append(say.on_month_days.format(_listed(numbered, say)))
    if from_end := [say.nth(day, say.day_gender) for day in days if day < 0]:
        pieces.append(say.on(f"{_listed(from_end, say)} {say.day_of_month}"))
    return _listed(pieces, say)


def _weekdays(rule: Rule, say: Phrases) -> str:
    pieces = []
    if plain := [say.each_weekday[day] for day, nth in rule.weekdays if not nth]:
        pieces.append(say.on_weekdays.format(_listed(plain, say)))
    if numbered := [
        f"{say.nth(nth, say.weekday_genders[day])} {say.weekdays[day]}"
        for day, nth in rule.weekdays
        if nth
    ]:
        scope = "" if rule.numbers_weekdays_by_month else f" {say.of_year}"
        pieces.append(say.on(_listed(numbered, say)) + scope)
    return _listed(pieces, say)


def _is_date_of_year(rule: Rule) -> bool:
    """Whether the days and the month read as one date, "4 March"."""
    days = shortened_days(rule) or rule.month_days
    one_month = rule.frequency is Frequency.YEARLY and len(rule.months) == 1
    return one_month and bool(days) and min(days) > 0


def _is_nth_working_day(rule: Rule) -> bool:
    return rule.weekdays == _WORKING_DAYS and bool(rule.positions) and not rule.month_days


def _listed(items: Iterable[str], say: Phrases) -> str:
    *others, last = items
    return f"{', '.join(others)} {say.conjunction} {last}" if others else last
