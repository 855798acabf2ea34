"""Read Tasks.json of Google Takeout. A due date is midnight UTC, and is never shifted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from assistant_site.transfer.formats.dates import day_and_time, read_day, read_instant, set_due
from assistant_site.transfer.formats.document import Document, Record
from assistant_site.transfer.formats.entries import (
    DateHabits,
    EntryStatus,
    Found,
    Skipped,
    TaskEntry,
    WrittenRepeat,
    refuse_too_many,
)
from assistant_site.transfer.formats.repeats import every

_PERIODS = ("daily", "weekly", "monthly", "yearly")
_WEEKDAY = re.compile(r"\b(?:MON|TUES|WEDNES|THURS|FRI|SATUR|SUN)DAY\b")
_LAST = re.compile(r"\bLAST\b(?!:)|-1\b")


def recognises(document: Document) -> bool:
    return any(
        top.text("kind").startswith("tasks#") or _holds_lists(top) for top in document.first_records
    )


def _holds_lists(top: Record) -> bool:
    return top.word("kind") == "taskstasklists" or any(
        task.word("status") in {"needsaction", "completed"}
        for task_list in top.records("items")
        for task in task_list.records("items")[:1]
    )


def read(document: Document, habits: DateHabits) -> Iterator[Found]:
    for top in (row[1] for row in document.rows if isinstance(row, tuple)):
        for task_list in top.records("items") if _holds_lists(top) else [top]:
            yield from _read_list(task_list, habits)


def _read_list(task_list: Record, habits: DateHabits) -> Iterator[Found]:
    name = task_list.text("title")
    made: defaultdict[str, list[TaskEntry]] = defaultdict(list)
    tasks = task_list.records("items")
    refuse_too_many(len(tasks))
    identities = {task.text("id"): _identity(task) for task in tasks if task.text("id")}
    for number, task in enumerate(tasks, 1):
        entry = _entry(task, habits)
        entry.where = _("%(list)s, task %(number)d") % {"list": name, "number": number}
        entry.list_name = name
        entry.parent = identities.get(task.text("parent"), "")
        made[task.text("task_recurrence_id")].append(entry)
    series = {
        recurrence.text("id"): recurrence
        for recurrence in task_list.records("recurrences")
        if recurrence.text("id")
    }
    for key, entries in made.items():
        for entry in entries:
            entry.series = key
            if key and not _period(series.get(key, Record({}))) and entry.status == "open":
                entry.doubt(_("It repeats, but the file does not say how."))
        yield from entries
    for key, recurrence in series.items():
        entry = _series(recurrence, name, made.get(key, []), habits)
        if recurrence.flag("stopped"):
            if key not in made:
                yield Skipped(entry.where, _("It is a repeat that was stopped, and has no tasks."))
        elif _period(recurrence) or key not in made:
            yield entry


def _period(recurrence: Record) -> str:
    interval = recurrence.record("schedule").record("interval")
    return next((period for period in _PERIODS if period in interval), "")


def _identity(task: Record) -> str:
    return f"{task.text('id')} {task.text('title')}"


def _entry(task: Record, habits: DateHabits) -> TaskEntry:
    status: EntryStatus = "done" if task.word("status") == "completed" else "open"
    entry = TaskEntry(
        where="",
        identity=_identity(task),
        text=task.text("title"),
        notes=[task.text("notes")],
        status="dropped" if task.flag("deleted") else status,
        weight=int(task.flag("starred")),
        created_at=read_instant(task.text("created", "updated"), habits),
        closed_at=read_instant(task.text("completed"), habits),
    )
    times = sorted(task.records("scheduled_time"), key=lambda time: not time.flag("current"))
    scheduled = times[0].text("start") if times else ""
    _set_date(entry, task.text("due") or scheduled, habits)
    if "T00:00" not in scheduled and (at := read_instant(scheduled, habits)):
        day, clock = day_and_time(at, habits)  # `due` has no time, but the same day's schedule may.
        entry.due_time = clock if day == entry.due_on else entry.due_time
    for link in task.records("links"):
        entry.keep(link.text("description", "desc", "type"), link.text("link"))
    return entry


def _set_date(entry: TaskEntry, text: str, habits: DateHabits) -> None:
    in_utc = replace(habits, zone=ZoneInfo("UTC"))
    instant = read_instant(text, in_utc)
    is_plain_date = instant and (instant.hour, instant.minute) == (0, 0)
    set_due(entry, text, in_utc if is_plain_date else habits)


def _series(
    recurrence: Record, list_name: str, made: list[TaskEntry], habits: DateHabits
) -> TaskEntry:
    schedule = recurrence.record("schedule")
    dates = [entry.due_on for entry in made if entry.due_on]
    entry = TaskEntry(
        where=f"{list_name}, {recurrence.text('title')}",
        identity=recurrence.text("id"),
        text=recurrence.text("title") or (made[0].text if made else ""),
        notes=[recurrence.text("notes") or (made[0].notes[0] if made else "")],
        list_name=list_name,
        created_at=read_instant(recurrence.text("created"), habits),
    )
    _set_date(entry, schedule.text("first_instance_date"), habits)
    entry.due_time = entry.due_time or (made[0].due_time if made else None)
    repeat = _repeat(
        schedule, _period(recurrence), entry.due_on or min(dates, default=None), habits
    )
    entry.repeat = replace(repeat, dealt_with_through=max(dates, default=None))
    return entry


def _repeat(schedule: Record, period: str, start: date | None, habits: DateHabits) -> WrittenRepeat:
    """Return the repeat as a guess for the owner to check, since Google documents none of it."""
    interval = schedule.record("interval")
    if not period:
        return WrittenRepeat(interval.summary() or "?")
    repeat = every(f"{interval.number('interval_multiplier') or 1} {period}", start)
    details = interval.summary(period).upper()
    parts = [repeat.rule]
    weekdays = _WEEKDAY.findall(details)
    if weekdays:
        nth = -1 if _LAST.search(details) else (start.day + 6) // 7 if start else 1
        week = nth if period == "monthly" else ""
        parts.append("BYDAY=" + ",".join(f"{week}{day[:2]}" for day in weekdays))
    elif period == "monthly" and _LAST.search(details):
        parts.append("BYMONTHDAY=-1")
    end = schedule.record("end_condition")
    until = read_day(end.text("date_boundary")[:10], habits)
    if until:
        parts.append(f"UNTIL={until:%Y%m%d}")
    return replace(repeat, rule=repeat.rule and ";".join(parts), start_is_guessed=True)
