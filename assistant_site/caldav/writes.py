"""PUT, DELETE and MOVE. Each is one entry in History, and its caller holds the write lock."""

from contextlib import suppress
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction

from assistant_site.caldav import edits, items, repeats, saving, todos
from assistant_site.caldav.edits import Edit
from assistant_site.caldav.items import Item, Place
from assistant_site.caldav.todos import Todo
from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.history.changes import changes_of, recorded_fields, with_parts
from assistant_site.core.models import HistoryEntry, User
from assistant_site.dashboard.actions import undo_entry
from assistant_site.dashboard.queries import visible_history
from series_app import actions as series_actions
from series_app.detection import State
from tasks_app import actions as task_actions
from tasks_app.models import Task


def put(place: Place, name: str, todo: Todo, *, device: int, is_current: bool) -> None:
    """Store an upload. A UID that is known elsewhere, or was deleted by a phone, is a move."""
    user = place.user
    with suppress(_CannotMove), transaction.atomic():
        item = _known(place, todo.uid)
        is_back = item is None and _take_back_deletion(user, todo.uid)
        item = _known(place, todo.uid) if is_back else item
        if item:
            edit = edits.edit_of(item, place, name, todo, device=device, is_current=is_current)
            if is_back and isinstance(item.row, Task):
                edit = replace(edit, changed=edit.changed | {"parent"})
            is_here = item.place == place.number
            if (is_here and item.name != name) or (is_back and not is_here):
                edit = replace(edit, changed=edit.changed | {"place"})
            _change(item, edit)
            return
    edit = edits.new_edit(place, name, todo)
    with recording(user):
        for ended in place.series().filter(phone_uid=todo.uid, state=State.ENDED):
            repeats.forget_address(user, ended.pk)  # Or undoing its end would double it.
        if not (repeats.add_repeat(edit) or repeats.take_completed_copy(edit)):
            saving.add_task(edit)


def move(item: Item, place: Place, name: str) -> None:
    """Raise Refused if the item is not this member's to move there."""
    todo = todos.read(todos.write(item), place.user)
    _change(item, Edit(place, name, todo, frozenset({"place"})))


def delete(item: Item) -> None:
    """Delete a task, end a repeat, or ignore a due date."""
    user = item.user
    outcome: Outcome[object]
    if item.is_repeat:
        outcome = series_actions.end_series(user=user, series_id=item.row.pk)
    elif item.standing and item.standing.key:
        outcome = series_actions.ignore_occurrence(user=user, key=item.standing.key)
    else:
        outcome = task_actions.delete_tasks(user=user, task_ids=[item.row.pk])
    if outcome.entry:
        outcome.entry.request_key = _deletion_key(item.uid)
        outcome.entry.save(update_fields=["request_key"])


class _CannotMove(Refused):
    """The item is another member's, and stays on their list. A PUT then makes a copy."""


def _known(place: Place, uid: str) -> Item | None:
    """Return the item with this UID, in this collection rather than another, unless it ended."""
    found = [
        item
        for item in items.items_with_uid(place.user, uid)
        if not (item.standing and item.standing.facts.state is State.ENDED)
    ]
    return max(found, key=lambda item: item.place == place.number, default=None)


def _change(item: Item, edit: Edit) -> None:
    try:
        with recording(item.user):
            if item.is_repeat:
                repeats.edit_repeat(item, edit)
            elif item.standing and item.standing.key:
                saving.answer_date(item, item.standing.key, edit)
            elif isinstance(item.row, Task):
                is_repeated = "rule" in edit.changed
                if not (is_repeated and repeats.add_repeat(edit, instead_of=item.row)):
                    saving.edit_task(item.row, edit)
    except ValidationError as error:
        if "task_list" in getattr(error, "error_dict", ()):
            raise _CannotMove(" ".join(error.messages)) from error
        raise


def _deletion_key(uid: str) -> str:
    return f"caldav-delete-{items.digest(uid)}"


def _take_back_deletion(user: User, uid: str) -> bool:
    """Undo a phone's deletion of a UID, so that a task keeps its files, assignee and series."""
    deletions = visible_history(user).filter(request_key=_deletion_key(uid))
    entry = deletions.first()
    if entry is None or entry.undone_at:
        return False
    try:
        undo_entry(user=user, entry_id=entry.pk)
    except Stale:
        return _remake_task(user, entry)
    return True


def _remake_task(user: User, entry: HistoryEntry) -> bool:
    """Bring a task back without its family, which the phone has since deleted or moved."""
    changes = [change for holder in with_parts([entry]) for change in changes_of(holder)]
    tasks = [change for change in changes if change.model is Task and change.after is None]
    if not tasks or Task.objects.filter(pk=tasks[0].id).exists():
        return False
    with suppress(Refused, ValidationError), recording(user) as log:
        for change in tasks + [change for change in changes if change.model is not Task]:
            stored = change.model._base_manager.filter(pk=change.id).first()
            row = stored or change.model()
            row.pk = change.id
            if stored is None and change.after is not None:
                continue
            for column in change.changed_columns() - {"parent_id"}:
                field = recorded_fields(change.model)[column]
                if stored is None or getattr(stored, column) is None:
                    setattr(row, column, field.to_python((change.before or {})[column]))
            if isinstance(row, Task):
                task_actions.store_task(user=user, task=row)
            else:
                row.full_clean()
                log.save(row)
        return True
    return False
