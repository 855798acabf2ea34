"""Each language's words for rules. `words.py` decides which of them a rule needs.

A rule in words. Every part that changes its dates is said, in the order people say them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from assistant_site.core.text.plurals import plural
from series_app.rrule.builder import WORKING_DAYS, shortened_days
from series_app.rrule.rule import REMEMBERED, Frequency, Rule, Weekday

_MASCULINE, _FEMININE, _NEUTER = range(3)


@dataclass(frozen=True, kw_only=True)
class Phrases:
    every_one: Mapping[Frequency, str]
    every: Mapping[Frequency, Sequence[str]]
    after_completion: Mapping[Frequency, Sequence[str]]
    every_working_day: str
    from_completion: str
    times: Sequence[str]
    until: str
    conjunction: str
    only: str
    positions: str
    or_last_day: str
    months_of: Sequence[str]
    months_in: Sequence[str]
    in_months: str
    on_date: str
    on_month_days: str
    on_weekdays: str
    each_weekday: Sequence[str]
    weekdays: Sequence[str]
    working_day: str
    day_of_month: str
    day_of_year: str
    of_year: str
    on: Callable[[str], str]  # Puts the preposition before "second Tuesday".
    month_day: Callable[[int], str]
    nth: Callable[[int, int], str]  # A position, agreeing with a grammatical gender.
    weekday_genders: Sequence[int] = (_MASCULINE,) * 7
    day_gender: int = _MASCULINE


def _by_frequency(*forms: str) -> dict[Frequency, list[str]]:
    return {frequency: form.split("|") for frequency, form in zip(Frequency, forms, strict=True)}


def _english_number(number: int) -> str:
    teen = 11 <= number % 100 <= 13
    return f"{number}{'th' if teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _english_nth(number: int, gender: int) -> str:
    if number < 0:
        return "last" if number == -1 else f"{_english_nth(-number, gender)} to last"
    words = ("first", "second", "third", "fourth", "fifth")
    return words[number - 1] if number <= len(words) else _english_number(number)


_RUSSIAN_NTHS = {
    1: ("первый", "первую", "первое"),
    2: ("второй", "вторую", "второе"),
    3: ("третий", "третью", "третье"),
    4: ("четвёртый", "четвёртую", "четвёртое"),
    5: ("пятый", "пятую", "пятое"),
    -1: ("последний", "последнюю", "последнее"),
    -2: ("предпоследний", "предпоследнюю", "предпоследнее"),
}


def _russian_nth(number: int, gender: int) -> str:
    if number in _RUSSIAN_NTHS:
        return _RUSSIAN_NTHS[number][gender]
    if number < 0:
        return f"{_russian_nth(-number, gender)} с конца"
    return f"{number}-{'йюе'[gender]}"


_ENGLISH_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_ENGLISH_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

ENGLISH = Phrases(
    every_one={
        Frequency.DAILY: "every day",
        Frequency.WEEKLY: "every week",
        Frequency.MONTHLY: "every month",
        Frequency.YEARLY: "every year",
    },
    every=_by_frequency(
        "every {n} day|every {n} days",
        "every {n} week|every {n} weeks",
        "every {n} month|every {n} months",
        "every {n} year|every {n} years",
    ),
    after_completion=_by_frequency(
        "{n} day after completion|{n} days after completion",
        "{n} week after completion|{n} weeks after completion",
        "{n} month after completion|{n} months after completion",
        "{n} year after completion|{n} years after completion",
    ),
    every_working_day="every weekday",
    from_completion="counted from completion",
    times=("once", "{n} times"),
    until="until {day} {month} {year}",
    conjunction="and",
    only="but only {}",
    positions="taking the {} of those days",
    or_last_day="or the last day of a shorter month",
    months_of=_ENGLISH_MONTHS,
    months_in=_ENGLISH_MONTHS,
    in_months="in {}",
    on_date="on {days} {month}",
    on_month_days="on the {}",
    on_weekdays="on {}",
    each_weekday=_ENGLISH_WEEKDAYS,
    weekdays=_ENGLISH_WEEKDAYS,
    working_day="weekday",
    day_of_month="day",
    day_of_year="day of the year",
    of_year="of the year",
    on="on the {}".format,
    month_day=_english_number,
    nth=_english_nth,
)

_RUSSIAN = Phrases(
    every_one={
        Frequency.DAILY: "каждый день",
        Frequency.WEEKLY: "каждую неделю",
        Frequency.MONTHLY: "каждый месяц",
        Frequency.YEARLY: "каждый год",
    },
    every=_by_frequency(
        "каждый {n} день|каждые {n} дня|каждые {n} дней",
        "каждую {n} неделю|каждые {n} недели|каждые {n} недель",
        "каждый {n} месяц|каждые {n} месяца|каждые {n} месяцев",
        "каждый {n} год|каждые {n} года|каждые {n} лет",
    ),
    after_completion={
        frequency: [f"через {{n}} {unit} после выполнения" for unit in units]
        for frequency, units in _by_frequency(
            "день|дня|дней", "неделю|недели|недель", "месяц|месяца|месяцев", "год|года|лет"
        ).items()
    },
    every_working_day="по будням",
    from_completion="считая от выполнения",
    times=("{n} раз", "{n} раза", "{n} раз"),
    until="по {day} {month} {year} года",
    conjunction="и",
    only="но только {}",
    positions="из этих дней только {}",
    or_last_day="а в коротком месяце — в последний день",
    months_of=(
        *("января", "февраля", "марта", "апреля", "мая", "июня"),
        *("июля", "августа", "сентября", "октября", "ноября", "декабря"),
    ),
    months_in=(
        *("январе", "феврале", "марте", "апреле", "мае", "июне"),
        *("июле", "августе", "сентябре", "октябре", "ноябре", "декабре"),
    ),
    in_months="в {}",
    on_date="{days} {month}",
    on_month_days="{} числа",
    on_weekdays="по {}",
    each_weekday=(
        *("понедельникам", "вторникам", "средам", "четвергам"),
        *("пятницам", "субботам", "воскресеньям"),
    ),
    weekdays=("понедельник", "вторник", "среду", "четверг", "пятницу", "субботу", "воскресенье"),
    weekday_genders=(_MASCULINE, _MASCULINE, _FEMININE, _MASCULINE, _FEMININE, _FEMININE, _NEUTER),
    working_day="будний день",
    day_of_month="день месяца",
    day_of_year="день года",
    of_year="года",
    on=lambda words: f"{'во' if words.startswith('вт') else 'в'} {words}",
    month_day="{}-го".format,
    nth=_russian_nth,
)

PHRASES = {"en": ENGLISH, "ru": _RUSSIAN}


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
