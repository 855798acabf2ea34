"""Store a captured line in the app that it belongs to."""

from collections.abc import Sequence
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext, ngettext_lazy

from assistant_site.capture.grammar import Capture, Kind
from assistant_site.capture.names import member_called
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web.dates import day_words
from memory_app.actions import add_memory
from memory_app.models import Memory
from series_app.actions import add_series
from series_app.models import Series
from tasks_app.actions import AlreadyThere, add_task, list_named, list_with
from tasks_app.models import Source, Task, TaskList
from tasks_app.reminding import missing_channel_words

Captured = Task | Series | Memory
_LONGEST_LISTING = 200


def store_capture(
    *,
    user: User,
    capture: Capture,
    default_list: TaskList | None = None,
    parent: Task | None = None,
    candidate: bool = False,
    suggested: bool = False,
    source: Source = Source.TYPED,
    names_day: bool = False,
) -> Outcome[Captured]:
    """Store one line. One that names another member and no list goes on a list of those two.

    With `names_day`, the message says when a task is due, unless that is today.
    """
    if candidate and capture.kind is not Kind.TASK:
        raise ValidationError(gettext("Only a task can be a candidate, and this line is not one."))
    if capture.kind in (Kind.NOTE, Kind.EPISODE):
        return add_memory(
            user=user, text=capture.text, kind=capture.kind, tags=capture.tags, suggested=suggested
        )
    outcome: Outcome[Captured]
    with recording(user) as log:
        name = capture.list_name
        task_list = list_named(user=user, name=name) if name else default_list
        assignee = member_called(capture.person) if capture.person else None
        if assignee and assignee != user and not (task_list or parent):
            task_list = list_with(user=user, member=assignee)
        if capture.kind is Kind.SERIES:
            outcome = add_series(
                user=user,
                name=capture.text,
                rule=capture.rule,
                start_on=capture.due_on or user.today(),
                from_completion=capture.from_completion,
                due_time=capture.due_time,
                remind_before=capture.remind_before,
                weight=capture.weight,
                task_list=task_list,
                tags=list(capture.tags),
                assignee=assignee,
            )
        else:
            outcome = add_task(
                user=user,
                candidate=candidate,
                source=source,
                parent=parent,
                text=capture.text,
                due_on=capture.due_on,
                due_time=capture.due_time,
                remind_before=capture.remind_before,
                weight=capture.weight,
                task_list=task_list,
                tags=list(capture.tags),
                assignee=assignee,
            )
    day = _other_day(user, capture) if names_day else ""
    due = gettext("Due %(day)s") % {"day": day} if day else ""
    said = _in_sentences([outcome.message, due, *_remarks(user, [capture])])
    return replace(outcome, message=said, entry=log.outcome(None).entry)


def store_captures(
    *,
    user: User,
    captures: Sequence[Capture],
    default_list: TaskList | None = None,
    parent: Task | None = None,
) -> Outcome[list[Captured]]:
    """Store every line under one Undo. If one is invalid, store none and quote it in the error."""
    outcomes = []
    with recording(user) as log:
        for capture in captures:
            try:
                outcome = store_capture(
                    user=user,
                    capture=capture,
                    default_list=default_list,
                    parent=parent,
                    names_day=True,
                )
            except ValidationError as error:
                place = f"“{one_line(capture.text, 40)}”: " if len(captures) > 1 else ""
                raise ValidationError([place + message for message in error.messages]) from error
            outcomes.append(outcome)
        repeats = [each.subject.text for each in outcomes if isinstance(each, AlreadyThere)]
        added = len(outcomes) - len(repeats)
        if len(outcomes) > 1 and added:
            log.say(
                ngettext_lazy("Added %(count)d line", "Added %(count)d lines", "count"), count=added
            )
    whole = log.outcome([each.subject for each in outcomes])
    if len(outcomes) == 1:
        return replace(whole, message=outcomes[0].message)
    said = [whole.message if added else "", _due_days(user, captures), *_remarks(user, captures)]
    if repeats:
        items = one_line(", ".join(dict.fromkeys(repeats)), _LONGEST_LISTING)
        said.append(gettext("Already there: %(items)s") % {"items": items})
    return replace(whole, message=_in_sentences(said))


def _other_day(user: User, capture: Capture) -> str:
    """Return a task's due day in words, or "" if it has none or that is today."""
    day = capture.due_on if capture.kind is Kind.TASK else None
    return day_words(day) if day and day != user.today() else ""


def _due_days(user: User, captures: Sequence[Capture]) -> str:
    dated = [
        gettext("“%(name)s”") % {"name": one_line(each.text, 40)} + f" {day}"
        for each in captures
        if (day := _other_day(user, each))
    ]
    items = one_line(", ".join(dated), _LONGEST_LISTING)
    return gettext("Due: %(items)s") % {"items": items} if dated else ""


def _remarks(user: User, captures: Sequence[Capture]) -> list[str]:
    remarks = list(dict.fromkeys(each.remark for each in captures))
    if any(each.remind_before is not None for each in captures):
        remarks.append(missing_channel_words(user))
    return remarks


def _in_sentences(parts: Sequence[str]) -> str:
    """Join the parts that say something, with a full stop between them."""
    *earlier, last = filter(None, parts)
    return ". ".join([*(part.removesuffix(".") for part in earlier), last])
