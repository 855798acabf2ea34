"""One row of an export as an unsaved model, trusting nothing in it."""

import base64
import json
import math
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from assistant_site.core.models import Owned, User
from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.readers.dates import YEARS
from assistant_site.transfer.tables import Table
from mail_app.particulars import Particulars

_LONGEST_NAME = 150


@dataclass(frozen=True, slots=True)
class ExportedRow:
    id: int
    row: models.Model
    links: dict[str, int | None]  # By column, the file's ids of the rows that it names.
    people: dict[str, str]  # By column, the user names in it.
    unsaid: frozenset[str]  # The columns that it lacks, which have their defaults.


def read_row(table: Table, values: object, user: User) -> ExportedRow:
    if not isinstance(values, dict) or not _is_id(values.get("id")):
        raise ValidationError(_("It has no id."))
    fields, links, people = {}, {}, {}
    for name, field in table.fields.items():
        try:
            if name in table.people:
                people[field.attname] = read_name(values.get(name))
            elif field.is_relation:
                links[field.attname] = _link(values.get(name))
            else:
                fields[name] = read_value(
                    field, values[name] if name in values else field.get_default()
                )
        except ValidationError as error:
            raise ValidationError({name: error.messages}) from error
        except (ValueError, TypeError, OverflowError, AttributeError) as error:
            raise ValidationError({name: _("This value cannot be stored.")}) from error
    if issubclass(table.model, Owned):
        fields["owner_id"] = user.pk
    unsaid = frozenset(field.attname for name, field in table.fields.items() if name not in values)
    return ExportedRow(values["id"], table.model(**fields), links, people, unsaid)


def read_name(value: object) -> str:
    """Return a user name, or an empty text for nobody."""
    if not isinstance(value, str | None):
        raise TypeError
    return one_line(value or "", _LONGEST_NAME)


def _is_id(value: object) -> bool:
    return type(value) is int and value > 0


def _link(value: Any) -> int | None:
    if value is not None and not _is_id(value):
        raise ValueError
    return int(value) if value else None


def read_value(field: "models.Field[Any, Any]", given: Any) -> Any:
    if given is None:
        if not field.null:
            raise ValueError
        return None
    if isinstance(field, models.BinaryField):
        return base64.b64decode(given, validate=True)
    _require_storable(field, given)
    value = field.to_python(given)
    if isinstance(value, date) and value.year not in YEARS:
        raise ValueError
    if isinstance(value, datetime):
        if value.tzinfo is None:
            raise ValueError
        value = value.astimezone(UTC)  # PostgreSQL refuses offsets that Python allows.
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError
    if field.choices and not (field.blank and value == "") and value not in dict(field.flatchoices):
        raise ValueError
    field.run_validators(value)
    if field.name == "particulars":
        _require_particulars(value)
    return value


def _require_particulars(record: dict[str, Any]) -> None:
    """Later mail is compared with these, so a wrong shape would stop it from being judged."""
    Particulars.from_record(record)
    if not all(isinstance(item, str) for items in record.values() for item in items):
        raise ValueError


def _require_storable(field: "models.Field[Any, Any]", given: Any) -> None:
    if isinstance(field, models.JSONField):
        is_names = isinstance(given, list) and all(isinstance(item, str) for item in given)
        if not (is_names if field.default is list else isinstance(given, dict)):
            raise ValueError
        text = json.dumps(given, ensure_ascii=False, allow_nan=False).replace("\\\\", "")
        given = text.replace("\\u0000", "\0")
    elif isinstance(field, models.CharField | models.TextField) and not isinstance(given, str):
        raise ValueError
    if isinstance(given, str) and b"\0" in given.encode():
        raise ValueError
