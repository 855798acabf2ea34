"""Time zones as files name them, or as an iCalendar file defines them itself."""

import io
import re
import warnings
from datetime import datetime, tzinfo
from functools import lru_cache
from itertools import islice
from zoneinfo import ZoneInfo

from dateutil.tz import tzical

from series_app import rules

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
        rule = rules.parse(text, rules.FIRST_DAY).endless()
    except rules.RuleError:
        return False
    return [day.year for day in islice(rules.dates(rule), 3)] == [1900, 1901, 1902]
