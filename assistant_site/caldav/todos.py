"""Read a phone's to-do into fields, and write an item as a to-do.

Writing patches the text that a phone last sent. A property stays as it came for as long as it still
means what the field holds, so a priority of 3, a tag's capitals and a time's zone all survive.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from functools import lru_cache
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _
from icalendar import Timezone, vText

from assistant_site.caldav.blocks import Malformed, Sheet, only
from assistant_site.caldav.items import Fields, Item
from assistant_site.core.models import User
from assistant_site.core.models.fields import LONGEST_TAG, MOST_TAGS, clean_tags
from assistant_site.core.text.clipping import one_line, printable
from assistant_site.transfer.formats import ical_todos
from assistant_site.transfer.formats.entries import DateHabits, TaskEntry, Unreadable
from assistant_site.transfer.formats.ical_parser import components
from tasks_app.models import LONGEST_NOTES, LONGEST_TEXT, Status, Task

DATES = {"DUE", "DTSTART", "DURATION"}
PROGRESS = {"STATUS", "COMPLETED", "PERCENT-COMPLETE"}
WORDS = {"SUMMARY", "DESCRIPTION"}

_PRIORITIES = {1: 9, 2: 5, 3: 1}
_STATUSES = {"open": "NEEDS-ACTION", "done": "COMPLETED", "dropped": "CANCELLED"}
_OTHER_RELATION = re.compile(r';RELTYPE=(?!"?PARENT)', re.IGNORECASE)
_UNTIL_A_DAY = re.compile(r"(?<=UNTIL=)\d{8}(?!T)")
_FIXED_TRIGGER = re.compile(r"(\nTRIGGER[^:\n]*:)([0-9]{8}T[0-9]{6}Z)", re.IGNORECASE)
# One that rings at a place has a dummy instant, and one that names another is its snooze.
_STAYING_ALARM = re.compile(r"\n(?:(?:X-APPLE-)?PROXIMITY|RELATED-TO)|:19760401T", re.IGNORECASE)
_ZONE_YEARS = (date(2020, 1, 1), date(2050, 1, 1))


@dataclass(frozen=True)
class Todo:
    """A to-do as it was read. `single_dates` has the status of each date with its own component."""

    sheet: Sheet
    uid: str
    fields: Fields
    entry: TaskEntry
    single_dates: list[tuple[date | None, TaskEntry]]
    is_whole: bool  # False if its words are too long for a task.


def read(sheet: Sheet, user: User) -> Todo:
    """Raise Malformed. What is too long for its field is cut, and a long title opens the notes."""
    habits = DateHabits(user.zone, user.today())
    try:
        todos = [one for one in components(str(sheet)) if one.kind == "VTODO"]
    except Unreadable as error:
        raise Malformed from error
    main, entry = todos[0], ical_todos.entry_of("", todos[0], habits)
    title, notes = one_line(entry.text), main["DESCRIPTION"].text
    if len(title) > LONGEST_TEXT:
        notes = f"{title}\n\n{notes}".strip()
    is_unticked = main["STATUS"].text.upper() == _STATUSES["open"]
    fields = Fields(
        text=one_line(title, LONGEST_TEXT),
        notes=notes[:LONGEST_NOTES],
        status=Status.OPEN.value if is_unticked else entry.status,
        due_on=entry.due_on,
        due_time=entry.due_time,
        hidden_until=entry.hidden_until,
        weight=entry.weight,
        tags=tuple(tag[:LONGEST_TAG] for tag in clean_tags(entry.tags)[:MOST_TAGS]),
        parent=entry.parent,
        rule=main["RRULE"].text.upper(),
    )
    single_dates = [
        (
            ical_todos.due_of(one["RECURRENCE-ID"], main, habits),
            ical_todos.entry_of("", one, habits),
        )
        for one in todos[1:]
    ]
    return Todo(sheet, main["UID"].text, fields, entry, single_dates, len(notes) <= LONGEST_NOTES)


def kept_sheet(text: str) -> Sheet:
    """Return what was kept of an upload. An edited export may have left anything there."""
    with suppress(Malformed):
        return Sheet.from_text(text)
    return Sheet()


def to_keep(todo: Todo, *, awaited_parent: str = "") -> Sheet:
    """Return the upload without the words and the link that the row itself holds."""
    sheet = todo.sheet.replacing(WORDS) if todo.is_whole else todo.sheet
    return with_parent(sheet, awaited_parent)


def with_parent(sheet: Sheet, uid: str) -> Sheet:
    others = filter(_OTHER_RELATION.search, only(sheet.todo, {"RELATED-TO"}))
    return sheet.replacing({"RELATED-TO"}, [*others, *([parent_line(uid)] if uid else [])])


def parent_line(uid: str) -> str:
    return _text("RELATED-TO;RELTYPE=PARENT", uid)


def title_of(fields: Fields) -> str:
    return fields.text or _("Untitled")


def write(item: Item) -> Sheet:
    fields, made_at = item.fields, in_utc(item.row.created_at)
    sheet, said = Sheet(), Fields(status="")
    with suppress(Malformed):
        kept = read(Sheet.from_text(item.kept), item.user)
        sheet, said = kept.sheet, kept.fields
    sheet = sheet.replacing({"UID"}, [_text("UID", item.uid)])
    for name in ("DTSTAMP",) if item.kept else ("DTSTAMP", "CREATED"):
        if not sheet.value(name):
            sheet = sheet.replacing((), [f"{name}:{made_at}"])
    if said.text != fields.text:
        sheet = sheet.replacing({"SUMMARY"}, [_text("SUMMARY", fields.text)])
    if said.notes != fields.notes:
        notes = [_text("DESCRIPTION", fields.notes)] if fields.notes else []
        sheet = sheet.replacing({"DESCRIPTION"}, notes)
    if said.status != fields.status:
        sheet = sheet.replacing(PROGRESS, _progress(item))
    if said.weight != fields.weight:
        priority = [f"PRIORITY:{_PRIORITIES[fields.weight]}"] if fields.weight else []
        sheet = sheet.replacing({"PRIORITY"}, priority)
    if said.tags != fields.tags:
        tags = ",".join(map(escaped, fields.tags))
        sheet = sheet.replacing({"CATEGORIES"}, [f"CATEGORIES:{tags}"] if tags else [])
    if fields.parent:
        sheet = with_parent(sheet, fields.parent)
    is_start_same = item.standing is not None or said.hidden_until == fields.hidden_until
    is_due_same = (said.due_on, said.due_time) == (fields.due_on, fields.due_time)
    is_rule_same = not item.is_repeat or said.rule == fields.rule
    if not (is_start_same and is_due_same and is_rule_same):
        sheet = _with_dates(sheet, item)
    return with_alarms_moved(sheet, said, fields, item.user) if item.is_repeat else sheet


def with_alarms_moved(sheet: Sheet, old: Fields, new: Fields, user: User) -> Sheet:
    """Move the alarms that are set for an instant as far as the due date has, on the wall clock."""
    if not (old.due_on and new.due_on):
        return sheet
    shift = new.due_on - old.due_on
    if old.due_time is not None and new.due_time is not None:
        shift = datetime.combine(new.due_on, new.due_time) - datetime.combine(
            old.due_on, old.due_time
        )

    def moved(trigger: re.Match[str]) -> str:
        with suppress(ValueError, OverflowError):
            rings_at = datetime.fromisoformat(trigger[2]).astimezone(user.zone)
            return trigger[1] + in_utc(rings_at + shift)
        return trigger[0]

    blocks = (
        block if _STAYING_ALARM.search(block) else _FIXED_TRIGGER.sub(moved, block)
        for block in sheet.todo
    )
    return replace(sheet, todo=tuple(blocks))


def _progress(item: Item) -> list[str]:
    lines = [f"STATUS:{_STATUSES.get(item.fields.status, _STATUSES['open'])}"]
    if isinstance(item.row, Task) and item.row.closed_at and item.row.status == Status.DONE:
        lines += [f"COMPLETED:{in_utc(item.row.closed_at)}", "PERCENT-COMPLETE:100"]
    return lines


def _with_dates(sheet: Sheet, item: Item) -> Sheet:
    """Write the dates anew. A repeat's are in the member's zone, to keep their hour in summer."""
    fields, zone = item.fields, item.user.zone

    def line(name: str, day: date, hour: time | None) -> str:
        if hour is None:
            return f"{name};VALUE=DATE:{day:%Y%m%d}"
        moment = datetime.combine(day, hour, zone)
        if item.is_repeat:
            return f"{name};TZID={zone.key}:{moment:%Y%m%dT%H%M%S}"
        return f"{name}:{in_utc(moment)}"

    lines = [line("DUE", fields.due_on, fields.due_time)] if fields.due_on else []
    if fields.hidden_until and fields.hidden_until < (fields.due_on or date.max):
        lines.append(line("DTSTART", fields.hidden_until, fields.due_time and time()))
    elif fields.due_on and (item.is_repeat or sheet.value("DTSTART")):  # Alarms may count from it.
        lines.append(line("DTSTART", fields.due_on, fields.due_time))
    if not item.is_repeat:
        return sheet.replacing(DATES, lines)
    rule = fields.rule
    if fields.due_time is not None:
        rule = _UNTIL_A_DAY.sub(lambda day: _end_of(date.fromisoformat(day[0]), zone), rule)
        if f"TZID:{zone.key}" not in "\n".join(sheet.around).split("\n"):
            sheet = replace(sheet, around=(*sheet.around, _definition(zone)))
    is_counting = item.standing is not None and item.standing.facts.from_completion
    if "FROM=COMPLETION" in sheet.value("RRULE").upper() and is_counting:
        rule += ";FROM=COMPLETION"
    return sheet.replacing({*DATES, "RRULE"}, [*lines, f"RRULE:{rule}"])


@lru_cache(maxsize=8)
def _definition(zone: ZoneInfo) -> str:
    text: str = Timezone.from_tzinfo(zone, zone.key, *_ZONE_YEARS).to_ical().decode()
    return text.replace("\r\n ", "").replace("\r\n", "\n").strip()


def _end_of(day: date, zone: ZoneInfo) -> str:
    return in_utc(datetime.combine(day, time.max, zone))


def in_utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _text(name: str, value: str) -> str:
    return f"{name}:{escaped(value)}"


def escaped(value: str) -> str:
    return vText(printable(value)).to_ical().decode()
