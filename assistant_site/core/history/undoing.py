"""Undo and redo: put an entry's rows back as they were, unless that would lose something later."""

from collections import defaultdict
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import ProtectedError, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.errors import Stale
from assistant_site.core.history.changes import (
    RowChange,
    changes_of,
    reach_of_deleting,
    recorded_fields,
    stored_values,
    with_parts,
)
from assistant_site.core.history.recording import Outcome, acting_via
from assistant_site.core.models import HistoryEntry, Recorded, User, Values
from assistant_site.core.queries import find, in_batches
from assistant_site.core.transactions import exclusive

_Targets = dict[type[Recorded], dict[int, Values | None]]
"""What each row is to become, by model and id. None is for a row that is to go."""


class _Conflict(Exception):
    pass


_CONFLICTS = (_Conflict, IntegrityError, ProtectedError, ValidationError)


def undo(*, user: User, entries: QuerySet[HistoryEntry], entry_id: int) -> Outcome[HistoryEntry]:
    """Undo one of the entries that this person may read, or what is left of it to undo."""
    with exclusive():
        entry = find(entries, entry_id)
        if entry.undone_at:
            raise Stale(_("That was already undone."))
        holders = [holder for holder in with_parts([entry]) if not holder.undone_at]
        try:
            _replay(user, holders, backwards=True)
        except _CONFLICTS as error:
            message = _("Can’t undo: %(action)s. A later change conflicts; undo that one first.")
            raise Stale(message % {"action": entry}) from error
        if entry.whole and entry.whole.parts.filter(undone_at=None).count() == 1:
            holders.append(entry.whole)
        _mark(holders, undone_at=timezone.now(), undone_by=user, undone_via=acting_via())
        entry = find(entries, entry_id)
    return Outcome(entry, _("Undone: %(action)s") % {"action": entry}, entry)


def redo(*, user: User, entries: QuerySet[HistoryEntry], entry_id: int) -> Outcome[HistoryEntry]:
    """Do again what one of the entries that this person may read did before it was undone."""
    with exclusive():
        entry = find(entries, entry_id)
        if not entry.undone_at:
            raise Stale(_("That is not undone, so there is nothing to redo."))
        holders = list(with_parts([entry]))
        try:
            _replay(user, holders, backwards=False)
        except _CONFLICTS as error:
            message = _("Can’t redo: %(action)s. It conflicts with a change made since.")
            raise Stale(message % {"action": entry}) from error
        if entry.whole:
            holders.append(entry.whole)
        _mark(holders, undone_at=None, undone_by=None, undone_via="")
        _mark(holders, redone_at=timezone.now(), redone_by=user, redone_via=acting_via())
        entry = find(entries, entry_id)
    return Outcome(entry, _("Redone: %(action)s") % {"action": entry}, entry)


def _mark(entries: list[HistoryEntry], **columns: Any) -> None:
    HistoryEntry.objects.filter(pk__in=[entry.pk for entry in entries]).update(**columns)


def _replay(user: User, holders: list[HistoryEntry], *, backwards: bool) -> None:
    """Bring the entries' rows from `after` to `before`, or the other way."""
    leaving, reaching = ("after", "before") if backwards else ("before", "after")
    held = {holder: changes_of(holder) for holder in holders}
    by_model: dict[type[Recorded], list[RowChange]] = defaultdict(list)
    for changes in held.values():
        for change in changes:
            by_model[change.model].append(change)
    targets: _Targets = {}
    for model, changes in by_model.items():
        current = stored_values(model, (change.id for change in changes))
        for change in changes:
            if not _same(current.get(change.id), getattr(change, leaving)):
                raise _Conflict
            if not model.is_within_reach(change.versions[0], user.pk):
                raise _Conflict
            # With any column that the entry lacked, so that the way back loses nothing.
            setattr(change, leaving, current.get(change.id))
        targets[model] = {change.id: getattr(change, reaching) for change in changes}
    _restore(targets)
    for holder, changes in held.items():
        completed = [change.as_json() for change in changes]
        if completed != holder.changes:
            _mark([holder], changes=completed)


def _restore(targets: _Targets) -> None:
    # In this order, a unique value is free again before the row that had it comes back.
    updated = _update(targets)
    _remove(targets)
    remade = _remake(targets, updated=set(updated))
    _require_links(updated + remade)
    for row in updated + remade:
        row.check_restored()
    for model in targets:
        model.check_remade([row for row in remade if isinstance(row, model)])
    for row in remade:
        row.after_remade()


def _same(current: Values | None, recorded: Values | None) -> bool:
    if current is None or recorded is None:
        return current is recorded
    # A column that was erased, or that a later release added or removed, tells of no later change.
    return all(current[column] == recorded[column] for column in current.keys() & recorded.keys())


def _update(targets: _Targets) -> list[Recorded]:
    rows = []
    for model, by_id in targets.items():
        for pk, row in model._base_manager.in_bulk(list(by_id)).items():
            values = by_id[pk]
            if values is not None:
                rows.append(_write(row, values))
    return rows


def _remake(targets: _Targets, *, updated: set[Recorded]) -> list[Recorded]:
    rows = []
    for model, by_id in targets.items():
        for pk, values in by_id.items():
            row = model()
            row.pk = pk
            if values is not None and row not in updated:
                rows.append(_write(row, values))
    return rows


def _write(row: Recorded, values: Values) -> Recorded:
    for column, field in recorded_fields(type(row)).items():
        if column in values:
            setattr(row, column, field.to_python(values[column]))
    row.save()
    return row


def _remove(targets: _Targets) -> None:
    for model, by_id in targets.items():
        for batch in in_batches(pk for pk, values in by_id.items() if values is None):
            leaving = model._base_manager.filter(pk__in=batch)
            rows = list(leaving)
            for row in rows:
                row.before_unmade()
            for reached, ids in reach_of_deleting(rows):
                if any(pk not in targets.get(reached, ()) for pk in ids):
                    raise _Conflict
            leaving.delete()


def _require_links(rows: list[Recorded]) -> None:
    """Raise _Conflict if a row points at one that has gone. The database checks only at commit."""
    linked: dict[Any, set[int]] = defaultdict(set)
    for row in rows:
        for column, field in recorded_fields(type(row)).items():
            if field.is_relation and getattr(row, column) is not None:
                linked[field.related_model].add(getattr(row, column))
    for model, ids in linked.items():
        for batch in in_batches(ids):
            if model._base_manager.filter(pk__in=batch).count() < len(batch):
                raise _Conflict
