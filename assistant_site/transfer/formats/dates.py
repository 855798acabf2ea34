"""Time zones as files name them, or as an iCalendar file defines them itself.

Dates however they are spelled, as the owner's own day and time.
"""

import io
import re
import warnings
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from itertools import islice
from zoneinfo import ZoneInfo

from dateutil.tz import tzical
from django.utils.translation import gettext as _

from assistant_site.core.text.date_words import FIRST_DAY, LANGUAGES, numeric_date, real_date
from assistant_site.core.text.folding import fold
from assistant_site.transfer.formats.shape import Entry, Habits, Remark
from assistant_site.transfer.formats.values import is_nothing
from series_app import rrule

_DEFINITION = re.compile(r"^BEGIN:VTIMEZONE\b", re.IGNORECASE | re.MULTILINE)
_END = re.compile(r"^END:VTIMEZONE\b", re.IGNORECASE | re.MULTILINE)
_LINE = re.compile(
    r"^(BEGIN|END|TZID|DTSTART|RRULE|RDATE|TZOFFSETFROM|TZOFFSETTO)(?:;[^:\n]*)?:(.*)",
    re.IGNORECASE | re.MULTILINE,
)
_TIME_PART = re.compile(r";BY(?:HOUR|MINUTE|SECOND)=\d+(?=;|$)")
_OFFSET = re.compile(r"[+-]?[01]\d[0-5]\d(?:[0-5]\d)?")
_MOST_DEFINITIONS = 100
_MOST_RULES = 100  # In one definition. A zone's whole history has about forty.


@lru_cache(maxsize=64)
def named_zone(name: str) -> ZoneInfo | None:
    """Return the zone of that name. Windows' names and Thunderbird's prefixed ones are known."""
    from icalendar.timezone import tzp

    try:
        with warnings.catch_warnings(action="ignore"):
            zone = tzp.timezone(name) if name else None
    except (OSError, ValueError):
        return None
    return zone if isinstance(zone, ZoneInfo) else None


class Zones:
    """The zones that the TZIDs of one unfolded iCalendar file stand for."""

    def __init__(self, text: str) -> None:
        self._definitions: dict[str, list[tuple[str, str]]] = {}
        self._built: dict[str, tzinfo | None] = {}
        for block in _DEFINITION.split(text, _MOST_DEFINITIONS)[1:]:
            found = _LINE.findall(_END.split(block, 1)[0])
            lines = [(name.upper(), value.strip()) for name, value in found]
            self._definitions[dict(lines).get("TZID", "").replace("\\", "")] = lines

    def get(self, name: str) -> tzinfo | None:
        """Return the file's own zone, unless it is a copy, perhaps stale, of one like Asia/Baku."""
        known = named_zone(name)
        if not name or name not in self._definitions or (known and "/" in name):
            return known
        if name not in self._built:
            self._built[name] = _build(self._definitions[name])
        return self._built[name] or known


def _build(lines: list[tuple[str, str]]) -> tzinfo | None:
    """icalendar's own way keeps each definition for all later files, whoever they belong to."""
    lines = [(name, _TIME_PART.sub("", value.upper())) for name, value in lines]
    changes = [value for name, value in lines if name == "RRULE"]
    if len(changes) > _MOST_RULES or not all(map(_is_once_a_year, changes)):
        return None
    if not all(_OFFSET.fullmatch(value) for name, value in lines if name.startswith("TZOFFSET")):
        return None
    body = "".join(f"{name}:{value}\n" for name, value in lines)
    try:
        zone = tzical(io.StringIO(f"BEGIN:VTIMEZONE\n{body}END:VTIMEZONE\n")).get()
        datetime(2000, 1, 1, tzinfo=zone).utcoffset()  # Some damage shows only in use.
    except (ValueError, TypeError, IndexError, OverflowError):
        return None
    return zone


def _is_once_a_year(text: str) -> bool:
    """Any other rule is no clock change, and could take hours to follow from the year 1601."""
    try:
        rule = rrule.parse(text, FIRST_DAY).endless()
    except rrule.RuleError:
        return False
    return [day.year for day in islice(rrule.dates(rule), 3)] == [1900, 1901, 1902]


YEARS = range(1900, 2201)

_LONGEST = 80
_CLOCK = re.compile(
    r"(?:\s+at\s+|[\st,]+)(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)?\s*(?:([ap])\.?m\.?)?"
    r" ?\(?(z|utc|gmt)?(?:([+-])(?(4)|(?=\d{4}))(\d\d?):?(\d\d)?)?\)?$"  # Not 10:00-11:00.
)
# A zone in letters may be one of several, so its time stays as written; an offset needs no name.
_ZONE_NAME = re.compile(r"(?<=[\dm]) (?:\([a-z ]+ time\)|(?!gmt)[a-z]{2,3}t|msk)$")
_DOTTED_CLOCK = re.compile(r"(?<=\d{4} )(\d\d?)\.(\d\d)$")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)[.日]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_NO_YEAR = re.compile(r"(?<![\d/])(\d\d?)(/)(\d\d?)(?![\d/])")
_SHORT_YEAR_LAST = re.compile(r"\w+-\w+\.?-\d\d|\d\d? \w+\.? \d\d")  # 31-Jan-26, 31 Jan 26.
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")  # A spreadsheet's days, from 1954 to 2119.
_SERIAL_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001 - a spreadsheet knows no zones.
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_PLACEHOLDER = re.compile(
    r"000[01]-?0[01]-?0[01]|9999-?12|00?[/.]00?[/.]00"
)  # "No date", "someday".
_MONTHS = {
    word: month
    for words in LANGUAGES.values()
    for word, month in {**words.months, **words.inflected_months, **words.short_months}.items()
}
_FILLERS = {"st", "nd", "rd", "th", "of", "г", "года"}.union(
    *([*words.weekdays, *words.short_weekdays] for words in LANGUAGES.values())
)


