"""Put an entry's rows back as they were, unless that would lose or break something later."""

from collections import defaultdict
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import ProtectedError, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.errors import Stale
from assistant_site.core.history.recording import Outcome, acting_via, exclusive
from assistant_site.core.history.snapshots import (
    in_batches,
    reach_of_deleting,
    recorded_fields,
    stored_values,
)
from assistant_site.core.models import HistoryEntry, Recorded, User, Values
from assistant_site.core.queries import find

_Changes = dict[type[Recorded], dict[int, dict[str, Any]]]


class _Conflict(Exception):
    pass


def undo(*, user: User, entries: QuerySet[HistoryEntry], entry_id: int) -> Outcome[HistoryEntry]:
    """Undo one of the entries that this person may read."""
    with exclusive():
        entry = find(entries, entry_id)
        if entry.undone_at:
            raise Stale(_("That was already undone."))
        try:
            _restore(entry)
        except (_Conflict, IntegrityError, ProtectedError, ValidationError) as error:
            message = _("Can’t undo: %(action)s. A later change conflicts; undo that one first.")
            raise Stale(message % {"action": entry}) from error
        entry.undone_at, entry.undone_by, entry.undone_via = timezone.now(), user, acting_via()
        entry.save(update_fields=["undone_at", "undone_by", "undone_via"])
    return Outcome(entry, _("Undone: %(action)s") % {"action": entry})


def _restore(entry: HistoryEntry) -> None:
    changes: _Changes = defaultdict(dict)
    for change in entry.changes:
        changes[apps.get_model(change["model"])][change["id"]] = change
    for model, by_id in changes.items():
        current = stored_values(model, by_id)
        if not all(_same(current.get(pk), change["after"]) for pk, change in by_id.items()):
            raise _Conflict
    # In this order, a unique value is free again before the row that had it comes back.
    restored = _put_back(changes, were_deleted=False)
    _remove_created(changes)
    remade = _put_back(changes, were_deleted=True)
    _require_links(restored + remade)
    for row in restored + remade:
        row.check_restored()
    for row in remade:
        row.after_remade()


def _same(current: Values | None, recorded: Values | None) -> bool:
    if current is None or recorded is None:
        return current is recorded
    # A column that a later release added or removed says nothing about a later change.
    return all(current[column] == recorded[column] for column in current.keys() & recorded.keys())


def _put_back(changes: _Changes, *, were_deleted: bool) -> list[Recorded]:
    rows = []
    for model, by_id in changes.items():
        earlier = {
            pk: change["before"]
            for pk, change in by_id.items()
            if change["before"] is not None and (change["after"] is None) == were_deleted
        }
        stored = model._base_manager.in_bulk(list(earlier))
        for pk, values in earlier.items():
            row = stored.get(pk) or model()
            row.pk = pk
            for column, field in recorded_fields(model).items():
                if column in values:
                    setattr(row, column, field.to_python(values[column]))
            row.save()
            rows.append(row)
    return rows


def _remove_created(changes: _Changes) -> None:
    for model, by_id in changes.items():
        for batch in in_batches(pk for pk, change in by_id.items() if change["before"] is None):
            created = model._base_manager.filter(pk__in=batch)
            rows = list(created)
            for row in rows:
                row.before_unmade()
            for reached, ids in reach_of_deleting(rows):
                if any(pk not in changes.get(reached, ()) for pk in ids):
                    raise _Conflict
            created.delete()


def _require_links(rows: list[Recorded]) -> None:
    """The database would notice a link to a row that has gone only when it commits."""
    linked: dict[Any, set[int]] = defaultdict(set)
    for row in rows:
        for column, field in recorded_fields(type(row)).items():
            if field.is_relation and (target := getattr(row, column)) is not None:
                linked[field.related_model].add(target)
    for model, ids in linked.items():
        for batch in in_batches(ids):
            if model._base_manager.filter(pk__in=batch).count() < len(batch):
                raise _Conflict
