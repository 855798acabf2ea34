"""Carry out a phone's edit of a task or of a series' due date, through the usual actions."""

from contextlib import suppress
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from assistant_site.caldav import items, todos
from assistant_site.caldav.edits import Edit
from assistant_site.caldav.items import Item, Place
from assistant_site.core.errors import Refused
from assistant_site.core.history import recording
from series_app import actions as series_actions
from series_app.detection import Key
from tasks_app import actions, checklists
from tasks_app.models import Source, Status, Task

_TASK_FIELDS = ("text", "notes", "due_on", "due_time", "hidden_until", "weight", "tags")


def add_task(edit: Edit, **unseen: object) -> None:
    """Add the task. An item that a checklist has already takes the address that the phone gave."""
    user = edit.place.user
    with recording(user) as log:
        task = Task(owner=user, task_list=edit.place.task_list, source=Source.PROGRAM)
        for name, value in (edit.values(*_TASK_FIELDS) | unseen).items():
            setattr(task, name, value)
        task.set_status(edit.fields.status)
        item = None if edit.fields.parent else _same_item(task)
        if item:
            checklists.take_over(item, task)
            item.set_status(task.status)
            task = item
        task.phone_name, task.phone_uid = edit.name, edit.todo.uid
        task.phone_text = str(todos.to_keep(edit.todo, awaited_parent=edit.fields.parent))
        actions.store_task(user=user, task=task)
        _join_family(edit.place, task, edit.fields.parent)
        log.say(_("Added “%(text)s”"), text=task.text)


def edit_task(task: Task, edit: Edit) -> None:
    user, values = edit.place.user, edit.values(*_TASK_FIELDS)
    with recording(user):
        parent = _awaited_parent(task, edit.place)
        if "parent" in edit.changed:
            parent = edit.fields.parent
        elif task.parent and "place" in edit.changed:
            parent = task.parent.uid
        if edit.changed & {"parent", "place"}:
            values["parent"] = None
        if "place" in edit.changed:
            values |= {"task_list": edit.place.task_list, **address_of(edit)}
        if values.get("due_on", task.due_on) is None:
            values["due_time"] = None
        values["phone_text"] = str(todos.to_keep(edit.todo, awaited_parent=parent))
        task = actions.edit_task(user=user, task_id=task.pk, **values).subject
        if edit.changed & {"parent", "place"}:
            _join_family(Place(user, task.task_list), task, parent)
        if task.status == Status.CANDIDATE:
            task = actions.confirm_task(user=user, task_id=task.pk).subject
        if "status" in edit.changed and edit.fields.status != task.status:
            _set_status(task, edit)


def answer_date(item: Item, key: Key, edit: Edit) -> None:
    """Take a tick as Generate and done, a new date as Defer, and any other edit as Generate."""
    user, status = edit.place.user, edit.fields.status
    changed = edit.changed - {"rest"}
    if status == Status.DROPPED:
        series_actions.ignore_occurrence(user=user, key=key)
        return
    if changed <= {"due_on"} and edit.fields.due_on:
        with suppress(Refused, ValidationError), recording(user):
            kept = str(todos.to_keep(edit.todo))
            series_actions.edit_series(user=user, series_id=item.row.pk, phone_text=kept)
            if changed:
                series_actions.defer_occurrence(user=user, key=key, until=edit.fields.due_on)
            return
    is_done = status == Status.DONE
    answer = series_actions.finish_occurrence if is_done else series_actions.generate_occurrence
    with recording(user) as log:
        task = answer(user=user, key=key).subject
        edit_task(task, replace(edit, changed=edit.changed - {"status"}))
        _join_family(edit.place, Task.objects.get(pk=task.pk), "")
        log.say(
            _("Completed “%(name)s”.") if is_done else _("Generated “%(name)s”."), name=task.text
        )


def address_of(edit: Edit) -> dict[str, str]:
    return {"phone_name": edit.name, "phone_uid": edit.todo.uid}


def _same_item(new: Task) -> Task | None:
    """Return the checklist's item that an upload repeats, unless subtasks name its UID."""
    item = None if new.status == Status.DROPPED else checklists.same_item(new)
    if item is None or item.subtasks.exists():
        return None
    is_earlier_purchase = new.closed_at and new.closed_at < item.created_at
    return None if is_earlier_purchase else item


def _set_status(task: Task, edit: Edit) -> None:
    user = edit.place.user
    if task.is_closed:
        actions.reopen_task(user=user, task_id=task.pk)
    if edit.fields.status == Status.DONE:
        actions.finish_task(user=user, task_id=task.pk)
    elif edit.fields.status == Status.DROPPED:
        actions.drop_task(user=user, task_id=task.pk)


def _awaited_parent(task: Task, place: Place) -> str:
    """Return the UID of the task that this one was sent as part of, if that has yet to come."""
    if "RELATED-TO" not in task.phone_text or task.parent_id:
        return ""
    return todos.read(todos.kept_sheet(task.phone_text), place.user).fields.parent


def _join_family(place: Place, task: Task, parent_uid: str) -> None:
    """Put a task under its parent, and under it the subtasks that arrived before it did."""
    found = items.items_with_uid(place.user, parent_uid) if parent_uid else []
    for item in found:
        if isinstance(item.row, Task) and item.place == place.number:
            _link(place, task, item.row.pk)
    line = todos.parent_line(task.uid)
    for child in place.tasks().filter(parent=None, phone_text__contains=f"\n{line}\n"):
        _link(place, child, task.pk)


def _link(place: Place, child: Task, parent_id: int) -> None:
    """Make a task a subtask. A link that would make a ring, or nest too deep, stays as text."""
    parent = Task.objects.get(pk=parent_id)
    kept = str(todos.with_parent(todos.kept_sheet(child.phone_text), ""))
    with suppress(ValidationError):
        actions.edit_task(user=place.user, task_id=child.pk, parent=parent, phone_text=kept)
