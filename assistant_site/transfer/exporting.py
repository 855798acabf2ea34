"""Write out one person's data as it stands at one instant, while others go on writing.

JSON holds every row, and `import` reads it back. CSV holds the tasks, for a spreadsheet. Markdown
holds the memories, as an Obsidian vault. The zip holds all three, and the files.
"""

import base64
import codecs
import csv
import json
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import product
from typing import IO, Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.utils import timezone

from assistant_site.core.files import store
from assistant_site.core.models import User
from assistant_site.transfer.export_format import (
    FILE_TABLES,
    NAMED_TABLES,
    PREFERENCES,
    TABLES,
    ExportTable,
)
from assistant_site.transfer.formats.own_export import (
    FILES_NAME,
    FORMAT,
    JSON_NAME,
    TABLE_NAME,
    VERSION,
    folder_of,
)
from assistant_site.transfer.formats.values import FORMULA_STARTS
from assistant_site.transfer.report import KINDS
from assistant_site.transfer.vault import VaultWriter
from tasks_app.models import Task
from tasks_app.queries import visible_tasks

_COLUMNS = (
    *("id", "text", "status", "due", "due time", "weight", "list", "tags", "notes"),
    *("parent", "hidden until", "created", "closed"),
)


@dataclass(frozen=True)
class ExportWriter:
    """One form of export: what it holds, its file ending, and the function that writes it."""

    contents: str
    suffix: str
    write_to: Callable[[User, IO[bytes]], dict[str, int]]

    def write(self, user: User, file: IO[bytes]) -> dict[str, int]:
        """Write the person's data as it stands at one instant. Return how many of each kind."""
        with _snapshot():
            return self.write_to(User.objects.get(pk=user.pk), file)

    @property
    def is_everything(self) -> bool:
        return self.contents == "export"

    def file_name(self, user: User) -> str:
        return f"forenoon-{self.contents}-{user.today()}{self.suffix}"


def write_json(user: User, file: IO[bytes]) -> dict[str, int]:
    """Write every row as one JSON document, a row at a time."""
    file.writelines(piece.encode() for piece in _pieces(user))
    counted = (table for table in TABLES if table.name in KINDS and table not in FILE_TABLES)
    return {table.name: table.rows_of(user).count() for table in counted}


def write_csv(user: User, file: IO[bytes]) -> dict[str, int]:
    """Write the tasks so that a spreadsheet opens them without computing anything."""
    # Excel takes a file for UTF-8 only if it has the mark. Quoting every cell keeps one that is
    # opened with another separator from starting a formula in the middle of a text.
    table = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_ALL)
    table.writerow(_COLUMNS)
    for task in visible_tasks(user).select_related("task_list").order_by("pk").iterator():
        table.writerow(_guarded(cell) for cell in _cells(task, user))
    return {"tasks": visible_tasks(user).count()}


def write_markdown(user: User, file: IO[bytes]) -> dict[str, int]:
    """Write a zip with one Markdown file for each memory, and the memories' files."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        return {"memories": VaultWriter(archive, user, is_alone=True).write()}


def write_zip(user: User, file: IO[bytes]) -> dict[str, int]:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        with archive.open(JSON_NAME, "w", force_zip64=True) as member:
            counts = write_json(user, member)
        with archive.open(TABLE_NAME, "w") as member:
            write_csv(user, member)
        VaultWriter(archive, user, is_alone=False).write()
        _add_files(archive, user)
    return counts | count_files(user)


def count_files(user: User) -> dict[str, int]:
    """Return how many files the person's export names, for each kind that has any."""
    counts = {table.name: table.rows_of(user).count() for table in FILE_TABLES}
    return {kind: count for kind, count in counts.items() if count and kind in KINDS}


# Where two share a file ending, that ending chooses the first.
WRITERS = {
    "json": ExportWriter("export", ".json", write_json),
    "zip": ExportWriter("export", ".zip", write_zip),
    "csv": ExportWriter("tasks", ".csv", write_csv),
    "markdown": ExportWriter("memories", ".zip", write_markdown),
}


@contextmanager
def _snapshot() -> Iterator[None]:
    """Open a transaction that takes no write lock and sees nothing committed after it began."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.in_atomic_block:
        yield
    elif database.vendor == "sqlite":
        with _deferring(database), transaction.atomic():
            yield
    else:
        with transaction.atomic(), database.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield


@contextmanager
def _deferring(database: Any) -> Iterator[None]:
    """Begin transactions without the write lock, which the settings have every other one take."""
    database.ensure_connection()  # Connecting sets the mode.
    usual = database.transaction_mode
    database.transaction_mode = "DEFERRED"
    try:
        yield
    finally:
        database.transaction_mode = usual


def _pieces(user: User) -> Iterator[str]:
    head = {
        "format": FORMAT,
        "version": VERSION,
        "exported_at": timezone.now(),
        "member": user.username,
        "note": f"Files are only named here. The zip export has their bytes, in {FILES_NAME}/.",
        "preferences": {name: getattr(user, name) for name in ("first_name", *PREFERENCES)},
    }
    yield _as_json(head).removesuffix("}")
    for table in (*TABLES, *NAMED_TABLES):
        yield f',\n"{table.name}": ['
        for number, row in enumerate(_rows(table, user)):
            yield f"{',' if number else ''}\n {_as_json(row)}"
        yield "\n]"
    yield "}\n"


def _rows(table: ExportTable, user: User) -> Iterator[dict[str, Any]]:
    """Yield the table's rows. A link to a row that the export lacks is written as null."""
    columns = [f"{name}__username" if name in table.people else name for name in table.fields]
    held: defaultdict[str, set[int]] = defaultdict(set)
    for field, other in product(table.links.values(), (*TABLES, *NAMED_TABLES)):
        if other.model is field.related_model and other.visible:
            held[field.name].update(other.rows_of(user).values_list("pk", flat=True))
    for values in table.rows_of(user).order_by("pk").values_list("pk", *columns).iterator(200):
        row = dict(zip(["id", *table.fields], values, strict=True))
        yield row | {name: None for name, ids in held.items() if row[name] not in ids}


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=_as_text)


def _as_text(value: date | time | bytes) -> str:
    """Encode what JSON lacks. Django's own encoder would cut a time to milliseconds."""
    return value.isoformat() if isinstance(value, date | time) else base64.b64encode(value).decode()


def _cells(task: Task, user: User) -> list[object]:
    def local(instant: datetime | None) -> str | None:
        return f"{instant.astimezone(user.zone):%Y-%m-%d %H:%M:%S}" if instant else None

    return [
        *(task.pk, task.text, task.status, task.due_on, task.due_time, task.weight),
        *(task.task_list, ", ".join(task.tags), task.notes, task.parent_id, task.hidden_until),
        task.created_at.astimezone(user.zone),  # In full, since an import knows the task by it.
        local(task.closed_at),
    ]


def _guarded(cell: object) -> str:
    """Return a cell's text, with an apostrophe before anything that would be computed."""
    text = "" if cell is None else str(cell).strip()
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def _add_files(archive: zipfile.ZipFile, user: User) -> None:
    names = {
        digest: name
        for table in FILE_TABLES
        for digest, name in table.rows_of(user).values_list("digest", "name")
    }
    for digest, name in names.items():
        with suppress(FileNotFoundError):  # It was erased meanwhile, or is lost. Import says so.
            place = f"{FILES_NAME}/{folder_of(digest)}/{name}"
            archive.write(store.path_of(digest), place, zipfile.ZIP_STORED)
