"""The writes that the scope "suggest" allows in part. Every other write needs "full".

Under "suggest" a task is a candidate, a memory is an episode, and nothing else is made.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from assistant_site.api.callers import Caller, Forbidden
from assistant_site.api.models import Scope
from assistant_site.api.queries import member_named
from assistant_site.api.schemas import Done, done
from assistant_site.capture.actions import store_capture
from assistant_site.capture.grammar import Capture, Kind
from assistant_site.capture.schemas import CapturedOut
from assistant_site.capture.understanding import read_with_options
from assistant_site.core.history import Outcome
from memory_app import models as memory
from memory_app.actions import add_memory
from tasks_app.actions import AlreadyThere, list_named
from tasks_app.models import Source, TaskList
from tasks_app.sharing import list_called


def capture(
    *,
    caller: Caller,
    line: str,
    due_on: date | None = None,
    weight: int | None = None,
    candidate: bool = False,
    literal: bool = False,
    dry_run: bool = False,
) -> Done[CapturedOut]:
    read = read_with_options(
        caller.user,
        line,
        literal=literal,
        due_on=due_on,
        weight=weight,
        may_choose_list=caller.may(Scope.FULL),
    )
    with transaction.atomic():  # A dry run meets the same checks, and is then taken back.
        if not caller.may(Scope.FULL):
            read = _as_suggestion(caller, read)
            candidate = read.kind is Kind.TASK
        outcome = store_capture(
            user=caller.user,
            capture=read,
            candidate=candidate,
            source=Source.PROGRAM,
            suggested=not caller.may(Scope.FULL),
        )
        transaction.set_rollback(dry_run)
    if dry_run:
        would_add = _("Would add “%(text)s”") % {"text": read.text}
        said = outcome.message if isinstance(outcome, AlreadyThere) else would_add
        return Done(CapturedOut.of(read, None), said, undo=None)
    return done(outcome, CapturedOut.of(read, outcome.subject.pk))


def remember(
    *,
    caller: Caller,
    text: str,
    kind: str | None = None,
    category: str = memory.Category.FACT,
    project: str = "",
    tags: Sequence[str] = (),
    source: str = "",
) -> Outcome[memory.Memory]:
    """Add a memory. With no `kind` it is a note, or an episode if the caller may only suggest."""
    kind = kind or (memory.Kind.NOTE if caller.may(Scope.FULL) else memory.Kind.EPISODE)
    caller.require(Scope.FULL if kind == memory.Kind.NOTE else Scope.SUGGEST)
    return add_memory(
        user=caller.user,
        text=text,
        kind=kind,
        category=category,
        project=project,
        tags=tags,
        source=source or caller.name,
        suggested=not caller.may(Scope.FULL),
    )


def with_rows(caller: Caller, fields: dict[str, Any]) -> dict[str, Any]:
    """Return the fields with rows for the names of a list and an assignee. This may make a list."""
    rows: dict[str, Any] = dict.fromkeys(fields.keys() & {"task_list", "assignee"})
    if fields.get("task_list"):
        rows["task_list"] = _list_for(caller, fields["task_list"])
    if fields.get("assignee"):
        rows["assignee"] = member_named(fields["assignee"], field="assignee")
    return fields | rows


def _list_for(caller: Caller, name: str) -> TaskList:
    """Return the list of that name. If there is none, only the scope "full" may make it."""
    if caller.may(Scope.FULL):
        return list_named(user=caller.user, name=name)
    found = list_called(caller.user, name)
    if found:
        return found
    words = _("There is no list called “%(name)s”, and making one needs the scope “full”.")
    raise Forbidden(words % {"name": name})


def _as_suggestion(caller: Caller, read: Capture) -> Capture:
    caller.require(Scope.SUGGEST)
    if read.kind is Kind.SERIES:
        raise Forbidden(_("That line repeats, and adding a series needs the scope “full”."))
    if read.list_name:
        _list_for(caller, read.list_name)
    return replace(read, kind=Kind.EPISODE) if read.kind is Kind.NOTE else read
