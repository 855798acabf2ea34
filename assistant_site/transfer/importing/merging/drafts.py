"""The rows of a file as unsaved models that link to each other, and how the new ones are stored."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from typing import Any, TypeVar

from django.db.models import Model

from assistant_site.transfer.export_format import COMING, Aspect, ExportTable

_ROWS_PER_INSERT = 500

Key = TypeVar("Key", bound=Hashable)


@dataclass(slots=True, eq=False)
class RowDraft:
    """One row of a file, on its way to being stored or to being found here already."""

    key: Hashable  # What other drafts call it.
    row: Any  # Unsaved. `Batch.resolve` fills in its links.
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

    table: ExportTable
    drafts: dict[Hashable, RowDraft] = field(default_factory=dict)
    omitted: dict[Hashable, RowDraft] = field(default_factory=dict)
    stored: dict[int, Any] = field(default_factory=dict)

    def add(self, key: Hashable, row: Model, /, where: str = "", **links: Hashable) -> RowDraft:
        links = {column: target for column, target in links.items() if target}
        self.drafts[key] = RowDraft(key, row, links, where)
        return self.drafts[key]

    def omit(self, drafts: Iterable[RowDraft]) -> None:
        for draft in list(drafts):
            self.omitted[draft.key] = self.drafts.pop(draft.key)

    @property
    def new(self) -> list[RowDraft]:
        return [draft for draft in self.drafts.values() if not draft.twin]

    @property
    def known(self) -> list[RowDraft]:
        return [draft for draft in self.drafts.values() if draft.twin]

    @property
    def updated(self) -> list[RowDraft]:
        return [draft for draft in self.drafts.values() if draft.taken or draft.changes]


class Batch:
    """The sheets of one import, by model, and the links between their drafts."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self.sheets = {sheet.table.model: sheet for sheet in sheets}

    def __getitem__(self, model: type[Model]) -> Sheet:
        return self.sheets[model]

    def target(
        self, draft: RowDraft, column: str, *, even_omitted: bool = False
    ) -> RowDraft | None:
        """Return the draft that a link names, if the file has it."""
        if column not in draft.links:
            return None
        model = self[type(draft.row)].table.links[column].related_model
        sheet, key = self.sheets[model], draft.links[column]
        return sheet.drafts.get(key) or (sheet.omitted.get(key) if even_omitted else None)

    def resolve(self, drafts: Iterable[RowDraft]) -> None:
        """Give the drafts' rows the ids that the rows they name have here, so far."""
        for draft in drafts:
            for column in draft.links:
                target = self.target(draft, column, even_omitted=True)
                setattr(draft.row, column, (target.id or COMING) if target else None)

    def insert(self, model: type[Model], drafts: list[RowDraft]) -> list[int]:
        """Store the drafts, each after the rows that it links to. Return the new ids."""
        for generation in self.generations(model, drafts):
            for draft in generation:
                for column in draft.links:
                    target = self.target(draft, column)
                    setattr(draft.row, column, target.id if target else None)
            model._base_manager.bulk_create([draft.row for draft in generation], _ROWS_PER_INSERT)
            for draft in generation:
                draft.id = draft.row.pk
        return sorted(draft.row.pk for draft in drafts)

    def generations(self, model: type[Model], drafts: list[RowDraft]) -> Iterator[list[RowDraft]]:
        """Yield the drafts in groups, each of which links only to earlier groups."""
        links = self[model].table.links
        own = next((column for column, link in links.items() if link.related_model is model), "")
        depth = depths({draft.key: draft.links.get(own) for draft in drafts})
        in_order = sorted(drafts, key=lambda draft: depth[draft.key])
        for _depth, group in groupby(in_order, lambda draft: depth[draft.key]):
            yield list(group)


def depths(parents: Mapping[Key, Key | None]) -> dict[Key, int]:
    """Return how many ancestors each key has. A ring is cut at one link."""
    depth: dict[Key, int] = {}
    for first in parents:
        line: dict[Key, None] = {}
        key: Key | None = first
        while key is not None and key in parents and key not in depth and key not in line:
            line[key], key = None, parents[key]
        above = -1 if key is None else depth.get(key, -1)
        depth.update((key, level) for level, key in enumerate(reversed(line), above + 1))
    return depth
