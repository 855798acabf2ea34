"""The tools for tasks and series."""

from typing import Annotated, Any, Literal

from django.utils.translation import gettext as _
from pydantic import Field

import series_app.actions
import tasks_app.actions
from assistant_site.api import actions, queries
from assistant_site.api.callers import Caller
from assistant_site.api.mcp import results
from assistant_site.api.mcp.results import Changed, LabelledTask, labelled_task
from assistant_site.api.mcp.server import tool
from assistant_site.api.models import Scope
from assistant_site.api.queries import TasksShown
from assistant_site.api.schemas import Done, undo_of
from assistant_site.api.values import (
    Clock,
    Day,
    Id,
    Limit,
    Minutes,
    Offset,
    Text,
    Weight,
    Words,
    series_key,
    to_change,
)
from assistant_site.capture.schemas import CapturedOut
from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from series_app.schemas import DueOut
from tasks_app.models import Status, Task
from tasks_app.queries import visible_tasks
from tasks_app.sharing import lists_in_common

_Clearable = Literal[
    "due", "due_time", "remind_before", "hidden_until", "list_name", "assignee", "tags", "notes"
]
_FIELDS = {"due": "due_on", "list_name": "task_list"}
_EMPTY: dict[str, Any] = {"tags": [], "notes": ""}


@tool("List tasks", Scope.READ)
def list_tasks(
    caller: Caller,
    show: TasksShown = "needs-you",
    query: Annotated[Words, Field(description="Only tasks with all of these words.")] = "",
    list_name: Annotated[Words, Field(description="Only tasks on this list.")] = "",
    limit: Limit = 20,
    offset: Offset = 0,
) -> results.Listed[LabelledTask]:
    """List or search tasks. By default: the open ones, most pressing first, each with the reason
    for its place, and then the candidates. Use it to find a task's id."""
    tasks = queries.listed_tasks(caller.user, show, list_name=list_name, words=query)
    page = queries.page_of(
        tasks, lambda rows: map(labelled_task, queries.tasks_out(caller.user, rows)), limit, offset
    )
    return results.listed(page)


@tool("Capture a task", Scope.SUGGEST, writes=True, repeatable=False)
def capture(
    caller: Caller,
    text: Annotated[Text, Field(description='One line, such as "pay rent friday !! #home".')],
    due: Annotated[Day | None, Field(description="Wins over a date in the text.")] = None,
    weight: Weight | None = None,
    candidate: Annotated[bool, Field(description="True if this is your idea, not theirs.")] = False,
    literal: Annotated[bool, Field(description="Read nothing into the text.")] = False,
) -> Done[CapturedOut]:
    """Add a new task from one line. A date or time in words, ! to !!! for weight, #list, @tag and
    +assignee are read from it, and a repeat such as "every monday" makes a series. To move or
    change a task that exists, use `update_task`. Where you may only suggest, the task is a
    candidate until the person confirms it, and a series or a new list is refused."""
    return actions.capture(
        caller=caller, line=text, due_on=due, weight=weight, candidate=candidate, literal=literal
    )


@tool("Update a task", Scope.FULL, alters=True)
def update_task(
    caller: Caller,
    task_id: Id,
    text: Text | None = None,
    due: Day | None = None,
    due_time: Annotated[Clock | None, Field(description="HH:MM. It needs a due date.")] = None,
    remind_before: Annotated[
        Minutes | None, Field(description="Minutes before its time, or -1 for no reminder.")
    ] = None,
    hidden_until: Annotated[Day | None, Field(description="Off Today until that day.")] = None,
    weight: Weight | None = None,
    list_name: Annotated[Words | None, Field(description="A private one is made if new.")] = None,
    assignee: Annotated[
        Words | None,
        Field(description="A member's name. A task on no list moves to one that the two share."),
    ] = None,
    tags: Annotated[list[Words] | None, Field(max_length=1000, description="All of them.")] = None,
    notes: Annotated[Text | None, Field(description="Markdown. Replaces the old notes.")] = None,
    status: Annotated[
        Literal["open", "done", "dropped"] | None,
        Field(description='"open" confirms a candidate, or reopens a closed task.'),
    ] = None,
    clear: Annotated[tuple[_Clearable, ...], Field(description="The fields to empty.")] = (),
) -> Changed[LabelledTask]:
    """Change one task: move it to another day, reword, assign, confirm, drop or reopen it. Find
    its id with `search`, `list_tasks` or `today`. A field that is left out or null stays as it is;
    to remove a value, name the field in `clear`."""
    given = {
        "text": text,
        "due_on": due,
        "due_time": due_time,
        "remind_before": remind_before,
        "hidden_until": hidden_until,
        "weight": weight,
        "task_list": list_name or None,
        "assignee": assignee or None,
        "tags": tags,
        "notes": notes,
    }
    cleared = {_FIELDS.get(name, name): _EMPTY.get(name) for name in clear}
    user, changes = caller.user, to_change(given, cleared)
    with recording(user) as log:
        task = find(visible_tasks(user), task_id)
        if changes:
            fields = _for_action(caller, task, changes)
            task = tasks_app.actions.edit_task(user=user, task_id=task_id, **fields).subject
        if status and status != task.status:
            task = _set_status(user, task, status)
        elif not changes:
            raise Stale if status else Refused(_("Give a field to change."))
    return _changed(user, log.outcome(task))


