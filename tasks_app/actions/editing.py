"""Add tasks, and change what they say, where they are and when they are due."""

from collections.abc import Collection
from datetime import date, time
from typing import TypedDict, Unpack

from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web.dates import lazy_day_words
from tasks_app.actions.lists import check_plan
from tasks_app.models import Source, Status, Task, TaskList, validate_day
from tasks_app.queries import MOST_AT_ONCE, check_count, chosen_tasks, live_tasks, visible_tasks


class TaskFields(TypedDict, total=False):
    text: str
    notes: str
    due_on: date | None
    due_time: time | None
    hidden_until: date | None
    weight: int
    task_list: TaskList | None
    tags: list[str]
    parent: Task | None
    assignee: User | None


def add_task(
    *,
    user: User,
    candidate: bool = False,
    source: Source = Source.TYPED,
    moved_from: date | None = None,
    **fields: Unpack[TaskFields],
) -> Outcome[Task]:
    status = Status.CANDIDATE if candidate else Status.OPEN
    task = Task(owner=user, status=status, source=source, moved_from=moved_from, **fields)
    with recording(user) as log:
        store_task(user=user, task=task)
        if candidate:
            log.say(_("Suggested “%(text)s”"), text=task.text)
        elif task.added_by_id:
            log.say(_("Added “%(text)s” to %(list)s"), text=task.text, list=task.list_label(user))
        else:
            log.say(_("Added “%(text)s”"), text=task.text)
    return log.outcome(task)


def edit_task(*, user: User, task_id: int, **changes: Unpack[TaskFields]) -> Outcome[Task]:
    """Change the fields that are named, and no others."""
    with recording(user) as log:
        task = find(visible_tasks(user), task_id)
        for name, value in changes.items():
            setattr(task, name, value)
        if "due_time" not in changes and task.due_on is None:
            task.due_time = None
        if "assignee" not in changes:
            _release_if_unshared(task)
        store_task(user=user, task=task)
        log.say(_("Saved “%(text)s”"), text=task.text)
    return log.outcome(task)


def store_task(*, user: User, task: Task) -> Outcome[Task]:
    """Validate and write a task, and bring its subtasks along to its list."""
    with recording(user) as log:
        if task.parent_id is not None:
            find(visible_tasks(user), task.parent_id)
        check_plan(user=user, plan=task)
        log.save(task)
        left_behind = _left_behind(task)
        log.watch(Task, (below.pk for below in left_behind))
        for below in left_behind:
            below.task_list = task.task_list
            if below.owner_id != task.owner_id:
                below.settle_owner(mover_id=user.pk)
            _release_if_unshared(below)
            log.save(below)
        log.say(_("Saved “%(text)s”"), text=task.text)
    return log.outcome(task)


def move_tasks(
    *, user: User, task_ids: Collection[int], task_list: TaskList | None
) -> Outcome[list[Task]]:
    """Put tasks on a list. A subtask moves only together with the task that it is part of."""
    with recording(user) as log:
        list_id = task_list.pk if task_list else None
        tasks = [task for task in chosen_tasks(user, task_ids) if task.task_list_id != list_id]
        if not tasks:
            raise Stale
        for task in tasks:
            if task.parent is None:
                edit_task(user=user, task_id=task.pk, task_list=task_list)
            elif not _is_below_any(task, task_ids):
                message = _(
                    "“%(text)s” is part of “%(parent)s”, and stays on its list. "
                    "Move that task, or first detach this one on its own page."
                )
                names = {"text": one_line(task.text, 60), "parent": one_line(task.parent.text, 60)}
                raise Refused(message % names)
        log.say(
            ngettext_lazy("Moved %(count)d task", "Moved %(count)d tasks", "count"),
            count=len(tasks),
        )
    return log.outcome(chosen_tasks(user, task_ids))


def detach_task(*, user: User, task_id: int) -> Outcome[Task]:
    """Make a subtask a task of its own."""
    with recording(user) as log:
        if find(visible_tasks(user), task_id).parent_id is None:
            raise Stale
        task = edit_task(user=user, task_id=task_id, parent=None).subject
        log.say(_("Made “%(text)s” a task of its own"), text=task.text)
    return log.outcome(task)


def delete_tasks(*, user: User, task_ids: Collection[int]) -> Outcome[list[Task]]:
    """Delete tasks. Their subtasks become tasks of their own."""
    with recording(user) as log:
        tasks = chosen_tasks(user, task_ids)
        check_count(Task.objects.filter(Q(pk__in=task_ids) | Q(parent__in=task_ids)).count())
        log.say(_("Deleted “%(text)s”"), text=", ".join(task.text for task in tasks[:10]))
        log.delete(tasks)
    return log.outcome(tasks)


def reschedule_tasks(*, user: User, task_ids: Collection[int], due_on: date) -> Outcome[list[Task]]:
    validate_day(due_on)
    with recording(user) as log:
        tasks = chosen_tasks(user, task_ids)
        if not (tasks := [task for task in tasks if not task.is_closed and task.due_on != due_on]):
            raise Stale
        for task in tasks:
            task.due_on = due_on
            log.save(task)
        several = ngettext_lazy(
            "Moved %(count)d task to %(day)s", "Moved %(count)d tasks to %(day)s", "count"
        )
        words = _("Moved “%(text)s” to %(day)s") if len(tasks) == 1 else several
        log.say(words, count=len(tasks), text=tasks[0].text, day=lazy_day_words(due_on))
    return log.outcome(tasks)


def reschedule_late_tasks(*, user: User, due_on: date) -> Outcome[list[Task]]:
    late = live_tasks(user).filter(status=Status.OPEN, due_on__lt=user.today())
    oldest = late.order_by("due_on", "pk").values_list("pk", flat=True)[:MOST_AT_ONCE]
    return reschedule_tasks(user=user, task_ids=set(oldest), due_on=due_on)


def _left_behind(task: Task) -> list[Task]:
    """Return the subtasks, at any depth, that are not yet on the task's list."""
    family, level = [task], [task]
    while level:
        below = Task.objects.filter(parent__in=level).exclude(task_list=task.task_list_id)
        check_count(len(family) + below.count())
        level = list(below)
        family += level
    return family[1:]


def _release_if_unshared(task: Task) -> None:
    if not task.assignee_can_see():
        task.assignee = None


def _is_below_any(task: Task, task_ids: Collection[int]) -> bool:
    while task.parent:
        if (task := task.parent).pk in task_ids:
            return True
    return False
