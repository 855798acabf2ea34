"""Every write to tasks and lists.

Each action is one transaction and is kept in the history. One that finds its work already done, as
when a button is pressed twice, raises Stale and changes nothing.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, time
from itertools import chain, count
from typing import TypedDict, Unpack

from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django_stubs_ext import StrOrPromise

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Log, Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web.dates import lazy_day_words
from tasks_app import checklists, sharing
from tasks_app.models import (
    CLOSED,
    UNCLOSED,
    Membership,
    Plan,
    Source,
    Status,
    Task,
    TaskList,
    validate_day,
)
from tasks_app.models.lists import least_used_colour, name_key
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
    phone_name: str
    phone_uid: str
    phone_text: str
    remind_before: int | None
    reminder_set_by: User | None


class ListFields(TypedDict, total=False):
    name: str
    colour: str
    is_checklist: bool


@dataclass(frozen=True)
class AlreadyThere(Outcome[Task]):
    """The outcome of adding an item that its checklist is already showing."""


def add_task(
    *,
    user: User,
    candidate: bool = False,
    source: Source = Source.TYPED,
    moved_from: date | None = None,
    **fields: Unpack[TaskFields],
) -> Outcome[Task]:
    """Add an open task, or a candidate that waits to be confirmed.

    On a checklist that has the item already, that one is returned, and opened if it was ticked.
    """
    status = Status.CANDIDATE if candidate else Status.OPEN
    task = Task(owner=user, status=status, source=source, moved_from=moved_from, **fields)
    with recording(user) as log:
        if task.task_list_id is not None:
            find(sharing.visible_lists(user), task.task_list_id)
        item = checklists.same_item(task)
        was_showing = item is not None and not item.is_closed
        if item is None:
            store_task(user=user, task=task)
            words = _added_words(task)
        else:
            words = (
                _("“%(text)s” is already on %(list)s")
                if was_showing
                else _("“%(text)s” is back on %(list)s")
            )
            if not candidate:
                checklists.take_over(item, task)
                store_task(user=user, task=item)
            task = item
        log.say(words, text=task.text, list=task.list_label(user), name=str(task.assignee))
    outcome = log.outcome(task)
    return AlreadyThere(task, outcome.message, outcome.entry) if was_showing else outcome


def edit_task(*, user: User, task_id: int, **changes: Unpack[TaskFields]) -> Outcome[Task]:
    """Change the fields that are named, and no others."""
    with recording(user) as log:
        task = find(visible_tasks(user), task_id)
        for name, value in changes.items():
            setattr(task, name, value)
        if "due_time" not in changes and task.due_on is None:
            task.due_time = None
        if "assignee" not in changes:
            _unassign_if_unshared(task)
        store_task(user=user, task=task)
        log.say(_("Saved “%(text)s”"), text=task.text)
    return log.outcome(task)


def store_task(*, user: User, task: Task) -> Outcome[Task]:
    """Validate and write a task, and bring its subtasks along to its list."""
    with recording(user) as log:
        if task.parent_id is not None:
            find(visible_tasks(user), task.parent_id)
        if task.is_closed and not Task.objects.filter(pk=task.pk, status=task.status).exists():
            task.closed_by = user
        check_plan(user=user, plan=task)
        log.save(task)
        left_behind = _left_behind(task)
        log.watch(Task, (below.pk for below in left_behind))
        for below in left_behind:
            below.task_list = task.task_list
            if below.owner_id != task.owner_id:
                below.settle_owner(mover_id=user.pk)
            _unassign_if_unshared(below)
            log.save(below)
        log.say(_("Saved “%(text)s”"), text=task.text)
    return log.outcome(task)


def check_plan(*, user: User, plan: Plan) -> None:
    """Validate a task or series that this person is about to save, its list included."""
    if plan.task_list_id is not None:
        find(sharing.visible_lists(user), plan.task_list_id)
    plan.settle_owner(mover_id=user.pk)
    plan.settle_reminder(editor=user)
    plan.full_clean()


def finish_task(*, user: User, task_id: int) -> Outcome[Task]:
    return _change_status(user, task_id, UNCLOSED, Status.DONE, _("Completed “%(text)s”"))


def drop_task(*, user: User, task_id: int) -> Outcome[Task]:
    return _change_status(user, task_id, UNCLOSED, Status.DROPPED, _("Dropped “%(text)s”"))


def confirm_task(*, user: User, task_id: int) -> Outcome[Task]:
    return _change_status(user, task_id, [Status.CANDIDATE], Status.OPEN, _("Confirmed “%(text)s”"))


def reopen_task(*, user: User, task_id: int) -> Outcome[Task]:
    return _change_status(user, task_id, CLOSED, Status.OPEN, _("Reopened “%(text)s”"))


def finish_tasks(*, user: User, task_ids: Collection[int]) -> Outcome[list[Task]]:
    words = ngettext_lazy("Completed %(count)d task", "Completed %(count)d tasks", "count")
    return _close_several(user, task_ids, Status.DONE, words)


def drop_tasks(*, user: User, task_ids: Collection[int]) -> Outcome[list[Task]]:
    words = ngettext_lazy("Dropped %(count)d task", "Dropped %(count)d tasks", "count")
    return _close_several(user, task_ids, Status.DROPPED, words)


def reschedule_tasks(*, user: User, task_ids: Collection[int], due_on: date) -> Outcome[list[Task]]:
    validate_day(due_on)
    with recording(user) as log:
        tasks = chosen_tasks(user, task_ids)
        tasks = [task for task in tasks if not task.is_closed and task.due_on != due_on]
        if not tasks:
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
    """Give this person's late tasks a new due date: the oldest, if there are too many."""
    late = live_tasks(user).filter(status=Status.OPEN, due_on__lt=user.today())
    oldest = late.order_by("due_on", "pk").values_list("pk", flat=True)[:MOST_AT_ONCE]
    return reschedule_tasks(user=user, task_ids=set(oldest), due_on=due_on)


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


