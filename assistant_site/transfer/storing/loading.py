"""Insert many linked rows while holding the write lock as briefly as can be.

`bulk_create` spends most of its time turning values into SQL, inside the transaction. A draft has
had that done beforehand, and lacks only the ids of the rows that it links to.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Max, Model, QuerySet

from assistant_site.transfer.families import depths


@dataclass(frozen=True, slots=True)
class Draft:
    key: Hashable  # What other drafts call it.
    values: list[Any]
    links: dict[str, Hashable]  # By column, the key of the row that it names.
    identity: tuple[Any, ...]
    likeness: Hashable


@dataclass
class Sheet:
    """Drafts of one model. Each is new unless one of `stored` agrees in the `identity` columns.

    Failing that, a draft and a stored row are the same if they alone share a `likeness`.
    """

    stored: QuerySet[Any]
    identity: Sequence[str]
    likeness: Callable[[Any], Hashable] | None = None
    drafts: list[Draft] = field(default_factory=list)

    def add(self, key: Hashable, row: Model, /, **links: Hashable) -> None:
        database = connections[DEFAULT_DB_ALIAS]
        model: type[Model] = type(row)
        values = [
            column.get_db_prep_save(column.pre_save(row, True), database)
            for column in _columns(model).values()
        ]
        identity = tuple(getattr(row, column) for column in self.identity)
        links = {column: target for column, target in links.items() if target}
        likeness = self.likeness(row) if self.likeness else None
        self.drafts.append(Draft(key, values, links, identity, likeness))


class Loader:
    """Knows the id that each key was given, or already had. Give it sheets in order of links."""

    def __init__(self) -> None:
        self._ids: defaultdict[type[Model], dict[Hashable, int]] = defaultdict(dict)

    def new_in(self, sheet: Sheet) -> list[Draft]:
        """The drafts that are not stored yet. Rows that are alike pair off one to one."""
        model = sheet.stored.model
        stored = defaultdict(list)
        for row_id, *identity in sheet.stored.order_by("-pk").values_list("pk", *sheet.identity):
            stored[tuple(identity)].append(row_id)
        if not stored:
            return sheet.drafts
        new = []
        for draft in sheet.drafts:
            identity = tuple(
                self._linked(model, column, draft) if column in draft.links else value
                for column, value in zip(sheet.identity, draft.identity, strict=True)
            )
            if alike := stored.get(identity):
                self._ids[model][draft.key] = alike.pop()
            else:
                new.append(draft)
        return self._without_the_reworded(sheet, new)

    def _without_the_reworded(self, sheet: Sheet, drafts: list[Draft]) -> list[Draft]:
        if not (drafts and sheet.likeness):
            return drafts
        stored = defaultdict(list)
        for row in sheet.stored.iterator():
            stored[sheet.likeness(row)].append(row.pk)
        arriving = Counter(draft.likeness for draft in sheet.drafts)
        ids = self._ids[sheet.stored.model]
        paired, new = set(ids.values()), []
        for draft in drafts:
            alike = stored[draft.likeness] if draft.likeness else []
            if len(alike) == arriving[draft.likeness] == 1 and alike[0] not in paired:
                ids[draft.key] = alike[0]
            else:
                new.append(draft)
        return new

    def insert(self, model: type[Model], drafts: list[Draft]) -> list[int]:
        """Inside `exclusive`, where the rows after the last id are these and no others."""
        made: list[int] = []
        for generation in generations(model, drafts):
            last = model._base_manager.aggregate(last=Max("pk"))["last"] or 0
            with connection.cursor() as cursor:
                cursor.executemany(_statement(model), [self._row(model, d) for d in generation])
            if model._meta.auto_field:
                ids = model._base_manager.filter(pk__gt=last).order_by("pk")
                made += (new := list(ids.values_list("pk", flat=True)))
                self._ids[model].update(zip((d.key for d in generation), new, strict=True))
        return made

    def _row(self, model: type[Model], draft: Draft) -> list[Any]:
        for column in draft.links:
            draft.values[_positions(model)[column]] = self._linked(model, column, draft)
        return draft.values

    def _linked(self, model: type[Model], column: str, draft: Draft) -> int | None:
        target: Any = _columns(model)[column].related_model
        return self._ids[target].get(draft.links[column])


def generations(model: type[Model], drafts: list[Draft]) -> Iterator[list[Draft]]:
    """The drafts in groups, each linking only to earlier groups."""
    own = next((name for name, c in _columns(model).items() if c.related_model is model), "")
    depth = depths({draft.key: draft.links.get(own) for draft in drafts})
    for _level, group in groupby(
        sorted(drafts, key=lambda d: depth[d.key]), lambda d: depth[d.key]
    ):
        yield list(group)


@cache
def _columns(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {c.attname: c for c in model._meta.concrete_fields if c is not model._meta.auto_field}


@cache
def _positions(model: type[Model]) -> dict[str, int]:
    return {column: position for position, column in enumerate(_columns(model))}


def _statement(model: type[Model]) -> str:
    quote = connection.ops.quote_name
    columns = [quote(str(column.column)) for column in _columns(model).values()]
    return (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(columns)}) "
        f"VALUES ({', '.join(['%s'] * len(columns))})"
    )
