"""Read the dates and time zones in files, however they are spelled, as the owner's day and time."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache
from zoneinfo import ZoneInfo

from dateutil import parser
from django.utils.translation import gettext as _

from assistant_site.core.text.date_words import FIRST_DAY, LANGUAGES, LAST_DAY
from assistant_site.core.text.folding import fold
from assistant_site.transfer.formats.entries import DateHabits, Remark, TaskEntry
from assistant_site.transfer.formats.values import is_nothing

YEARS = range(FIRST_DAY.year, LAST_DAY.year + 1)

_LONGEST = 80
_CLOCK = re.compile(
    r"(?:\s+at\s+|[\st,]+)(?P<time>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s*(?:[ap]\.?m\.?)?) ?\(?"
    r"(?P<utc>z|utc|gmt)?(?P<offset>[+-](?(utc)\d\d?:?(?:\d\d)?|\d{4}))?\)?$"  # Not 10:00-11:00.
)
# A zone in letters may be one of several, so its time stays as written; an offset needs no name.
_ZONE_NAME = re.compile(r"(?<=[\dm]) (?:\([a-z ]+ time\)|(?!gmt)[a-z]{2,3}t|msk)$")
_NEEDLESS_PM = re.compile(r"^((?:1[3-9]|2\d):[\d:.]+)\s*p.*")  # 14:00 pm.
_DOTTED_CLOCK = re.compile(r"(?<=\d{4} )(\d\d?)\.(\d\d)$")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)[.日]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_NO_YEAR = re.compile(r"(?<![\d/])(\d\d?)(/)(\d\d?)(?![\d/])")
_SHORT_YEAR_LAST = re.compile(r"\w+-\w+\.?-\d\d|\d\d? \w+\.? \d\d")  # 31-Jan-26, 31 Jan 26.
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")  # A spreadsheet's days, from 1954 to 2119.
_SERIAL_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001 - a spreadsheet knows no zones.
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
# How programs write "no date" and "someday".
_PLACEHOLDER = re.compile(r"000[01]-?0[01]-?0[01]|9999-?12|00?[/.]00?[/.]00")
_FIELD = re.compile(r"\d+|[^\W\d_]+")
_MONTHS = {
    word: month
    for words in LANGUAGES.values()
    for word, month in {**words.months, **words.inflected_months, **words.short_months}.items()
}
_FILLERS = {"st", "nd", "rd", "th", "of", "г", "года", "年", "月", "日"}.union(
    *([*words.weekdays, *words.short_weekdays] for words in LANGUAGES.values())
)


def read_as_written(text: str, habits: DateHabits) -> datetime | None:
    """Return a full date, with any time, in the zone that it names, or else in the owner's."""
    try:
        found = _read(fold(text).strip(), habits) if 0 < len(text) <= _LONGEST else None
    except (ValueError, OverflowError):
        return None
    if found is None or found.year not in YEARS:
        return None
    return found if found.tzinfo else found.replace(tzinfo=habits.zone)


def read_instant(text: str, habits: DateHabits) -> datetime | None:
    """Return a full date, with any time, in the owner's zone."""
    found = read_as_written(text, habits)
    return found.astimezone(habits.zone) if found else None


def read_day(text: str, habits: DateHabits) -> date | None:
    found = read_as_written(text, habits)
    return day_and_time(found, habits)[0] if found else None


def day_and_time(written: datetime, habits: DateHabits) -> tuple[date, time | None]:
    """Return the owner's day and time. A whole day is the same day in every zone.

    The first and last minutes of a day are how other tools write "any time that day". UTC is
    only how an instant is stored, so its midnight says nothing.
    """
    if written.tzinfo is not UTC and _is_any_time(written):
        return written.date(), None
    local = written.astimezone(habits.zone)
    return local.date(), None if _is_any_time(local) else time(local.hour, local.minute)


def set_due(entry: TaskEntry, text: str, habits: DateHabits) -> None:
    """Give the entry this due date, or have it say that the date could not be read."""
    written = read_as_written(text, habits)
    if written:
        entry.due_on, entry.due_time = day_and_time(written, habits)
    else:
        doubt_date(entry, text)


def doubt_date(entry: TaskEntry, text: str) -> None:
    """Note that the text gave no date, unless it is a blank or a placeholder."""
    if not is_no_date(text):
        entry.doubt(_("The date “%(date)s” could not be read.") % {"date": text})


def is_no_date(text: str) -> bool:
    return is_nothing(text) or bool(_PLACEHOLDER.match(text))


