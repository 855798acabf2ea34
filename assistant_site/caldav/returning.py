"""Bring back what was deleted when a phone uploads it, with its files, assignee and series."""

from contextlib import suppress
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db.models import Q

from assistant_site.caldav import edits, items
from assistant_site.caldav.items import Place
from assistant_site.caldav.todos import Todo
from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import recording
from assistant_site.core.history.changes import RowChange, changes_of, recorded_fields, with_parts
from assistant_site.core.models import HistoryEntry, Recorded, User
from assistant_site.dashboard.actions import undo_entry
from assistant_site.dashboard.queries import visible_history
from series_app.models import Series
from tasks_app import checklists
from tasks_app.changes import changes_in
from tasks_app.models import Task
from tasks_app.models.plan import derived_uid

_DELETES = '"after": null'  # As both databases write a change that leaves no row.


def deletion_key(uid: str) -> str:
    return f"caldav-delete-{items.digest(uid)}"


def bring_back(place: Place, name: str, todo: Todo) -> bool:
    """Undo a phone's deletion of the to-do, or else remake its task. Return False if neither."""
    user = place.user
    entry = visible_history(user).filter(request_key=deletion_key(todo.uid)).first()
    if entry and not entry.undone_at:
        with suppress(Stale):
            undo_entry(user=user, entry_id=entry.pk)
            return True
    if not (entry or edits.is_stamped(todo) or changes_in(place.number).filter(phone_name=name)):
        return False  # It is new, as most are, and the history need not be searched.
    deletes = Q(changes__icontains=_DELETES) | Q(parts__changes__icontains=_DELETES)
    deletions = HistoryEntry.objects.filter(deletes, undone_at=None)
    for entry in visible_history(user).filter(pk__in=deletions):
        changes = [change for holder in with_parts([entry]) for change in changes_of(holder)]
        for change in changes:
            if _deletes_task(change, todo.uid):
                return _remake(user, change, changes)
    return False


def _deletes_task(change: RowChange, uid: str) -> bool:
    if change.model is not Task or change.before is None or change.after is not None:
        return False
    derived = derived_uid("task", change.id, datetime.fromisoformat(change.before["created_at"]))
    return uid == (change.before.get("phone_uid") or derived)


def _remake(user: User, deleted: RowChange, changes: list[RowChange]) -> bool:
    """Bring back one task of an entry, and what pointed at it. The rest of the entry stands."""
    became_a_series = any(one.model is Series and one.before is None for one in changes)
    if became_a_series or Task.objects.filter(pk=deleted.id).exists():
        return False
    linked = [one for one in changes if any(link.target == deleted.key for link in one.links())]
    with suppress(Refused, ValidationError), recording(user) as log:
        task = _as_before(deleted, Task())
        if isinstance(task, Task) and checklists.same_item(task):
            return False  # The list has it anew, and the upload joins that.
        log.save(task)
        for change in linked:
            stored = change.model._base_manager.filter(pk=change.id).first()
            if stored or (change.after is None and change.model is not Task):
                log.save(_as_before(change, stored or change.model()))
        return True
    return False


def _as_before(change: RowChange, row: Recorded) -> Recorded:
    """Give the row what the change took from it, less the links that can no longer hold."""
    row.pk = change.id
    fields, before = recorded_fields(change.model), change.before or {}
    for column in change.changed_columns() & before.keys() & fields.keys():
        field, value = fields[column], fields[column].to_python(before[column])
        if field.related_model and not field.related_model._base_manager.filter(pk=value):
            continue
        if row._state.adding or getattr(row, column) is None:
            setattr(row, column, value)
    if isinstance(row, Task):
        if row.parent and row.parent.task_list_id != row.task_list_id:
            row.parent = None
        if not row.assignee_can_see():
            row.assignee = None
    row.full_clean()
    return row
