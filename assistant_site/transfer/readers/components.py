"""An iCalendar file as flat components, read line by line so that damage stays where it is."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo

from assistant_site.transfer.readers.dates import read_as_written
from assistant_site.transfer.readers.shape import Habits
from assistant_site.transfer.readers.values import clean
from assistant_site.transfer.readers.zones import Zones

_KINDS = {"VTODO", "VEVENT", "VJOURNAL"}
_FOLD = re.compile(r"\n+[ \t]")


@dataclass(frozen=True, slots=True)
class Property:
    raw: str = ""
    parameters: dict[str, str] = field(default_factory=dict)
    zone: tzinfo | None = None

    @property
    def text(self) -> str:
        from icalendar.parser import unescape_backslash

        return clean(unescape_backslash(self.raw))

    def split(self) -> list["Property"]:
        return [replace(self, raw=part) for part in re.split(r"(?<!\\),", self.raw)]

    @property
    def has_time(self) -> bool:
        return "T" in self.raw.upper()

    def instant(self, habits: Habits) -> datetime | None:
        """Return it in the zone that it names. A date, or a time in none, is in the owner's."""
        return read_as_written(
            self.raw, replace(habits, zone=self.zone) if self.zone and self.has_time else habits
        )


@dataclass(slots=True)
class Component:
    kind: str
    calendar_name: str
    properties: defaultdict[str, list[Property]] = field(default_factory=lambda: defaultdict(list))
    is_whole: bool = False
    damaged_lines: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> Property:
        return (self.properties.get(name) or [Property()])[0]

    def each(self, name: str) -> list[Property]:
        return self.properties.get(name, [])


def components(text: str) -> Iterator[Component]:
    """Each to-do, event and journal entry, without the alarms inside it."""
    current: Component | None = None
    calendar_name, inner = "", ""
    text = _FOLD.sub("", re.sub(r"\n\n+", "\n", text))
    zones = Zones(text)
    for line in filter(str.strip, text.split("\n")):
        name, found = _parse(line, zones)
        value = found.raw.strip().upper() if name in {"BEGIN", "END"} else ""
        if name == "BEGIN" and value in _KINDS:
            if current:
                yield current
            current, inner = Component(value, calendar_name), ""
        elif current is None:
            calendar_name = found.text if name == "X-WR-CALNAME" else calendar_name
        elif name == "END" and value == current.kind:
            current.is_whole = True
            yield current
            current = None
        elif inner or name == "BEGIN":
            inner = "" if name == "END" and value == inner else inner or value
        elif name:
            current.properties[name].append(found)
        else:
            current.damaged_lines.append(clean(line))
    if current:
        yield current


def _parse(line: str, zones: Zones) -> tuple[str, Property]:
    from icalendar.parser import Contentline

    try:
        name, parameters, value = Contentline(line).raw_parts()  # type: ignore[no-untyped-call]
    except ValueError:
        return "", Property()
    named = {key: str(item) for key, item in parameters.items()}
    return name.upper(), Property(value, named, zones.get(named.get("TZID", "")))