def list_named(*, user: User, name: str) -> TaskList:
    """Return the list that a typed name means, and add it if there is none."""
    with recording(user) as log:
        task_list = sharing.list_called(user, name) or add_list(user=user, name=name).subject
        log.say(_("Added the list “%(name)s”"), name=task_list.name)
    return task_list


def list_with(*, user: User, member: User) -> TaskList:
    """Return a list that only these two see, and add one such as "Nadia & Tom" if there is none."""
    with recording(user):
        found = sharing.list_for_two(user, member)
        if found:
            return found
        both = f"{str(user)[:45]} & {str(member)[:45]}"
        taken = {name_key(each.name) for each in sharing.visible_lists(user)}
        names = chain([both], (f"{both} {number}" for number in count(2)))
        name = next(name for name in names if name_key(name) not in taken)
        return add_list(user=user, name=name, members=[member]).subject


def add_list(
    *, user: User, members: Iterable[User] = (), **fields: Unpack[ListFields]
) -> Outcome[TaskList]:
    """Add a list. Unless a colour is given, it takes one that this person's other lists lack."""
    with recording(user) as log:
        fields.setdefault("colour", least_used_colour(sharing.colours_in_use(user)))
        task_list = TaskList(owner=user, **fields)
        task_list.full_clean()
        share_list(user=user, list_id=log.save(task_list).pk, members=members)
        log.say(_("Added the list “%(name)s”"), name=task_list.name)
    return log.outcome(task_list)


def edit_list(
    *,
    user: User,
    list_id: int,
    members: Iterable[User] | None = None,
    **changes: Unpack[ListFields],
) -> Outcome[TaskList]:
    """Change the fields that are named, and who shares the list if `members` is given."""
    with recording(user) as log:
        task_list = find(sharing.own_lists(user), list_id)
        for name, value in changes.items():
            setattr(task_list, name, value)
        task_list.full_clean()
        log.save(task_list)
        if members is not None:
            share_list(user=user, list_id=list_id, members=members)
        log.say(_("Saved the list “%(name)s”"), name=task_list.name)
    return log.outcome(task_list)


