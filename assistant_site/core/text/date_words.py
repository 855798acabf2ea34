"""The words for dates in English, Russian, German and Chinese, and the calendar sums they need.

Every key is folded (see `folding.fold`: "März" is "marz") and has no trailing dot. Months count
from 1 and weekdays from Monday as 0, as in `datetime`. Whether a word in a sentence really is a
date is for the caller to decide; the short forms are kept apart because most are also other words.
"""

import calendar
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from assistant_site.core.text.folding import fold

FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2200, 12, 31)  # Any other year is a slip.

# Leap days can be eight years apart, across a century.
_LONGEST_WAIT_YEARS = 8


@dataclass(frozen=True)
class DateWords:
    months: Mapping[str, int]
    inflected_months: Mapping[str, int]
    short_months: Mapping[str, int]
    weekdays: Mapping[str, int]
    inflected_weekdays: Mapping[str, int]
    short_weekdays: Mapping[str, int]
    relative_days: Mapping[str, int]  # Days from today. A key may have several words.
    numbers: Mapping[str, int]


def numbered(entries: str, start: int = 0) -> dict[str, int]:
    """Number comma-separated entries from `start`; bars separate the spellings of one entry."""
    return {
        fold(spelling.strip()): number
        for number, entry in enumerate(entries.split(","), start)
        for spelling in entry.split("|")
        if spelling.strip()
    }


ENGLISH = DateWords(
    months=numbered(
        "january, february, march, april, may, june, july, august, september, october,"
        "november, december",
        1,
    ),
    inflected_months={},
    short_months=numbered("jan, feb, mar, apr, , jun, jul, aug, sep|sept, oct, nov, dec", 1),
    weekdays=numbered("monday, tuesday, wednesday, thursday, friday, saturday, sunday"),
    inflected_weekdays={},
    short_weekdays=numbered("mon, tue|tues, wed|weds, thu|thur|thurs, fri, sat, sun"),
    relative_days=numbered(
        "today|tonight, tomorrow|tmrw|tmr|tmw|tomorow|tommorow|tommorrow, day after tomorrow"
    ),
    numbers=numbered(
        "one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen,"
        "fourteen, fifteen, sixteen, seventeen, eighteen, nineteen, twenty",
        1,
    )
    | {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90},
)

RUSSIAN = DateWords(
    months=numbered(
        "январь, февраль, март, апрель, май, июнь, июль, август, сентябрь, октябрь,ноябрь, декабрь",
        1,
    ),
    # The genitive, which follows a day's number.
    inflected_months=numbered(
        "января, февраля, марта, апреля, мая, июня, июля, августа, сентября, октября, ноября,"
        "декабря",
        1,
    ),
    short_months=numbered(
        "янв, фев|февр, мар, апр, , июн, июл, авг, сен|сент, окт, ноя|нояб, дек", 1
    ),
    weekdays=numbered("понедельник, вторник, среда, четверг, пятница, суббота, воскресенье"),
    inflected_weekdays=numbered(
        "понедельника|понедельнику, вторника|вторнику, среду|среды|среде, четверга|четвергу,"
        "пятницу|пятницы|пятнице, субботу|субботы|субботе, воскресенья|воскресенью"
    ),
    short_weekdays=numbered("пн|пнд, вт, ср, чт, пт, сб, вс|вск"),
    relative_days=numbered("сегодня, завтра, послезавтра"),
    numbers=numbered(
        "один|одна|одну|одного|одной, два|две|двух|двое, три|трёх|трое, четыре|четырёх, пять|пяти,"
        "шесть|шести, семь|семи, восемь|восьми, девять|девяти, десять|десяти,"
        "одиннадцать|одиннадцати, двенадцать|двенадцати, тринадцать|тринадцати,"
        "четырнадцать|четырнадцати, пятнадцать|пятнадцати, шестнадцать|шестнадцати,"
        "семнадцать|семнадцати, восемнадцать|восемнадцати, девятнадцать|девятнадцати,"
        "двадцать|двадцати",
        1,
    )
    | {"тридцать": 30, "тридцати": 30, "сорок": 40, "шестьдесят": 60, "девяносто": 90},
)

