"""Rows as JSON values that compare equal exactly when the rows do."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Field, Model, QuerySet
from django.db.models.deletion import Collector

from assistant_site.core.models import Recorded, SearchField, Values

_IDS_PER_QUERY = 900  # Below the fewest variables that any SQLite allows.


@cache
def recorded_fields(model: type[Recorded]) -> dict[str, "Field[Any, Any]"]:
    return {
        field.attname: field
        for field in model._meta.concrete_fields
        if not (field.primary_key or field.name in model.unrecorded)
        and not isinstance(field, SearchField)
    }


def in_batches(ids: Iterable[int]) -> Iterator[list[int]]:
    ids = list(ids)
    for start in range(0, len(ids), _IDS_PER_QUERY):
        yield ids[start : start + _IDS_PER_QUERY]


def stored_values(model: type[Recorded], ids: Iterable[int]) -> dict[int, Values]:
    """The recorded columns of those of the rows that exist, as the database has them now."""
    columns = list(recorded_fields(model))
    return {
        row_id: dict(zip(columns, map(_as_json, values), strict=True))
        for batch in in_batches(ids)
        for row_id, *values in model._base_manager.filter(pk__in=batch).values_list("pk", *columns)
    }


def reach_of_deleting(rows: Sequence[Recorded]) -> Iterator[tuple[type[Recorded], list[int]]]:
    """The recorded rows that deleting these would delete or change, themselves included."""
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


def _as_json(value: Any) -> Any:
    return value.isoformat() if isinstance(value, date | time) else value
