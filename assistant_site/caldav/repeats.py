"""Keep a repeating to-do from a phone as a series, and understand each app's way to tick it."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from assistant_site.caldav import saving, todos
from assistant_site.caldav.edits import Edit
from assistant_site.caldav.items import Item
from assistant_site.core.errors import Refused
from assistant_site.core.history import recording
from assistant_site.core.models import User
from assistant_site.transfer.importing.series import PlannedSeries, plan_series
from series_app import actions, queries, rrule
from series_app.detection import Key, State
from series_app.models import Occurrence, Series
from series_app.schedule import DAY
from series_app.standing import Standing
from tasks_app import actions as task_actions
from tasks_app.models import Source, Status, Task

_SERIES_FIELDS = ("notes", "due_time", "weight", "tags")
_UNSEEN_FIELDS = ("assignee", "remind_before", "reminder_set_by")
_COUNT = re.compile(r";?COUNT=\d+")


def add_repeat(edit: Edit, *, instead_of: Task | None = None) -> bool:
    """Make the to-do a series, or return False if it must be a task with its rule as text.

    That is so for a rule that no series can have, and for a task that a series could not replace.
    """
    user, planned = edit.place.user, _planned(edit)
    if planned is None or (instead_of and not _is_replaceable(instead_of)):
        return False
    whole = replace(edit, changed=frozenset({"text", *_SERIES_FIELDS}))
    series = Series(
        owner=user,
        name=todos.title_of(edit.fields),
        task_list=edit.place.task_list,
        phone_text=str(todos.to_keep(edit.todo)),
        cursor=planned.cursor,
        **_schedule(planned),
        **whole.values(*_SERIES_FIELDS),
        **saving.address_of(edit),
    )
    with suppress(Refused, ValidationError), recording(user):
        if instead_of:
            series.name = edit.values("text").get("text", instead_of.text)
            for name in {*_SERIES_FIELDS, *_UNSEEN_FIELDS} - edit.changed:
                setattr(series, name, getattr(instead_of, name))
            if "place" not in edit.changed:  # The phone may not know yet that it was moved.
                series.task_list = instead_of.task_list
            task_actions.delete_tasks(user=user, task_ids=[instead_of.pk])
        actions.store_series(user=user, series=series)
        return True
    return False


def edit_repeat(item: Item, edit: Edit) -> None:
    user, series_id = edit.place.user, item.row.pk
    is_recounted = _COUNT.sub("", edit.fields.rule) == _COUNT.sub("", item.fields.rule)
    if "due_on" in edit.changed and is_recounted:  # Apps count down as they move the dates on.
        edit = replace(edit, changed=edit.changed - {"rule"})
    values = edit.values(*_SERIES_FIELDS)
    if "text" in edit.changed:
        values["text" if item.row.text else "name"] = todos.title_of(edit.fields)
    if "place" in edit.changed:
        values |= {"task_list": edit.place.task_list, **saving.address_of(edit)}
    planned = _planned(edit) if "rule" in edit.changed else None
    if "rule" in edit.changed and planned is None:
        _stop_repeating(item, edit)
        return
    with recording(user) as log:
        values |= _schedule(planned) if planned else {}
        actions.edit_series(user=user, series_id=series_id, **values)
        if not planned:
            _follow_dates(series_id, edit)
        standing = queries.standing_of(user, series_id)
        standing.series.phone_text = _to_keep(edit, since=standing.next_on or date.min)
        log.save(standing.series)


def take_completed_copy(edit: Edit) -> bool:
    """Return True if the to-do is Apple's copy of a ticked repeat, and store it as that task."""
    user, day = edit.place.user, edit.fields.due_on
    if edit.fields.status != Status.DONE or day is None:
        return False
    for series in edit.place.series().exclude(phone_name=""):
        if (series.text or series.name) != edit.fields.text:
            continue
        answers = Occurrence.objects.filter(series=series, due_on=day, task__status=Status.DONE)
        task_id = answers.filter(task__phone_text="").values_list("task", flat=True).first()
        key = queries.standing_of(user, series.pk).key
        if key and key.day == day:
            task_id = actions.finish_occurrence(user=user, key=key, catch_up=False).subject.pk
        if task_id and edit.place.tasks().filter(pk=task_id).exists():
            values: dict[str, Any] = edit.values(*_SERIES_FIELDS) | saving.address_of(edit)
            kept = str(todos.to_keep(edit.todo))
            with recording(user) as log:
                task_actions.edit_task(user=user, task_id=task_id, phone_text=kept, **values)
                log.say(_("Completed “%(name)s”."), name=series.name)
            return True
    return False


