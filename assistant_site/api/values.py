"""The kinds of value that the API and MCP accept. The models decide what is valid beyond that."""

import re
from datetime import date, time
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

from assistant_site.core.text.clipping import is_storable
from series_app.detection import Key

MOST_ROWS = 500

_CLOCK = r"^[0-9]{2}:[0-9]{2}(:[0-9]{2})?$"
_CLOCK_SCHEMA = r"^[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?$"


def _text(value: str) -> str:
    if not is_storable(value):
        raise ValueError(_("This holds a character that is not text."))
    return value


def _day(value: object) -> object:
    """Accept only YYYY-MM-DD. pydantic would read a number as seconds since 1970."""
    if isinstance(value, str) and re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", value):
        return value
    raise ValueError(_("Write a date as YYYY-MM-DD."))


def _clock(value: object) -> object:
    if isinstance(value, str) and re.fullmatch(_CLOCK, value):
        return value
    raise ValueError(_("Write a time as HH:MM, with no time zone."))


def _not_a_boolean(value: object) -> object:
    """Refuse `true`, which pydantic would take for the id 1."""
    if isinstance(value, bool):
        raise ValueError(_("Give a whole number."))
    return value


Text = Annotated[str, AfterValidator(_text)]
Words = Annotated[str, Field(max_length=2000), AfterValidator(_text)]
Day = Annotated[date, BeforeValidator(_day)]
Clock = Annotated[
    time, BeforeValidator(_clock), WithJsonSchema({"type": "string", "pattern": _CLOCK})
]
Id = Annotated[int, BeforeValidator(_not_a_boolean)]
Minutes = Annotated[int, BeforeValidator(_not_a_boolean)]
Month = Annotated[int, Field(ge=1, le=12), BeforeValidator(_not_a_boolean)]
Weight = Annotated[int, Field(ge=0, le=3, description="From 0 (normal) to 3 (urgent).")]
Limit = Annotated[int, Field(ge=1, le=MOST_ROWS)]
Offset = Annotated[int, Field(ge=0, le=100_000_000)]
Budget = Annotated[int, Field(ge=0, le=1_000_000, description="The most characters to give.")]


def series_key(text: str) -> Key:
    try:
        return Key.parse(text)
    except ValueError:
        raise ValidationError({"key": _("Write a key as ID:YYYY-MM-DD.")}) from None


def with_clock_times(schema: Any) -> Any:
    """Return a copy in which each time is described by a pattern.

    JSON Schema's format "time" requires an offset. Forenoon's times are on the owner's clock.
    """
    if isinstance(schema, list):
        return [with_clock_times(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {key: with_clock_times(part) for key, part in schema.items()}
    if copy.get("format") == "time":
        del copy["format"]
        copy["pattern"] = _CLOCK_SCHEMA
    return copy


def to_change(given: dict[str, Any], cleared: dict[str, Any]) -> dict[str, Any]:
    """Return the fields that a tool changes. A model may send null for one that it leaves alone."""
    changes = {name: value for name, value in given.items() if value is not None}
    if changes.keys() & cleared.keys():
        raise ValidationError({"clear": _("A field cannot be both given and cleared.")})
    return changes | cleared