def share_list(*, user: User, list_id: int, members: Iterable[User]) -> Outcome[TaskList]:
    """Share a list with exactly these people."""
    with recording(user) as log:
        task_list = find(sharing.own_lists(user), list_id)
        wanted = {member.pk for member in members} - {user.pk}
        shares = list(task_list.memberships.all())
        log.delete([share for share in shares if share.member_id not in wanted])
        for member_id in sorted(wanted - {share.member_id for share in shares}):
            log.save(Membership(task_list=task_list, member_id=member_id))
        log.say(_("Changed who shares “%(name)s”"), name=task_list.name)
    return log.outcome(task_list)


def delete_list(*, user: User, list_id: int) -> Outcome[TaskList]:
    """Delete a list. Its tasks and series stay with their owner, on no list."""
    with recording(user) as log:
        task_list = find(sharing.own_lists(user), list_id)
        log.delete([task_list])
        log.say(_("Deleted the list “%(name)s”. Its tasks are kept."), name=task_list.name)
    return log.outcome(task_list)


def _added_words(task: Task) -> StrOrPromise:
    if task.status == Status.CANDIDATE:
        return _("Suggested “%(text)s”")
    if task.assignee_id and task.task_list_id:
        return _("Added “%(text)s” to %(list)s, for %(name)s")
    return _("Added “%(text)s” to %(list)s") if task.added_by_id else _("Added “%(text)s”")


def _change_status(
    user: User, task_id: int, expected: Collection[Status], status: Status, words: StrOrPromise
) -> Outcome[Task]:
    with recording(user) as log:
        task = find(visible_tasks(user), task_id)
        if task.status not in expected:
            raise Stale(_who_closed(task, user))
        task.set_status(status, by=user)
        log.save(task)
        if task.is_closed:
            _close_steps(log, user, [task], status)
        log.say(words, text=task.text)
    return log.outcome(task)


def _who_closed(task: Task, user: User) -> str:
    """Say who has finished or dropped the task, if that was someone else."""
    if not task.is_closed or task.closed_by in {None, user}:
        return ""
    is_done = task.status == Status.DONE
    words = _("Already done by %(name)s.") if is_done else _("Already dropped by %(name)s.")
    return words % {"name": task.closed_by}


def _close_several(
    user: User, task_ids: Collection[int], status: Status, words: StrOrPromise
) -> Outcome[list[Task]]:
    with recording(user) as log:
        tasks = [task for task in chosen_tasks(user, task_ids) if not task.is_closed]
        if not tasks:
            raise Stale
        for task in tasks:
            task.set_status(status, by=user)
            log.save(task)
        _close_steps(log, user, tasks, status)
        log.say(words, count=len(tasks))
    return log.outcome(tasks)


def _close_steps(log: Log, user: User, tasks: list[Task], status: Status) -> None:
    """Close the subtasks that a series gave these tasks, since its next task brings its own."""
    made = [task for task in tasks if task.source == Source.SERIES]
    for step in Task.objects.filter(parent__in=made, source=Source.SERIES, status__in=UNCLOSED):
        step.set_status(status, by=user)
        log.save(step)


def _left_behind(task: Task) -> list[Task]:
    """Return the subtasks, at any depth, that are not yet on the task's list."""
    family, level = [task], [task]
    while level:
        below = Task.objects.filter(parent__in=level).exclude(task_list=task.task_list_id)
        check_count(len(family) + below.count())
        level = list(below)
        family += level
    return family[1:]


def _unassign_if_unshared(task: Task) -> None:
    if not task.assignee_can_see():
        task.assignee = None


def _is_below_any(task: Task, task_ids: Collection[int]) -> bool:
    """Return True if the task is a subtask, at any depth, of one of those tasks."""
    while task.parent:
        if task.parent_id in task_ids:
            return True
        task = task.parent
    return False