GERMAN = DateWords(
    months=numbered(
        "januar|jänner, februar, märz|maerz, april, mai, juni, juli, august, september, oktober,"
        "november, dezember",
        1,
    ),
    inflected_months={},
    short_months=numbered("jan, feb, mär|mrz, apr, , jun, jul, aug, sep|sept, okt, nov, dez", 1),
    weekdays=numbered(
        "montag, dienstag, mittwoch, donnerstag, freitag, samstag|sonnabend, sonntag"
    ),
    inflected_weekdays={},
    short_weekdays=numbered("mo, di, mi, do, fr, sa, so"),
    relative_days=numbered("heute, morgen, übermorgen|uebermorgen"),
    numbers=numbered(
        "ein|eine|einem|einen|einer|eines, zwei, drei, vier, fünf, sechs, sieben, acht, neun, zehn,"
        "elf, zwölf, dreizehn, vierzehn, fünfzehn",
        1,
    )
    | {"zwanzig": 20, "dreissig": 30},
)

_CHINESE_NUMBERS = numbered("一, 二, 三, 四, 五, 六, 七, 八, 九, 十, 十一, 十二", 1)

CHINESE = DateWords(
    months={f"{word}月": number for word, number in _CHINESE_NUMBERS.items()},
    inflected_months={},
    short_months={},
    weekdays={
        week + day: number
        for week in ("星期", "周", "週", "礼拜", "禮拜")
        for day, number in numbered("一, 二, 三, 四, 五, 六, 日|天").items()
    },
    inflected_weekdays={},
    short_weekdays={},
    relative_days=numbered("今天|今日|今晚, 明天|明日|明早|明晚, 后天|後天, 大后天|大後天"),
    numbers=_CHINESE_NUMBERS | {"两": 2, "兩": 2, "十四": 14, "十五": 15, "二十": 20, "三十": 30},
)

LANGUAGES = {"en": ENGLISH, "ru": RUSSIAN, "de": GERMAN, "zh": CHINESE}


def real_date(year: int, month: int, day: int) -> date | None:
    """Return that date, or None if the calendar has no such day."""
    try:
        return date(year, month, day)
    except (ValueError, OverflowError):
        return None


def next_weekday(weekday: int, today: date) -> date:
    """Return the first such weekday after today: on a Friday, "Friday" is a week away."""
    return today + timedelta((weekday - today.weekday() - 1) % 7 + 1)


def weekday_of_week(weekday: int, today: date, weeks_ahead: int = 0) -> date:
    """Return that weekday in today's ISO week, or in a later one."""
    return today + timedelta(weekday - today.weekday(), weeks=weeks_ahead)


def after_working_days(count: int, day: date) -> date:
    """Return the date that many days on, counting Monday to Friday. Holidays are not known."""
    for _ in range(count):
        day += timedelta(7 - day.weekday() if day.weekday() >= calendar.FRIDAY else 1)
    return day


def end_of_month(day: date) -> date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])


def next_date(month: int, day: int, today: date) -> date | None:
    """Return the first such date on or after today; None if no year has it."""
    years = range(today.year, today.year + _LONGEST_WAIT_YEARS + 1)
    dates = (real_date(year, month, day) for year in years)
    return next((found for found in dates if found and found >= today), None)


def next_day_of_month(day: int, today: date) -> date | None:
    """Return the first date on or after today with that number; None if no month has it."""
    return min(filter(None, (next_date(month, day, today) for month in range(1, 13))), default=None)


def numeric_date(
    first: int, second: int, year: int | None, *, today: date, date_order: str | None
) -> date | None:
    """Read 10/01 or 10/01/26, where `date_order` is "dmy", "mdy", "ymd" or None for unknown.

    The order decides only between two real dates; without one, such a pair gives None.
    """
    if year is None:
        day_first, month_first = next_date(second, first, today), next_date(first, second, today)
    else:
        year += 2000 if year < 100 else 0
        day_first, month_first = real_date(year, second, first), real_date(year, first, second)
    if not (day_first and month_first) or day_first == month_first:
        return day_first or month_first
    if not date_order:
        return None
    return day_first if date_order.lower() == "dmy" else month_first
