"""Read what `task export` prints: an array, or one object a line.

A template and the tasks made from it all carry `recur`. Only the template becomes a series,
and its due date is the first there ever was, not the next.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from assistant_site.transfer.formats.dates import read_day, read_instant, set_due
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
from assistant_site.transfer.formats.values import split_tags

_WEIGHTS = {"h": 3, "m": 2, "l": 1}
_STATUSES: dict[str, EntryStatus] = {"completed": "done", "deleted": "dropped"}
_UNDERSTOOD = {
    *("uuid", "description", "annotations", "status", "priority", "project", "tags", "depends"),
    *("entry", "due", "wait", "scheduled", "start", "end", "until"),
    *("recur", "rtype", "parent", "template", "mask", "imask", "last"),
    *("id", "modified", "urgency"),
}


def recognises(document: Document) -> bool:
    return any(
        "description" in task
        and {"text", "title"}.isdisjoint(task.fields)
        and {"uuid", "entry", "status"} & {*task.fields}
        for task in document.first_records
    )


def read(document: Document, habits: DateHabits) -> Iterator[Found]:
    yield from (row for row in document.rows if isinstance(row, Skipped))
    rows = [row for row in document.rows if isinstance(row, tuple)]
    refuse_too_many(len(rows))
    by_uuid = {task.text("uuid"): task for _where, task in rows if task.text("uuid")}
    dates_used: defaultdict[str, int] = defaultdict(int)
    for _where, task in rows:
        parent = task.text("parent", "template")
        if parent:
            dates_used[parent] = max(dates_used[parent], task.number("imask") + 1)
    for where, task in rows:
        entry = _entry(where, task, habits)
        _keep_the_rest(entry, task, by_uuid, habits)
        parent = task.text("parent", "template")
        if parent:
            _join_series(entry, task, by_uuid.get(parent), habits)
        elif task.text("recur"):
            entry.repeat = _repeat(entry, task, dates_used[task.text("uuid")], habits)
        yield entry


def _entry(where: str, task: Record, habits: DateHabits) -> TaskEntry:
    entry = TaskEntry(
        where=where,
        identity=task.text("uuid") or f"{task.text('description')} {task.text('entry')}",
        text=task.text("description"),
        notes=[note.text("description") for note in task.records("annotations")],
        status=_STATUSES.get(task.word("status"), "open"),
        weight=_WEIGHTS.get(task.word("priority"), 0),
        list_name=task.text("project"),
        tags=split_tags(",".join(task.texts("tags"))),
        hidden_until=read_day(task.text("wait"), habits),
        starts_on=read_day(task.text("scheduled"), habits),
        created_at=read_instant(task.text("entry"), habits),
        closed_at=read_instant(task.text("end"), habits),
    )
    set_due(entry, task.text("due"), habits)
    if task.text("wait").startswith("9999"):
        entry.tags.append("someday")
    return entry


def _keep_the_rest(
    entry: TaskEntry, task: Record, by_uuid: dict[str, Record], habits: DateHabits
) -> None:
    for uuid in split_tags(",".join(task.texts("depends"))):
        entry.keep(_("Depends on"), by_uuid[uuid].text("description") if uuid in by_uuid else uuid)
    for key, label in [
        ("scheduled", _("Scheduled")),
        ("start", _("Started")),
        ("until", _("Until")),
    ]:
        entry.keep(label, str(read_day(task.text(key), habits) or ""))
    if not entry.weight:
        entry.keep(_("Priority"), task.text("priority"))
    for key in sorted(task.fields.keys() - _UNDERSTOOD):
        entry.keep(key, task.text(key))


def _join_series(
    entry: TaskEntry, task: Record, template: Record | None, habits: DateHabits
) -> None:
    if template is None:
        if entry.status == "open":
            entry.doubt(
                _("It repeats (%(rule)s), but its template is not in the file.")
                % {"rule": task.text("recur")}
            )
        return
    entry.series = template.text("uuid")
    # Taskwarrior counts in seconds, so a clock change gives a midnight task a time of day.
    if not _entry("", template, habits).due_time:
        entry.due_time = None


def _repeat(entry: TaskEntry, task: Record, dates_used: int, habits: DateHabits) -> WrittenRepeat:
    repeat = every(task.text("recur"), entry.due_on)
    if repeat.rule and (until := read_day(task.text("until"), habits)):
        repeat = replace(repeat, rule=f"{repeat.rule};UNTIL={until:%Y%m%d}")
    # Counting dates, rather than comparing them, leaves Taskwarrior's month-end drift behind.
    return replace(repeat, dates_used=max(dates_used, len(task.text("mask"))))
