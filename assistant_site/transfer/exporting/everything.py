"""All of one person's data as one JSON document, written a row at a time."""

import base64
import json
from collections.abc import Iterator
from datetime import date, time
from typing import IO, Any

from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.transfer.readers.own_export import FORMAT, VERSION
from assistant_site.transfer.schemas import KINDS
from assistant_site.transfer.tables import PREFERENCES, TABLES, Table


def write(user: User, file: IO[bytes]) -> dict[str, int]:
    file.writelines(piece.encode() for piece in _pieces(user))
    return {table.name: table.rows_of(user).count() for table in TABLES if table.name in KINDS}


def _pieces(user: User) -> Iterator[str]:
    head = {
        "format": FORMAT,
        "version": VERSION,
        "exported_at": timezone.now(),
        "member": user.username,
        "preferences": {name: getattr(user, name) for name in ("first_name", *PREFERENCES)},
    }
    yield _as_json(head).removesuffix("}")
    for table in TABLES:
        yield f',\n"{table.name}": ['
        for number, row in enumerate(_rows(table, user)):
            yield f"{',' if number else ''}\n {_as_json(row)}"
        yield "\n]"
    yield "}\n"


def _rows(table: Table, user: User) -> Iterator[dict[str, Any]]:
    """A link to a row that the export lacks, such as someone else's task, is written as null."""
    columns = [f"{name}__username" if name in table.people else name for name in table.fields]
    held = {
        field.name: set(other.rows_of(user).values_list("pk", flat=True))
        for field in table.links.values()
        for other in TABLES
        if other.model is field.related_model and other.visible
    }
    for values in table.rows_of(user).order_by("pk").values_list("pk", *columns).iterator(200):
        row = dict(zip(["id", *table.fields], values, strict=True))
        yield row | {name: None for name, ids in held.items() if row[name] not in ids}


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=_as_text)


def _as_text(value: date | time | bytes) -> str:
    """Django's own encoder would cut a time to milliseconds."""
    return value.isoformat() if isinstance(value, date | time) else base64.b64encode(value).decode()