def has_year_last(text: str) -> bool:
    """Return True if the text begins with a date such as 3/4/2026."""
    return bool(_YEAR_LAST.match(text))


def settle_date_order(
    cells: Iterable[str], habits: DateHabits, *, other_cells: Iterable[str] = ()
) -> tuple[DateHabits, list[Remark]]:
    """Return the habits with the file's one date order: what its dates show, or else the owner's.

    `cells` are read as dates. A full date among `other_cells` is not, but may show the order.
    """
    dates = _slashed(_YEAR_LAST.match(cell) or _NO_YEAR.search(cell) for cell in cells)
    witnesses = dates + _slashed(map(_YEAR_LAST.match, other_cells))
    shown = {int(d[1]) > 12 for d in witnesses if max(int(d[1]), int(d[3])) > 12}
    if len(shown) == 1:
        return replace(habits, day_first=shown.pop()), []
    unsure = next((d[0] for d in dates if int(d[3]) != int(d[1]) <= 12 and int(d[3]) <= 12), None)
    if unsure is None:
        return habits, []
    sentence = (
        _("Dates such as %(date)s could be read two ways. Your setting, day first, was used.")
        if habits.day_first
        else _(
            "Dates such as %(date)s could be read two ways. Your setting, month first, was used."
        )
    )
    return habits, [Remark("", sentence % {"date": unsure})]


@lru_cache(maxsize=64)  # Each row of a table asks again, and an unknown name is sought on disk.
def named_zone(name: str) -> ZoneInfo | None:
    """Return the zone of that name. Windows' names and Thunderbird's prefixed ones are known."""
    from icalendar.timezone import tzp

    try:
        with warnings.catch_warnings(action="ignore"):
            zone = tzp.timezone(name) if name else None
    except (OSError, ValueError):
        return None
    return zone if isinstance(zone, ZoneInfo) else None


class _DateWords(parser.parserinfo):
    """Tell dateutil the months in each of Forenoon's languages, and that "26" is 2026."""

    def month(self, name: str) -> int | None:
        return _MONTHS.get(name)

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year + 2000 if year < 100 and not century_specified else year


def _is_any_time(instant: datetime) -> bool:
    return (instant.hour, instant.minute) in {(0, 0), (23, 59)}


def _slashed(dates: Iterable[re.Match[str] | None]) -> list[re.Match[str]]:
    """Return the dates whose order is open. With dots, the day always comes first."""
    return [found for found in dates if found and found[2] != "."]


def _read(text: str, habits: DateHabits) -> datetime | None:
    text = text.rpartition("→")[2].strip()  # Of a range, the end is taken.
    text = _DOTTED_CLOCK.sub(r"\1:\2", _ZONE_NAME.sub("", text) if ":" in text else text)
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(minutes=round(float(text.replace(",", ".")) * 24 * 60))
    seconds = _UNIX_TIME.fullmatch(text)
    if seconds:
        return datetime.fromtimestamp(int(seconds[1]), UTC)
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        return _read_written_out(text, habits)


def _read_written_out(text: str, habits: DateHabits) -> datetime | None:
    """Parse a date that has its day, month and year. dateutil would make up a missing one."""
    clock = _CLOCK.search(text)
    day = text[: clock.start()] if clock else text
    fields = [field for field in _FIELD.findall(day) if field not in _FILLERS]
    year_last = _YEAR_LAST.fullmatch(day)
    if year_last and int(year_last[1]) > 31:  # dateutil would take it for the year.
        return None
    if not (year_last or _YEAR_FIRST.fullmatch(day) or _names_a_month_and_year(day, fields)):
        return None
    written = "/".join(fields)
    if clock:  # "GMT" is left out, since dateutil takes "GMT+3" to be three hours behind.
        hours = _NEEDLESS_PM.sub(r"\1", clock["time"])
        written += f" {hours} {clock['offset'] or ('Z' if clock['utc'] else '')}"
    day_first = bool(year_last and (habits.day_first or year_last[2] == "."))
    found = parser.parse(written, _DateWords(), dayfirst=day_first)
    offset = found.utcoffset()
    return found if offset is None else found.replace(tzinfo=timezone(offset))


def _names_a_month_and_year(text: str, fields: list[str]) -> bool:
    numbers = [field for field in fields if field.isdecimal()]
    has_year = any(len(number) == 4 for number in numbers) or _SHORT_YEAR_LAST.fullmatch(text)
    has_month = any(field in _MONTHS for field in fields)
    return bool(len(fields) == 3 and len(numbers) == 2 and has_month and has_year)
