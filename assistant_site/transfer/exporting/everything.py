"""All of one person's data as one JSON document, written a row a line in constant memory."""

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
        "preferences": {name: getattr(user, name) for name in PREFERENCES},
    }
    yield _as_json(head).removesuffix("}")
    for table in TABLES:
        yield f',\n"{table.name}": ['
        for number, row in enumerate(_rows(table, user)):
            yield f"{',' if number else ''}\n {_as_json(row)}"
        yield "\n]"
    yield "}\n"


def _rows(table: Table, user: User) -> Iterator[dict[str, Any]]:
    names = ["id", *table.fields]
    for values in table.rows_of(user).order_by("pk").values_list("pk", *table.fields).iterator(200):
        yield dict(zip(names, values, strict=True))


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=_as_text)


def _as_text(value: date | time | bytes) -> str:
    """Django's own encoder would cut a time to milliseconds."""
    return value.isoformat() if isinstance(value, date | time) else base64.b64encode(value).decode()
