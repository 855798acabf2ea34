"""PUT, DELETE and MOVE. Each is one entry in History, and its caller holds the write lock."""

from contextlib import suppress
from dataclasses import replace

from django.core.exceptions import ValidationError

from assistant_site.caldav import edits, items, repeats, returning, saving, todos
from assistant_site.caldav.edits import Edit
from assistant_site.caldav.items import Item, Place
from assistant_site.caldav.todos import Todo
from assistant_site.core.errors import Refused
from assistant_site.core.history import Outcome, recording
from series_app import actions as series_actions
from series_app.detection import State
from tasks_app import actions as task_actions
from tasks_app.models import Task


def put(place: Place, name: str, todo: Todo, *, device: int, is_current: bool) -> None:
    """Store an upload. A UID that is known elsewhere, or was deleted, is a move."""
    user = place.user
    with suppress(_CannotMove), recording(user):
        item = _known(place, todo.uid)
        is_back = item is None and returning.bring_back(place, name, todo)
        item = _known(place, todo.uid) if is_back else item
        if item:
            edit = edits.edit_of(item, place, name, todo, device=device, is_current=is_current)
            if is_back and todo.fields.parent and isinstance(item.row, Task):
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
        outcome.entry.request_key = returning.deletion_key(item.uid)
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