def forget_address(user: User, series_id: int) -> None:
    actions.edit_series(user=user, series_id=series_id, phone_name="", phone_uid="", phone_text="")


def _planned(edit: Edit) -> PlannedSeries | None:
    entry = edit.todo.entry
    if entry.repeat is None or edit.fields.status != Status.OPEN:
        return None
    answered = {day for day, single in edit.todo.single_dates if day and single.status != "open"}
    planned = plan_series(
        replace(entry, status="open"), entry.repeat, answered, edit.place.user.today()
    )
    return planned if planned and planned.cursor else None


def _schedule(planned: PlannedSeries) -> dict[str, Any]:
    return {
        "rule": planned.rule,
        "start_on": planned.start,
        "from_completion": planned.from_completion,
        "lead_days": planned.lead_days,
    }


def _is_replaceable(task: Task) -> bool:
    """Return False if the task has files, a family or an origin, which a series cannot hold."""
    is_linked = task.parent_id or task.source in {Source.SERIES, Source.MAIL, Source.MEMORY}
    return not (is_linked or task.subtasks.exists() or task.files.exists())


def _to_keep(edit: Edit, *, since: date) -> str:
    """Return the text to keep, without the single dates that the series has left behind."""
    sheet = todos.to_keep(edit.todo)
    singles = zip(sheet.overrides, edit.todo.single_dates, strict=False)
    ahead = tuple(block for block, (day, _single) in singles if (day or date.max) >= since)
    return str(replace(sheet, overrides=ahead))


def _stop_repeating(item: Item, edit: Edit) -> None:
    """End the series, and let a task take its place on the phone."""
    user, series_id = edit.place.user, item.row.pk
    forget_address(user, series_id)
    unseen = {name: getattr(item.row, name) for name in _UNSEEN_FIELDS}
    if item.place != edit.place.number or not item.row.assignee_can_see():
        unseen["assignee"] = None
    saving.add_task(Edit(edit.place, edit.name, edit.todo), **unseen)
    if item.standing and item.standing.facts.state is not State.ENDED:
        actions.end_series(user=user, series_id=series_id)


def _follow_dates(series_id: int, edit: Edit) -> None:
    """Answer the series' next date as the upload asks. A date that is answered already is left."""
    user, day = edit.place.user, edit.fields.due_on
    _follow_single_dates(user, series_id, edit)
    standing = queries.standing_of(user, series_id)
    key = standing.key
    if key is None or day is None or standing.taken.has(day):
        return
    if edit.fields.status == Status.DROPPED:
        actions.ignore_occurrence(user=user, key=key)
    elif edit.fields.status == Status.DONE:
        actions.finish_occurrence(user=user, key=key)
    elif "due_on" not in edit.changed or day == key.day:
        return
    elif day in _dates_after_a_tick(standing, key, user.today()):
        is_past_several = day > next(standing.coming(key.day + DAY, day), day)
        actions.finish_occurrence(user=user, key=key, catch_up=is_past_several)
    elif day > key.day:
        actions.defer_occurrence(user=user, key=key, until=day)
    else:
        _bring_forward(user, standing.series, day)


def _follow_single_dates(user: User, series_id: int, edit: Edit) -> None:
    """Answer the dates that have a component of their own, as Thunderbird writes, or an EXDATE."""
    repeat = edit.todo.entry.repeat
    singles = {day: single for day, single in edit.todo.single_dates if day}
    for day in sorted({*singles, *(repeat.left_out if repeat else ())}):
        key, single = queries.standing_of(user, series_id).key, singles.get(day)
        if key is None or key.day != day:
            continue
        if single is None or single.status == "dropped":
            actions.ignore_occurrence(user=user, key=key)
        elif single.status == "done":
            actions.finish_occurrence(user=user, key=key, catch_up=False)
        elif single.due_on and single.due_on > day:
            actions.defer_occurrence(user=user, key=key, until=single.due_on)


def _dates_after_a_tick(standing: Standing, key: Key, today: date) -> set[date | None]:
    """Return the days to which an app may move a ticked repeat: the next, or the next to come."""
    if standing.course is None:
        return set()
    rule = replace(standing.course.rule.endless(), start=key.day)
    days = {rrule.next_after(rule, key.day), rrule.next_after(rule, max(key.day, today))}
    days.add(next(standing.coming(key.day + DAY, date.max), None))
    if standing.facts.from_completion:
        days.add(rrule.next_after_completion(rule, today))
    return days


def _bring_forward(user: User, series: Series, day: date) -> None:
    """Set the next date by hand, as the admin can, since Defer only moves a date later."""
    series.start_on, series.cursor = min(series.start_on, day), day
    actions.store_series(user=user, series=series)
