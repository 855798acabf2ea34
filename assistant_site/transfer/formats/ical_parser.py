"""Parse an iCalendar file with the icalendar library, so that damage stays where it is."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from itertools import islice
from typing import Any

import icalendar
from django.utils.translation import gettext as _
from icalendar.parser.ical import ComponentIcalParser

from assistant_site.core.text.date_words import FIRST_DAY
from assistant_site.transfer.formats.dates import named_zone, read_as_written
from assistant_site.transfer.formats.entries import DateHabits, Unreadable
from assistant_site.transfer.formats.values import clean
from series_app import rrule

_KINDS = {"VTODO", "VEVENT", "VJOURNAL"}
_CLOCK_CHANGES = {"STANDARD", "DAYLIGHT"}
_MOST_ZONES = 100
_MOST_RULES = 100  # In one zone, whose whole history has about forty.


@dataclass(frozen=True, slots=True)
class Property:
    text: str = ""
    parameters: dict[str, str] = field(default_factory=dict)
    zone: tzinfo | None = None

    def split(self) -> list["Property"]:
        return [replace(self, text=part) for part in self.text.split(",")]

    @property
    def has_time(self) -> bool:
        return "T" in self.text.upper()

    def instant(self, habits: DateHabits) -> datetime | None:
        """Return it in the zone that it names. A date, or a time in none, is in the owner's."""
        if self.zone and self.has_time:
            habits = replace(habits, zone=self.zone)
        return read_as_written(self.text, habits)


@dataclass(frozen=True, slots=True)
class Component:
    """A to-do, event or journal entry. A property that it lacks has an empty text."""

    kind: str
    calendar_name: str
    properties: dict[str, list[Property]]
    is_whole: bool
    errors: list[str]

    def __getitem__(self, name: str) -> Property:
        return (self.each(name) or [Property()])[0]

    def each(self, name: str) -> list[Property]:
        return self.properties.get(name, [])


def components(text: str) -> list[Component]:
    """Return the file's to-dos, events and journal entries, in order."""
    # The outer component takes any stray line before or after the calendar.
    parser = _TolerantParser(f"BEGIN:X-FILE\n{text.lstrip()}")
    try:
        parser.parse()
    except ValueError as error:
        raise Unreadable(_("It cannot be read: %(cause)s.") % {"cause": error}) from error
    definitions = [one for one in parser.begun if one.name == "VTIMEZONE" and parser.has_ended(one)]
    zones = {str(one.get("TZID")): _own_zone(one) for one in definitions[:_MOST_ZONES]}
    found, calendar_name = [], ""
    for one in parser.begun:
        if one.name == "VCALENDAR":
            calendar_name = clean(str(one.get("X-WR-CALNAME", "")))
        elif one.name in _KINDS:
            properties = {name: _properties(values, zones) for name, values in one.items()}
            errors = [clean(message) for _name, message in one.errors]
            found.append(
                Component(one.name, calendar_name, properties, parser.has_ended(one), errors)
            )
    return found


class _TolerantParser(ComponentIcalParser):
    """The library's parser, which as it comes refuses a whole file for one bad line."""

    datetime_names = ()  # Zones are looked up per file, in `_properties`.

    def __init__(self, text: str) -> None:
        super().__init__(text, icalendar.ComponentFactory(), icalendar.Component.types_factory)
        self.begun: list[Any] = []
        self._ended: set[int] = set()

    def has_ended(self, component: icalendar.Component) -> bool:
        return id(component) in self._ended

    def handle_begin_component(self, vals: str) -> None:
        super().handle_begin_component(vals.strip())
        self.begun.append(self.component)
        self.begun[-1].ignore_exceptions = True

    def handle_end_component(self, vals: str) -> None:
        if self.component is not None and self.component.name == vals.strip().upper():
            self._ended.add(id(self.component))
            # Told the name, the library would keep a VTIMEZONE for every later file, whoever's.
            super().handle_end_component("")

    def get_factory_for_property(self, name: str, params: icalendar.Parameters) -> Any:
        """Keep values as they are written, since a to-do's import key is made of them."""
        if name == "CATEGORIES":
            return icalendar.vCategory  # Whatever type its VALUE parameter claims.
        if self.component and self.component.name in _CLOCK_CHANGES:
            return super().get_factory_for_property(name, params)
        return icalendar.vText


def _properties(values: Any, zones: dict[str, tzinfo | None]) -> list[Property]:
    found = []
    for value in values if isinstance(values, list) else [values]:
        parameters = {key: str(item) for key, item in value.params.items()}
        zone_name = parameters.get("TZID", "")
        zone = zones.get(zone_name) or named_zone(zone_name)
        texts = value.cats if isinstance(value, icalendar.vCategory) else [value]
        found += [Property(clean(str(text)), parameters, zone) for text in texts]
    return found


def _own_zone(definition: icalendar.Timezone) -> tzinfo | None:
    """Return the zone that the file defines, unless it is damaged or copies one like Asia/Baku."""
    name, changes = str(definition.get("TZID")), definition.subcomponents
    if ("/" in name and named_zone(name)) or any(change.errors for change in changes):
        return None
    rules = [change["RRULE"] for change in changes if "RRULE" in change]
    if len(rules) > _MOST_RULES or not all(map(_is_once_a_year, rules)):
        return None
    try:
        zone: tzinfo = definition.to_tz(lookup_tzid=False)
        datetime(2000, 1, 1, tzinfo=UTC).astimezone(zone)  # Some damage shows only in use.
    except (ValueError, TypeError, LookupError, OverflowError):
        return None
    return zone


def _is_once_a_year(rule: Any) -> bool:
    """Return True for a clock change. Another rule could take hours to follow from 1601."""
    if not isinstance(rule, icalendar.vRecur):
        return False
    days = rule.copy()
    for part in ("BYHOUR", "BYMINUTE", "BYSECOND"):
        if len(days.pop(part, None) or []) > 1:
            return False
    try:
        text = days.to_ical().decode()  # type: ignore[no-untyped-call]
        endless = rrule.parse(text, FIRST_DAY).endless()
    except rrule.RuleError:
        return False
    return [day.year - FIRST_DAY.year for day in islice(rrule.dates(endless), 3)] == [0, 1, 2]
