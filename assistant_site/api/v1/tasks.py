"""Routes for tasks."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ninja import Query, Router
from pydantic import Field

from assistant_site.api.callers import Call, Caller
from assistant_site.api.models import Scope
from assistant_site.api.queries import TasksShown, listed_tasks, page_of, task_out, tasks_out
from assistant_site.api.schemas import Done, Page, done
from assistant_site.api.v1.inputs import READ, SUGGEST, PlanIn, Window, no_default
from assistant_site.api.values import Day, Id, Text, Words
from assistant_site.core.history import Outcome, recording
from assistant_site.core.queries import find
from tasks_app import actions
from tasks_app.models import Source, Task
from tasks_app.queries import visible_tasks
from tasks_app.schemas import TaskOut

router = Router(tags=["Tasks"])


class TasksWanted(Window):
    show: TasksShown = "needs-you"
    list_name: Words = Field(default="", alias="list")
    tag: Words = ""
    q: Words = Field(default="", description="Words in the text, notes or tags.")


class TaskChange(PlanIn):
    text: Text = Field(default="", json_schema_extra=no_default)
    due_on: Day | None = Field(default=None, alias="due")
    hidden_until: Day | None = None
    parent: Id | None = Field(default=None, description="The id of the task that this is part of.")

    def for_action(self, caller: Caller) -> dict[str, Any]:
        fields = super().for_action(caller)
        if self.parent is not None:
            fields["parent"] = find(visible_tasks(caller.user), self.parent)
        return fields


class TaskIn(TaskChange):
    text: Text
    candidate: bool = Field(default=False, description="Wait for the owner to confirm it.")


@router.get("/tasks", response=Page[TaskOut], auth=READ)
def list_tasks(request: Call, wanted: Query[TasksWanted]) -> Page[TaskOut]:
    """Open tasks in rank order with their reasons, then candidates. "all" is in order of id."""
    user = request.caller.user
    tasks = listed_tasks(
        user, wanted.show, list_name=wanted.list_name, tag=wanted.tag, words=wanted.q
    )
    return page_of(tasks, partial(tasks_out, user), wanted.limit, wanted.offset)


@router.post("/tasks", response={201: Done[TaskOut]}, auth=SUGGEST)
def add_task(request: Call, body: TaskIn) -> Done[TaskOut]:
    """Add a task exactly as given. Under "suggest" it is a candidate, and makes no new list."""
    caller = request.caller
    with recording(caller.user) as log:
        fields = body.for_action(caller)
        fields["candidate"] = body.candidate or not caller.may(Scope.FULL)
        task = actions.add_task(user=caller.user, source=Source.PROGRAM, **fields).subject
    return done(log.outcome(task), task_out(caller.user, task))


@router.get("/tasks/{int:task_id}", response=TaskOut, auth=READ)
def get_task(request: Call, task_id: int) -> TaskOut:
    """One task."""
    user = request.caller.user
    return task_out(user, find(visible_tasks(user), task_id))


@router.patch("/tasks/{int:task_id}", response=Done[TaskOut])
def edit_task(request: Call, task_id: int, body: TaskChange) -> Done[TaskOut]:
    """Change the fields that are given, and no others. Null clears one."""
    caller = request.caller
    with recording(caller.user) as log:
        fields = body.for_action(caller)
        task = actions.edit_task(user=caller.user, task_id=task_id, **fields).subject
    return done(log.outcome(task), task_out(caller.user, task))


@router.post("/tasks/{int:task_id}/done", response=Done[TaskOut])
def finish_task(request: Call, task_id: int) -> Done[TaskOut]:
    """Finish a task."""
    return _apply(actions.finish_task, request, task_id)


@router.post("/tasks/{int:task_id}/drop", response=Done[TaskOut])
def drop_task(request: Call, task_id: int) -> Done[TaskOut]:
    """Drop a task or a candidate."""
    return _apply(actions.drop_task, request, task_id)


@router.post("/tasks/{int:task_id}/confirm", response=Done[TaskOut])
def confirm_task(request: Call, task_id: int) -> Done[TaskOut]:
    """Turn a candidate into an open task."""
    return _apply(actions.confirm_task, request, task_id)


@router.post("/tasks/{int:task_id}/reopen", response=Done[TaskOut])
def reopen_task(request: Call, task_id: int) -> Done[TaskOut]:
    """Open a finished or dropped task again."""
    return _apply(actions.reopen_task, request, task_id)


def _apply(action: Callable[..., Outcome[Task]], request: Call, task_id: int) -> Done[TaskOut]:
    outcome = action(user=request.caller.user, task_id=task_id)
    return done(outcome, task_out(request.caller.user, outcome.subject))