@tool("Finish a task", Scope.FULL, alters=True)
def finish_task(caller: Caller, task_id: Id) -> Changed[LabelledTask]:
    """Mark a task as done, by its id from `today` or `list_tasks`. The person can undo it."""
    return _changed(caller.user, tasks_app.actions.finish_task(user=caller.user, task_id=task_id))


@tool("Series that are due", Scope.READ)
def series_due(caller: Caller) -> DueOut:
    """The recurring series that ask for an answer, as warnings. Each has the key that
    `answer_warning` takes. Notes and diagnostics say why other series are silent."""
    return DueOut.of(caller.user)


@tool("Answer a series' warning", Scope.FULL, alters=True)
def answer_warning(
    caller: Caller,
    key: Annotated[Words, Field(description="The warning's key, such as 7:2031-03-04.")],
    answer: Literal["generate", "done", "defer", "ignore"],
    until: Annotated[Day | None, Field(description="For defer. Tomorrow if left out.")] = None,
    catch_up: Annotated[bool, Field(description="Answer for every missed date at once.")] = False,
) -> results.Answered:
    """Answer a warning from `series_due` as the person decides: generate makes its task, done
    records that they have done it, defer asks again later, and ignore skips that date. A key that
    was already answered changes nothing."""
    user, parsed, answers = caller.user, series_key(key), series_app.actions
    if catch_up if answer == "defer" else until:
        raise Refused(_("“until” goes only with defer, and “catch_up” only with the others."))
    outcome: Outcome[object]
    if answer == "generate":
        outcome = answers.generate_occurrence(user=user, key=parsed, catch_up=catch_up)
    elif answer == "done":
        outcome = answers.finish_occurrence(user=user, key=parsed, catch_up=catch_up or None)
    elif answer == "defer":
        outcome = answers.defer_occurrence(user=user, key=parsed, until=until)
    else:
        outcome = answers.ignore_occurrence(user=user, key=parsed, catch_up=catch_up)
    task = queries.task_out(user, outcome.subject) if isinstance(outcome.subject, Task) else None
    series = queries.series_out(user, parsed.series_id)
    return results.Answered(series, task, outcome.message, undo_of(outcome))


def _for_action(caller: Caller, task: Task, changes: dict[str, Any]) -> dict[str, Any]:
    """Return the changes with rows for names, and with a list that a new assignee shares."""
    user, fields = caller.user, actions.with_rows(caller, changes)
    member = fields.get("assignee") or user
    is_unlisted = not (task.task_list_id or task.parent_id or "task_list" in fields)
    if is_unlisted and member != user and lists_in_common(user, member).exists():
        fields["task_list"] = tasks_app.actions.list_with(user=user, member=member)
    return fields


def _set_status(user: User, task: Task, status: str) -> Task:
    if status == Status.DONE:
        action = tasks_app.actions.finish_task
    elif status == Status.DROPPED:
        action = tasks_app.actions.drop_task
    else:
        action = tasks_app.actions.reopen_task if task.is_closed else tasks_app.actions.confirm_task
    return action(user=user, task_id=task.pk).subject


def _changed(user: User, outcome: Outcome[Task]) -> Changed[LabelledTask]:
    return results.changed(outcome, labelled_task(queries.task_out(user, outcome.subject)))
