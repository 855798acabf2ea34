"""Make the schemas that pydantic writes true of the values that Forenoon gives."""

from typing import Any

_CLOCK = r"^[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?$"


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
        copy["pattern"] = _CLOCK
    return copy
