"""Insert many linked rows while holding the write lock as briefly as can be.

`bulk_create` spends most of its time turning values into SQL, inside the transaction. A draft has
had that done beforehand, and lacks only the ids of the rows that it links to.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from itertools import groupby
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Max, Model

from assistant_site.transfer.export_format import COMING, Table
from assistant_site.transfer.families import depths
from assistant_site.transfer.matching import Aspect


@dataclass(slots=True, eq=False)
class Draft:
    """One row of a file, on its way to being stored or to being found here already."""

    key: Hashable  # What other drafts call it.
    row: Any  # Unsaved. `Loader.resolve` fills in its links.
    values: list[Any]
    links: dict[str, Hashable]  # By column, the key of the row that it names.
    where: str
    unsaid: frozenset[str] = frozenset()  # The columns of which the file says nothing.
    people: Mapping[str, str] = field(default_factory=dict)  # By column, the file's user names.
    next_on: date | None = None  # For a series from another tool, the next date that it states.
    twin: Any = None  # The stored row that it is, as a named tuple.
    id: int | None = None
    taken: tuple[Aspect, ...] = ()  # What the twin is to take from it.
    left: tuple[Aspect, ...] = ()  # What differs, and stays as the twin has it.
    changes: Mapping[str, object] | None = None  # What the twin is to get besides.

    def set(self, **values: object) -> None:
        for column, value in values.items():
            setattr(self.row, column, value)
        self.values = _prepared(self.row)

    def unlink(self, column: str) -> None:
        del self.links[column]
        self.set(**{column: None})

    def differs_in(self, aspect: Aspect) -> list[str]:
        """Return the aspect's columns in which the file says otherwise than the twin."""
        return [
            column
            for column in aspect.columns
            if getattr(self.row, column) != getattr(self.twin, column) and column not in self.unsaid
        ]

    def takes(self, column: str) -> bool:
        return any(column in aspect.columns for aspect in self.taken)

    def final(self, column: str) -> Any:
        """Return the value that the stored row will have."""
        if self.changes and column in self.changes:
            return self.changes[column]
        return getattr(self.row if not self.twin or self.takes(column) else self.twin, column)

    def leave(self, column: str) -> None:
        """Do not take this column after all."""
        self.left += tuple(aspect for aspect in self.taken if column in aspect.columns)
        self.taken = tuple(aspect for aspect in self.taken if column not in aspect.columns)


@dataclass
class Sheet:
    """The drafts of one table, and by id the stored rows that they were held against."""

    table: Table
    drafts: dict[Hashable, Draft] = field(default_factory=dict)
    omitted: dict[Hashable, Draft] = field(default_factory=dict)
    stored: dict[int, Any] = field(default_factory=dict)

    def add(self, key: Hashable, row: Model, /, where: str = "", **links: Hashable) -> Draft:
        links = {column: target for column, target in links.items() if target}
        self.drafts[key] = Draft(key, row, _prepared(row), links, where)
        return self.drafts[key]

    def omit(self, drafts: Iterable[Draft]) -> None:
        for draft in list(drafts):
            self.omitted[draft.key] = self.drafts.pop(draft.key)

    @property
    def new(self) -> list[Draft]:
        return [draft for draft in self.drafts.values() if not draft.twin]

    @property
    def known(self) -> list[Draft]:
        return [draft for draft in self.drafts.values() if draft.twin]

    @property
    def updated(self) -> list[Draft]:
        return [draft for draft in self.drafts.values() if draft.taken or draft.changes]


class Loader:
    """The sheets of one import, by model, and the links between their drafts."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self.sheets = {sheet.table.model: sheet for sheet in sheets}

    def __getitem__(self, model: type[Model]) -> Sheet:
        return self.sheets[model]

    def target(self, draft: Draft, column: str, *, even_omitted: bool = False) -> Draft | None:
        """Return the draft that a link names, if the file has it."""
        if column not in draft.links:
            return None
        source: type[Model] = type(draft.row)
        model: Any = _columns(source)[column].related_model
        sheet, key = self.sheets[model], draft.links[column]
        return sheet.drafts.get(key) or (sheet.omitted.get(key) if even_omitted else None)

    def resolve(self, drafts: Iterable[Draft]) -> None:
        """Give the drafts' rows the ids that the rows they name have here, so far."""
        for draft in drafts:
            for column in draft.links:
                target = self.target(draft, column, even_omitted=True)
                setattr(draft.row, column, (target.id or COMING) if target else None)

    def insert(self, model: type[Model], drafts: list[Draft]) -> list[int]:
        """Return the new ids. Only inside `exclusive` are the rows after the last id just these."""
        made: list[int] = []
        for generation in generations(model, drafts):
            last = model._base_manager.aggregate(last=Max("pk"))["last"] or 0
            with connection.cursor() as cursor:
                cursor.executemany(_statement(model), [self._row(model, d) for d in generation])
            if model._meta.auto_field:
                ids = model._base_manager.filter(pk__gt=last).order_by("pk")
                for draft, row_id in zip(generation, ids.values_list("pk", flat=True), strict=True):
                    draft.id = row_id
                    made.append(row_id)
        return made

    def _row(self, model: type[Model], draft: Draft) -> list[Any]:
        for column in draft.links:
            target = self.target(draft, column)
            draft.values[_positions(model)[column]] = target.id if target else None
        return draft.values


def generations(model: type[Model], drafts: list[Draft]) -> Iterator[list[Draft]]:
    """The drafts in groups, each linking only to earlier groups."""
    own = next((name for name, c in _columns(model).items() if c.related_model is model), "")
    depth = depths({draft.key: draft.links.get(own) for draft in drafts})
    for _level, group in groupby(
        sorted(drafts, key=lambda d: depth[d.key]), lambda d: depth[d.key]
    ):
        yield list(group)


def _prepared(row: Model) -> list[Any]:
    database = connections[DEFAULT_DB_ALIAS]
    model: type[Model] = type(row)
    return [
        column.get_db_prep_save(column.pre_save(row, True), database)
        for column in _columns(model).values()
    ]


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
