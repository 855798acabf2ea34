"""What is known of a stored row's past: what exports brought, and what was changed here."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from functools import cached_property
from itertools import groupby
from typing import Any

from django.db.models import Model

from assistant_site.core.models import HistoryEntry, User
from assistant_site.transfer.matching import Aspect
from assistant_site.transfer.models import Baseline, TaskImport
from assistant_site.transfer.tables import Table


def checksum(values: Iterable[object]) -> int:
    """Return a number for the values, which is the same for them as the history keeps them."""
    texts = [
        value.isoformat() if isinstance(value, date | time) else str(value) for value in values
    ]
    return zlib.crc32("\0".join(texts).encode("utf-8", "replace"))


class EarlierExports:
    """What the exports that were imported before said of one table."""

    def __init__(self, user: User, table: Table) -> None:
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

    def said(self, row_id: int, aspect: Aspect, row: object) -> bool:
        """Return True if the last export to speak of the stored row agreed with `row`."""
        return self.rows.get(row_id, {}).get(aspect.name) == checksum(aspect.of(row))


class LocalChanges:
    """What the history knows to have been changed here, other than by an import.

    It is read only once it is asked, and only about rows that the caller has found.
    """

    def changed_since(self, model: type[Model], row_id: int, aspect: Aspect, at: datetime) -> bool:
        changed_at, _held = self._index
        places = ((model._meta.label_lower, row_id, column) for column in aspect.columns)
        return any(changed_at.get(place, at) > at for place in places)

    def that_once_had(self, model: type[Model], column: str, value: object) -> set[int]:
        """Return the ids of the rows that had the value before or after some change."""
        _changed_at, held = self._index
        return held.get((model._meta.label_lower, column, checksum([value])), set())

    def deleted(self, model: type[Model]) -> Iterator[dict[str, Any]]:
        """Yield the last values of each row that was deleted, or whose making was undone."""
        for _at, is_undone, change in _changes():
            kept, lost = ("before", "after") if is_undone else ("after", "before")
            if change["model"] == model._meta.label_lower and change[kept] is None:
                yield change[lost]

    @cached_property
    def _index(
        self,
    ) -> tuple[dict[tuple[str, int, str], datetime], dict[tuple[str, str, int], set[int]]]:
        changed_at: dict[tuple[str, int, str], datetime] = {}
        held = defaultdict(set)
        for at, _is_undone, change in _changes():
            before, after = change["before"] or {}, change["after"] or {}
            for column in before.keys() & after.keys():
                if before[column] != after[column]:
                    place = (change["model"], change["id"], column)
                    changed_at[place] = max(at, changed_at.get(place, at))
                    for value in (before[column], after[column]):
                        held[change["model"], column, checksum([value])].add(change["id"])
        return changed_at, held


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