def read_as_written(text: str, habits: Habits) -> datetime | None:
    """Return a full date, with any time, in the zone that it names, or else in the owner's."""
    try:
        found = _read(fold(text).strip(), habits) if 0 < len(text) <= _LONGEST else None
    except ValueError:
        return None
    if found is None or found.year not in YEARS:
        return None
    return found if found.tzinfo else found.replace(tzinfo=habits.zone)


def read_instant(text: str, habits: Habits) -> datetime | None:
    """Return a full date, with any time, in the owner's zone."""
    found = read_as_written(text, habits)
    return found.astimezone(habits.zone) if found else None


def read_day(text: str, habits: Habits) -> date | None:
    found = read_as_written(text, habits)
    return day_and_time(found, habits)[0] if found else None


def day_and_time(written: datetime, habits: Habits) -> tuple[date, time | None]:
    """Return the owner's day and time. A whole day is the same day in every zone.

    The first and last minutes of a day are how other tools write "any time that day". UTC is
    only how an instant is stored, so its midnight says nothing.
    """
    if written.tzinfo is not UTC and _is_any_time(written):
        return written.date(), None
    local = written.astimezone(habits.zone)
    return local.date(), None if _is_any_time(local) else time(local.hour, local.minute)


def _is_any_time(instant: datetime) -> bool:
    return (instant.hour, instant.minute) in {(0, 0), (23, 59)}


def is_no_date(text: str) -> bool:
    return is_nothing(text) or bool(_PLACEHOLDER.match(text))


def set_due(entry: Entry, text: str, habits: Habits) -> None:
    """Give the entry this due date, or have it say that the date could not be read."""
    if written := read_as_written(text, habits):
        entry.due_on, entry.due_time = day_and_time(written, habits)
    else:
        doubt_date(entry, text)


def doubt_date(entry: Entry, text: str) -> None:
    """For text that gave no date. A blank or a placeholder is no cause for doubt."""
    if not is_no_date(text):
        entry.doubt(_("The date “%(date)s” could not be read.") % {"date": text})


def has_year_last(text: str) -> bool:
    """Return True if the text begins with a date such as 3/4/2026."""
    return bool(_YEAR_LAST.match(text))


def settle_date_order(
    cells: Iterable[str], habits: Habits, *, other_cells: Iterable[str] = ()
) -> tuple[Habits, list[Remark]]:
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


def _slashed(dates: Iterable[re.Match[str] | None]) -> list[re.Match[str]]:
    """With dots, the day always comes first."""
    return [found for found in dates if found and found[2] != "."]


def _read(text: str, habits: Habits) -> datetime | None:
    text = text.rpartition("→")[2].strip()  # Of a range, the end.
    text = _DOTTED_CLOCK.sub(r"\1:\2", _ZONE_NAME.sub("", text) if ":" in text else text)
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(minutes=round(float(text.replace(",", ".")) * 24 * 60))
    if seconds := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(seconds[1]), UTC)
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        clock = _CLOCK.search(text)
    day = _read_day(text[: clock.start()] if clock else text, habits)
    return datetime.combine(day, _read_clock(clock) if clock else time.min) if day else None


def _read_clock(clock: re.Match[str]) -> time:
    hour, minute, half, utc, sign, hours_off, minutes_off = clock.groups()
    hours = int(hour) % 12 + (12 if half == "p" else 0) if half else int(hour)
    if not (utc or sign):
        return time(hours, int(minute))
    offset = timedelta(hours=int(hours_off or 0), minutes=int(minutes_off or 0))
    return time(hours, int(minute), tzinfo=timezone(-offset if sign == "-" else offset))


def _read_day(text: str, habits: Habits) -> date | None:
    if found := _YEAR_FIRST.fullmatch(text):
        return real_date(*map(int, found.groups()))
    if found := _YEAR_LAST.fullmatch(text):
        order = "dmy" if habits.day_first or found[2] == "." else "mdy"
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        return numeric_date(first, second, year, today=habits.today, date_order=order)
    return _read_named_month(text)


def _read_named_month(text: str) -> date | None:
    words = [word for word in re.findall(r"\d+|[^\W\d_]+", text) if word not in _FILLERS]
    months = [_MONTHS[word] for word in words if word in _MONTHS]
    numbers = [int(word) for word in words if word.isdecimal()]
    if (len(words), len(months), len(numbers)) != (3, 1, 2):
        return None
    day, year = sorted(numbers) if max(numbers) > 31 else numbers
    if year < 100 and _SHORT_YEAR_LAST.fullmatch(text):
        year += 2000
    return real_date(year, months[0], day)
