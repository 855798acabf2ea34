"""What is known of a stored row's past: what exports brought, and what was changed here."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time
from functools import cached_property
from itertools import groupby
from typing import Any

from django.db.models import Model

from assistant_site.core.models import HistoryEntry, StoredFile, User, Values
from assistant_site.core.models.files import RemovedFile, fingerprint
from assistant_site.transfer.export_format import Aspect, ExportTable
from assistant_site.transfer.models import Baseline, TaskImport

_ORIGIN = (
    *("owner_id", "created_at", "import_key", "task_list_id", "member_id"),
    *("task_id", "memory_id", "digest", "name"),  # Of a file.
)


def checksum(values: Iterable[object]) -> int:
    """Return a number for the values, which is the same for them as the history keeps them."""
    texts = [
        value.isoformat() if isinstance(value, date | time) else str(value) for value in values
    ]
    return zlib.crc32("\0".join(texts).encode("utf-8", "replace"))


class EarlierExports:
    """What the exports that were imported before said of one table."""

    def __init__(self, user: User, table: ExportTable) -> None:
        self._baselines = Baseline.objects.filter(owner=user, table=table.name).order_by("pk")
        self.latest_at = max(self._baselines.values_list("exported_at", flat=True), default=None)

    @cached_property
    def rows(self) -> dict[int, dict[str, int]]:
        """By row and aspect, the checksum of what was last said."""
        return {
            int(row_id): dict(zip(aspects, checksums, strict=True))
            for aspects, by_row in self._baselines.values_list("aspects", "checksums").iterator(1)
            for row_id, checksums in by_row.items()
        }

    def outdate(self, exported_at: datetime | None) -> bool:
        """Return True if one of them is newer than an export made at that time."""
        return bool(exported_at and self.latest_at and exported_at < self.latest_at)

    def follows(self, row_id: int, exported_at: datetime | None) -> bool:
        """Return True if an export made at that time follows those that brought the row."""
        if exported_at is None or row_id not in self.rows:
            return False
        earlier = self._baselines.filter(exported_at__lt=exported_at)
        return not self.outdate(exported_at) and earlier.exists()

    def said(self, row_id: int, aspect: Aspect, row: object) -> bool:
        """Return True if the last export to speak of the stored row agreed with `row`."""
        return self.rows.get(row_id, {}).get(aspect.name) == checksum(aspect.of(row))


@dataclass
class _Index:
    changed_at: dict[tuple[str, int, str], datetime] = field(default_factory=dict)
    held: dict[tuple[str, str, int], set[int]] = field(default_factory=dict)
    deleted: dict[str, dict[int, Values]] = field(default_factory=dict)

    def add(self, at: datetime, is_undone: bool, change: dict[str, Any]) -> None:
        label, row_id = change["model"], change["id"]
        before, after = change["before"] or {}, change["after"] or {}
        if change["before" if is_undone else "after"] is None:
            origin = {column: (before or after).get(column) for column in _ORIGIN}
            self.deleted.setdefault(label, {})[row_id] = origin
        for column in before.keys() & after.keys():
            if before[column] != after[column]:
                place = (label, row_id, column)
                self.changed_at[place] = max(at, self.changed_at.get(place, at))
                for value in (before[column], after[column]):
                    self.held.setdefault((label, column, checksum([value])), set()).add(row_id)


class LocalChanges:
    """What the history knows to have been changed here, other than by an import.

    It is read when it is first asked. It covers every member, so ask only of the importer's rows.
    """

    def changed_since(self, model: type[Model], row_id: int, aspect: Aspect, at: datetime) -> bool:
        places = ((model._meta.label_lower, row_id, column) for column in aspect.columns)
        return any(self._index.changed_at.get(place, at) > at for place in places)

    def that_once_had(self, model: type[Model], column: str, value: object) -> set[int]:
        """Return the ids of the rows that had the value before or after some change."""
        return self._index.held.get((model._meta.label_lower, column, checksum([value])), set())

    def deleted(self, model: type[Model]) -> dict[int, Values]:
        """Return by id what identified each row that was deleted, or whose making was undone."""
        return self._index.deleted.get(model._meta.label_lower, {})

    def removed_files(self, model: type[StoredFile]) -> set[tuple[int | None, str]]:
        """Return the holder's id and the fingerprint of each file that was removed."""
        holder, deleted = f"{model.holder_field}_id", self.deleted(model).values()
        traces = RemovedFile.objects.filter(model=model._meta.label_lower)
        return {
            *((v.get(holder), fingerprint(v["digest"], v["name"])) for v in deleted),
            *traces.values_list("holder_id", "fingerprint"),
        }

    @cached_property
    def _index(self) -> _Index:
        index = _Index()
        for at, is_undone, change in _changes():
            index.add(at, is_undone, change)
        return index


def _changes() -> Iterator[tuple[datetime, bool, dict[str, Any]]]:
    """Yield each change with when it was last made or undone, and whether it stands undone."""
    columns = ("pk", "whole_id", "made_at", "undone_at", "redone_at", "changes")
    entries = HistoryEntry.objects.order_by("pk").values_list(*columns, named=True).iterator(200)
    for _action, parts in groupby(entries, lambda entry: entry.whole_id or entry.pk):
        changes = [
            (part.undone_at or part.redone_at or part.made_at, bool(part.undone_at), change)
            for part in parts
            for change in part.changes
        ]
        if all(change["model"] != TaskImport._meta.label_lower for _at, _is, change in changes):
            yield from changes
