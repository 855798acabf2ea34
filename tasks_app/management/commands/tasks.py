"""The `tasks` command. Each handler's docstring is the help text of its verb."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from datetime import datetime, time
from functools import partial
from itertools import islice

from django.utils.translation import gettext as _

from assistant_site.core.commands import (
    PersonCommand,
    Reply,
    count,
    date_or_none,
    given,
    person_named,
    row_id,
)
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from tasks_app import actions, queries
from tasks_app.models import Status, Task, Weight
from tasks_app.queries import TaskRow, as_rows
from tasks_app.reminding import NO_REMINDER
from tasks_app.schemas import TaskOut


class Command(PersonCommand):
    help = "List, speak, edit, finish, drop, confirm or reopen tasks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(required=True, metavar="VERB")
        listing = self.verb(verbs, "list", _list)
        listing.add_argument("--all", action="store_true", help="hidden and closed tasks too")
        listing.add_argument("--limit", type=count, metavar="N", help="only the first N")
        self.verb(verbs, "say", _say)
        edit = self.verb(verbs, "edit", _edit)
        edit.add_argument("id", type=row_id, metavar="ID")
        option = partial(edit.add_argument, default=SUPPRESS)
        option("--text")
        option("--due", dest="due_on", type=date_or_none, metavar="DATE")
        option("--time", dest="due_time", type=_time_or_none, metavar="HH:MM")
        option("--remind", dest="remind_before", type=_minutes_or_none, metavar="MINUTES")
        option("--weight", type=int, choices=Weight.values)
        option("--list", dest="task_list", metavar="NAME")
        option("--assignee", metavar="NAME")
        changes = {"done": _done, "drop": _drop, "confirm": _confirm, "reopen": _reopen}
        for name, handler in changes.items():
            self.verb(verbs, name, handler).add_argument("id", type=row_id, metavar="ID")


def _time_or_none(text: str) -> time | None:
    try:
        return datetime.strptime(text, "%H:%M").time() if text else None  # noqa: DTZ007
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a time in the form HH:MM") from None


def _minutes_or_none(text: str) -> int | None:
    if text == str(NO_REMINDER):
        return NO_REMINDER
    return count(text) if text else None


def _list(user: User, options: Namespace) -> Reply:
    """the tasks that need you, in rank order"""
    if options.all:
        rows = as_rows(user, islice(queries.every_task(user), options.limit))
    else:
        rows = as_rows(user, queries.ranked(user, queries.live_tasks(user))[: options.limit])
    return Reply(
        [TaskOut.of(row) for row in rows],
        text="" if rows else _("No tasks."),
        columns=("ID", _("Task"), _("Due"), _("List"), _("Why")),
        rows=[
            (row.task.pk, row.task.text, row.task.due_on, row.task.list_label(user), _why(row))
            for row in rows
        ],
    )


def _say(user: User, options: Namespace) -> Reply:
    """the first tasks as a sentence or two, for a voice"""
    spoken = queries.spoken_list(user)
    return Reply({"text": spoken}, spoken)


def _edit(user: User, options: Namespace) -> Reply:
    """change the fields that are given; an empty value clears one"""
    fields = given(options, "text", "due_on", "due_time", "remind_before", "weight")
    if "assignee" in options:
        fields["assignee"] = person_named(options.assignee) if options.assignee else None
    with recording(user) as log:
        if "task_list" in options:
            name = options.task_list
            fields["task_list"] = actions.list_named(user=user, name=name) if name else None
        task = actions.edit_task(user=user, task_id=options.id, **fields).subject
    return Reply(TaskOut.of(queries.row_of(user, task)), log.outcome(task).message)


def _done(user: User, options: Namespace) -> Reply:
    """finish a task"""
    return _apply(actions.finish_task, user, options)


def _drop(user: User, options: Namespace) -> Reply:
    """drop a task or a candidate"""
    return _apply(actions.drop_task, user, options)


def _confirm(user: User, options: Namespace) -> Reply:
    """turn a candidate into an open task"""
    return _apply(actions.confirm_task, user, options)


def _reopen(user: User, options: Namespace) -> Reply:
    """open a finished or dropped task again"""
    return _apply(actions.reopen_task, user, options)


def _why(row: TaskRow) -> str:
    return row.reason_text if row.task.status == Status.OPEN else row.task.get_status_display()


def _apply(action: Callable[..., Outcome[Task]], user: User, options: Namespace) -> Reply:
    outcome = action(user=user, task_id=options.id)
    return Reply(TaskOut.of(queries.row_of(user, outcome.subject)), outcome.message)
