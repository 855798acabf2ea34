"""Say what an entry touched: which rows, which of their fields, and from what to what."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import takewhile
from typing import Any, Literal

from django.db.models import Field as ModelField
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from assistant_site.core.history.changes import (
    RowChange,
    RowKey,
    changes_of,
    existing_rows,
    naming_column,
    recorded_fields,
    with_parts,
    wording_columns,
)
from assistant_site.core.history.summaries import LONGEST_QUOTE, MOST_ROWS_READ
from assistant_site.core.models import HistoryEntry, User, Values
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web.dates import day_words, moment_words

_FIRST_ROWS = 5
_LONGEST_VALUE_IN_A_LIST = 60
_LONGEST_VALUE = 5_000

HeldChange = tuple[RowChange, bool]
"""A change, and whether it is undone."""


@dataclass(frozen=True)
class Difference:
    """One field in words. A side is None where there was no row."""

    field: str
    label: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Touch:
    """What an entry did to one row."""

    key: RowKey
    action: Literal["added", "changed", "deleted"]
    name: str
    differences: list[Difference]
    is_undone: bool

    @property
    def kind(self) -> str:
        return str(self.key.model._meta.verbose_name)

    @property
    def model_label(self) -> str:
        return self.key.model._meta.label_lower


def held_changes(entry: HistoryEntry) -> list[HeldChange]:
    """Return every change of an entry and of its parts."""
    return [
        (change, bool(holder.undone_at))
        for holder in with_parts([entry])
        for change in changes_of(holder)
    ]


def touches(user: User, changes: Sequence[HeldChange]) -> list[Touch]:
    """Describe changes that this person may read."""
    names = _names(user, [change for change, _is_undone in changes])
    return [_touch(held, names, _LONGEST_VALUE) for held in changes]


def first_touches(user: User, entries: Sequence[HistoryEntry]) -> dict[int, list[Touch]]:
    """Describe briefly the first few rows of each entry, by its id. A very large one gets none."""
    first: dict[int, list[HeldChange]] = {entry.pk: [] for entry in entries}
    for holder in with_parts(entry for entry in entries if 0 < entry.row_count <= MOST_ROWS_READ):
        own = first[holder.pk if holder.pk in first else holder.whole_id or 0]
        wanted = changes_of(holder)[: _FIRST_ROWS - len(own)]
        own += [(change, bool(holder.undone_at)) for change in wanted]
    names = _names(user, [change for own in first.values() for change, _is_undone in own])
    return {
        entry_id: [_touch(held, names, _LONGEST_VALUE_IN_A_LIST) for held in own]
        for entry_id, own in first.items()
    }


def _names(user: User, changes: Sequence[RowChange]) -> dict[RowKey, str]:
    """Return what the rows and their links are called, as far as this person may know."""
    names = {change.key: change.name for change in changes if change.name}
    wanted = [link.target for change in changes for link in change.links()]
    wanted += [change.key for change in changes if naming_column(change.model) and not change.name]
    for key, row in existing_rows(wanted).items():
        if isinstance(row, User) or row.is_visible_to(user.pk):
            names[key] = row.name_for(user.pk)
    return {key: one_line(name, LONGEST_QUOTE) for key, name in names.items()}


def _touch(held: HeldChange, names: dict[RowKey, str], longest: int) -> Touch:
    change, is_undone = held
    differences = []
    for column, field in _shown_fields(change):
        sides = [_words(field, values, names) for values in (change.before, change.after)]
        differences.append(Difference(column, str(field.verbose_name), *_clipped(sides, longest)))
    return Touch(
        change.key,
        "added" if change.before is None else "changed" if change.after else "deleted",
        one_line(change.name, LONGEST_QUOTE) or names.get(change.key, ""),
        differences,
        is_undone,
    )


def _shown_fields(change: RowChange) -> Iterable[tuple[str, "ModelField[Any, Any]"]]:
    """Yield the fields that changed, less the bookkeeping, which has no translated name."""
    changed = change.changed_columns()
    for column, field in recorded_fields(change.model).items():
        if column not in changed or not isinstance(field.verbose_name, Promise):
            continue
        if len(change.versions) == 1:
            is_shown = field.editable and change.versions[0][column] != field.get_default()
        elif all(column in values for values in change.versions):
            is_shown = field.editable or column == "owner_id"
        else:
            is_shown = column in wording_columns(change.model)
        if is_shown:
            yield column, field


def _words(field: Any, values: Values | None, names: dict[RowKey, str]) -> str | None:
    if values is None:
        return None
    if field.attname not in values:
        return _("(erased)")
    value = field.to_python(values[field.attname])
    if value in (None, "", []):
        return _("(none)")
    if field.is_relation:
        return names.get(RowKey(field.related_model, value), _("(no longer here)"))
    return str(dict(field.flatchoices).get(value, value)) if field.choices else _plain(value)


def _plain(value: object) -> str:
    match value:
        case bool():
            return _("yes") if value else _("no")
        case datetime():
            return moment_words(value)
        case date():
            return day_words(value)
        case time():
            return f"{value:%H:%M}"
        case list():
            return ", ".join(map(str, value))
    return str(value)


def _clipped(sides: list[str | None], longest: int) -> list[str | None]:
    """Cut long texts so that the place where they begin to differ is kept."""
    before, after = (side or "" for side in sides)
    if max(len(before), len(after)) <= longest:
        return sides
    alike = sum(takewhile(bool, map(str.__eq__, before, after)))
    start = max(alike - longest // 4, 0)
    return [side and _excerpt(side, start, start + longest) for side in sides]


def _excerpt(text: str, start: int, end: int) -> str:
    return ("…" if start else "") + text[start:end] + ("…" if len(text) > end else "")
