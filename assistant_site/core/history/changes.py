"""What an action did to each row, as the JSON values that a history entry keeps."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time
from functools import cache
from typing import Any, NamedTuple, Self

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS
from django.db.models import CASCADE, Field, Model, Q, QuerySet
from django.db.models.deletion import Collector

from assistant_site.core.models import HistoryEntry, Recorded, SearchField, Values
from assistant_site.core.queries import in_batches


class RowKey(NamedTuple):
    model: type[Recorded]
    id: int


class RowLink(NamedTuple):
    column: str
    target: RowKey
    cascades: bool


@dataclass
class RowChange:
    """A row's values before and after an action, or None where there was no row.

    A column is missing from them if its words were erased, or if a later release added it.
    """

    model: type[Recorded]
    id: int
    before: Values | None
    after: Values | None

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(apps.get_model(stored["model"]), stored["id"], stored["before"], stored["after"])

    def as_json(self) -> dict[str, Any]:
        label = self.model._meta.label_lower
        return {"model": label, "id": self.id, "before": self.before, "after": self.after}

    @property
    def key(self) -> RowKey:
        return RowKey(self.model, self.id)

    @property
    def versions(self) -> list[Values]:
        return [values for values in (self.before, self.after) if values is not None]

    @property
    def name(self) -> str:
        """What the row was called after the action, or before it if the action deleted it."""
        return str(self.versions[-1].get(naming_column(self.model), ""))

    @property
    def owner_id(self) -> int | None:
        return self.versions[-1].get(self.model.owner_column)

    def changed_columns(self) -> set[str]:
        before, after = self.before or {}, self.after or {}
        return {column for column in before | after if before.get(column) != after.get(column)}

    def links(self) -> Iterator[RowLink]:
        """Yield the recorded rows that this one pointed at, before or after."""
        for column, field in _link_fields(self.model).items():
            cascades = field.remote_field.on_delete is CASCADE
            for values in self.versions:
                if values.get(column) is not None:
                    yield RowLink(column, RowKey(field.related_model, values[column]), cascades)


@cache
def recorded_fields(model: type[Recorded]) -> dict[str, "Field[Any, Any]"]:
    """Return the fields that the history keeps of a model, by column."""
    return {
        field.attname: field
        for field in model._meta.concrete_fields
        if not (field.primary_key or field.name in model.unrecorded)
        and not isinstance(field, SearchField)
    }


@cache
def wording_columns(model: type[Recorded]) -> list[str]:
    """Return the model's columns that hold a person's words, the one that names a row first."""
    columns = {field.attname for field in model._meta.concrete_fields}
    return [column for column in model.wording if column in columns]


def naming_column(model: type[Recorded]) -> str:
    """Return the column that names a row of the model, or "" if none does."""
    return next(iter(wording_columns(model)), "")


def changes_of(entry: HistoryEntry) -> list[RowChange]:
    """Return the changes that the entry holds itself, without those of its parts."""
    return [RowChange.from_json(stored) for stored in entry.changes]


def with_parts(entries: Iterable[HistoryEntry]) -> Iterator[HistoryEntry]:
    """Yield the entries and their parts one at a time, each with its changes read."""
    ids = [entry.pk for entry in entries]
    found = HistoryEntry.objects.filter(Q(pk__in=ids) | Q(whole__in=ids))
    return found.order_by("pk").iterator(chunk_size=10)


def tally(entry: HistoryEntry, changes: Sequence[RowChange]) -> None:
    """Set the entry's `row_count` and `deletes` from its changes."""
    entry.row_count = len(changes)
    entry.deletes = any(
        change.after is None and change.owner_id == entry.actor_id and change.name
        for change in changes
    )


def only_deletes(entry: HistoryEntry) -> bool:
    """Return True if the entry did nothing but delete rows and clear the links to them."""
    changes = [change for holder in with_parts([entry]) for change in changes_of(holder)]
    gone = {change.key for change in changes if change.after is None}
    return all(
        change.changed_columns() <= {link.column for link in change.links() if link.target in gone}
        for change in changes
        if change.after is not None
    )


def stored_values(model: type[Recorded], ids: Iterable[int]) -> dict[int, Values]:
    """Return the recorded columns of each row that exists, as JSON values, by its id."""
    columns = list(recorded_fields(model))
    return {
        row_id: dict(zip(columns, map(_as_json, values), strict=True))
        for batch in in_batches(ids)
        for row_id, *values in model._base_manager.filter(pk__in=batch).values_list("pk", *columns)
    }


def reach_of_deleting(rows: Sequence[Recorded]) -> Iterator[tuple[type[Recorded], list[int]]]:
    """Yield the recorded rows that deleting these would delete or change, themselves included."""
    collector = Collector(using=DEFAULT_DB_ALIAS)
    collector.collect(rows)
    reached: list[tuple[type[Model], Any]] = [
        *collector.data.items(),
        *((queryset.model, queryset) for queryset in collector.fast_deletes),
        *(
            (field.model, group)
            for (field, _value), groups in collector.field_updates.items()
            for group in groups
        ),
    ]
    for model, group in reached:
        if not issubclass(model, Recorded):
            continue
        if isinstance(group, QuerySet):
            yield model, list(group.values_list("pk", flat=True))
        else:
            yield model, [row.pk for row in group]


def existing_rows(keys: Iterable[RowKey]) -> dict[RowKey, Recorded]:
    """Return those of the rows that exist, with one query for each model."""
    ids: dict[type[Recorded], set[int]] = defaultdict(set)
    for key in keys:
        ids[key.model].add(key.id)
    return {
        RowKey(model, row_id): row
        for model, wanted in ids.items()
        for row_id, row in model._base_manager.in_bulk(wanted).items()
    }


@cache
def _link_fields(model: type[Recorded]) -> dict[str, Any]:
    fields: dict[str, Field[Any, Any]] = recorded_fields(model)
    return {
        column: field
        for column, field in fields.items()
        if isinstance(field.related_model, type) and issubclass(field.related_model, Recorded)
    }


def _as_json(value: Any) -> Any:
    return value.isoformat() if isinstance(value, date | time) else value
