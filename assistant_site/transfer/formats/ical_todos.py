"""Read iCalendar to-dos, as Apple Reminders, Tasks.org, Thunderbird and Nextcloud write them.

A finished date of a repeating to-do may be a second to-do with the same UID and a RECURRENCE-ID.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from django.utils.translation import gettext as _
from icalendar import vDuration

from assistant_site.transfer.formats.dates import YEARS, day_and_time, doubt_date, set_due
from assistant_site.transfer.formats.document import Document
from assistant_site.transfer.formats.entries import (
    DateHabits,
    EntryStatus,
    Found,
    Skipped,
    TaskEntry,
    WrittenRepeat,
    refuse_too_many,
)
from assistant_site.transfer.formats.ical_parser import Component, Property, components
from assistant_site.transfer.formats.values import clean, keyword, whole_number, without_markup

_START = re.compile(r"\s*BEGIN:(?:VCALENDAR|VTODO)", re.IGNORECASE)
_UTC_UNTIL = re.compile(r"(?<=UNTIL=)\d{8}T\d{6}Z", re.IGNORECASE)
# Tasks.org's mark for a repeat from completion, and one time of day, which DUE already gives.
_BESIDE_THE_RULE = re.compile(r";(?:FROM=\w+|BY(?:HOUR|MINUTE|SECOND)=\d+)(?=;|$)", re.IGNORECASE)
_STATUSES: dict[str, EntryStatus] = {"completed": "done", "cancelled": "dropped"}
_WEIGHTS = {1: 3, 2: 3, 3: 3, 4: 3, 5: 2, 6: 1, 7: 1, 8: 1, 9: 1}


def recognises(document: Document) -> bool:
    return bool(_START.match(document.text))


def read(document: Document, habits: DateHabits) -> Iterator[Found]:
    refuse_too_many(document.text.upper().count("\nBEGIN:VTODO"))
    todos = []
    for number, component in enumerate(components(document.text), 1):
        where = _("item %(number)d") % {"number": number}
        if component.kind != "VTODO":
            yield Skipped(where, _("It is an event or a journal entry, not a to-do."))
        elif not component.is_whole:
            yield Skipped(where, _("It breaks off before its end."))
        else:
            todos.append((component, entry_of(where, component, habits)))
    by_uid = {entry.uid: (todo, entry) for todo, entry in todos if entry.uid}
    for todo, entry in todos:
        if todo["RECURRENCE-ID"].text and (series := by_uid.get(todo["UID"].text)):
            _join_series(entry, todo, series[1], series[0], habits)
    yield from (entry for _todo, entry in todos)


def entry_of(where: str, todo: Component, habits: DateHabits) -> TaskEntry:
    """Return one to-do as a task or a series."""
    text = todo["SUMMARY"].text
    entry = TaskEntry(
        where=where,
        identity=f"{todo['UID'].text} {todo['CREATED'].text or text} {todo['RECURRENCE-ID'].text}",
        uid="" if todo["RECURRENCE-ID"].text else todo["UID"].text,
        parent=_parent_uid(todo),
        text=text,
        notes=[note.text for note in todo.each("DESCRIPTION") + todo.each("COMMENT")],
        status=_status(todo),
        weight=_WEIGHTS.get(whole_number(todo["PRIORITY"].text) or 0, 0),
        list_name=todo.calendar_name,
        tags=[tag.text for tag in todo.each("CATEGORIES")],
        created_at=todo["CREATED"].instant(habits),
        closed_at=todo["COMPLETED"].instant(habits),
    )
    due = _due(todo, habits)
    if due:
        entry.due_on, entry.due_time = day_and_time(due, habits)
    else:
        set_due(entry, todo["DUE"].text, habits)
    start = _day(todo["DTSTART"], habits)
    if not start:
        doubt_date(entry, todo["DTSTART"].text)
    if start != entry.due_on:
        entry.hidden_until = start
    if todo["RRULE"].text and not todo["RECURRENCE-ID"].text:
        entry.repeat = _repeat(todo, entry.due_on or start, habits)
    _keep_the_rest(entry, todo)
    return entry


def _keep_the_rest(entry: TaskEntry, todo: Component) -> None:
    for name, label in [("LOCATION", _("Place")), ("URL", _("Link")), ("RDATE", _("Also on"))]:
        entry.keep(label, ", ".join(found.text for found in todo.each(name)))
    if todo["X-ALT-DESC"].text and not todo["DESCRIPTION"].text:
        entry.notes.append(without_markup(todo["X-ALT-DESC"].text))
    for rule in todo.each("RRULE")[1:] + todo.each("EXRULE"):
        entry.doubt(_("Its repeat, “%(repeat)s”, could not be read.") % {"repeat": rule.text})
    for person in todo.each("ATTENDEE"):
        entry.keep(_("Assigned to"), person.text.removeprefix("mailto:"))
    for file in todo.each("ATTACH"):
        is_inline = "ENCODING" in file.parameters
        entry.keep(
            _("Attachment"), clean(file.parameters.get("FILENAME", "?")) if is_inline else file.text
        )
    for error in todo.errors:
        entry.doubt(_("A line could not be read: %(cause)s") % {"cause": error})


def _status(todo: Component) -> EntryStatus:
    """Return the status. Some programs tick a to-do by its COMPLETED alone.

    In a repeat, or in a to-do that was changed on a later day, that is the last time it was done.
    """
    if (status := keyword(todo["STATUS"].text)) in _STATUSES:
        return _STATUSES[status]
    if not status:
        is_ticked = todo["COMPLETED"].text or todo["PERCENT-COMPLETE"].text == "100"
        return "done" if is_ticked else "open"
    is_reopened = (
        status == "inprocess" or todo["LAST-MODIFIED"].text[:8] > todo["COMPLETED"].text[:8]
    )
    return "done" if todo["COMPLETED"].text and not (is_reopened or todo["RRULE"].text) else "open"


def _due(todo: Component, habits: DateHabits) -> datetime | None:
    if todo["DUE"].text or not todo["DURATION"].text:
        return todo["DUE"].instant(habits)
    start = todo["DTSTART"].instant(habits)
    try:
        length = vDuration.from_ical(todo["DURATION"].text)  # type: ignore[no-untyped-call]
        due = start and start + length
    except (ValueError, OverflowError):
        return None
    return due if due and due.year in YEARS else None


def _day(found: Property, habits: DateHabits) -> date | None:
    instant = found.instant(habits)
    return day_and_time(instant, habits)[0] if instant else None


def _parent_uid(todo: Component) -> str:
    relations = todo.each("RELATED-TO")
    parents = (r for r in relations if r.parameters.get("RELTYPE", "PARENT").upper() == "PARENT")
    return next(parents, Property()).text


def _repeat(todo: Component, start: date | None, habits: DateHabits) -> WrittenRepeat:
    begins, due = todo["DTSTART"].instant(habits), _due(todo, habits)
    first = begins or due

    def last_day(until: re.Match[str]) -> str:
        instant = Property(until[0]).instant(habits)
        if not instant:
            return until[0]
        return f"{instant.astimezone(first.tzinfo if first else habits.zone):%Y%m%d}"

    written = todo["RRULE"].text
    left_out = (due_of(day, todo, habits) for days in todo.each("EXDATE") for day in days.split())
    current = due_of(todo["X-KDE-LIBKCAL-DTRECURRENCE"], todo, habits)
    # The days that a rule names may be those on which it is due, or those on which it starts.
    names_days = "BY" in written.upper()
    origins = [due and due.date(), start, begins and begins.date()]
    if not names_days:
        origins = [first and first.date()]
    return WrittenRepeat(
        written,
        _UTC_UNTIL.sub(last_day, _BESIDE_THE_RULE.sub("", written)),
        start=start,
        start_is_guessed=names_days and _day(todo["DTSTART"], habits) not in {None, start},
        counted_from=tuple(filter(None, origins)),
        from_completion="FROM=COMPLETION" in written.upper(),
        dealt_with_through=current - timedelta(days=1) if current else None,
        left_out=frozenset(filter(None, left_out)),
    )


def due_of(occurrence: Property, series: Component, habits: DateHabits) -> date | None:
    """Return the due date of an occurrence, which iCalendar names by its start."""
    instant, due = occurrence.instant(habits), _due(series, habits)
    first = series["DTSTART"].instant(habits) or due
    if not (instant and first):
        return _day(occurrence, habits)
    is_timed = occurrence.has_time and (series["DTSTART"].has_time or series["DUE"].has_time)
    if is_timed or instant.tzinfo is UTC:
        instant = instant.astimezone(first.tzinfo)
    return day_and_time((due or first) + (instant.date() - first.date()), habits)[0]


def _join_series(
    entry: TaskEntry, todo: Component, series: TaskEntry, series_todo: Component, habits: DateHabits
) -> None:
    entry.series = series.identity
    entry.text = entry.text or series.text
    entry.occurs_on = day = due_of(todo["RECURRENCE-ID"], series_todo, habits)
    if day and series.repeat and entry.status != "open":
        latest = max(day, series.repeat.dealt_with_through or day)
        series.repeat = replace(series.repeat, dealt_with_through=latest)
