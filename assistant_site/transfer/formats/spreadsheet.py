"""Read any table of tasks whose column names can be recognised, Forenoon's own CSV among them."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import zip_longest

from django.utils.translation import gettext as _

from assistant_site.transfer.formats import columns
from assistant_site.transfer.formats.dates import (
    doubt_date,
    has_year_last,
    named_zone,
    read_as_written,
    read_day,
    read_instant,
    settle_date_order,
)
from assistant_site.transfer.formats.document import Document
from assistant_site.transfer.formats.entries import (
    DateHabits,
    Found,
    Skipped,
    TaskEntry,
    Unreadable,
    refuse_too_many,
)
from assistant_site.transfer.formats.repeats import set_repeat, set_schedule
from assistant_site.transfer.formats.tables import CsvTable, find_table
from assistant_site.transfer.formats.values import (
    FORMULA_STARTS,
    is_nothing,
    keyword,
    split_tags,
    whole_number,
)

_SUFFIXES = {".csv", ".tsv"}
_DATES = ("due", "created", "closed", "hidden_until")
_OWN_COLUMNS = {"id", "text", "hiddenuntil", "created", "closed"}
_GUARDED = tuple(f"'{start}" for start in FORMULA_STARTS)

Cells = dict[str, str]


def recognises(document: Document) -> bool:
    return document.suffix in _SUFFIXES or _table(document) is not None


def read(document: Document, habits: DateHabits) -> Iterator[Found]:
    table = _table(document)
    if not table:
        raise Unreadable(_("No column is named like a task’s title: Title, Task, Name or Subject."))
    table.check_quotes()
    fields = columns.assign(table.names)
    refuse_too_many(table.count_rows(any) - 1)  # The last may be a row of totals.
    rows = [(where, *_sort_cells(table, fields, cells)) for where, cells in table.rows()]
    if columns.TICKTICK_COLUMN in table.names:
        for _where, row, _rest in rows:
            for field, words in columns.TICKTICK_CODES.items():
                row[field] = words.get(row[field], row[field])
    dates = [row[field] for _where, row, _rest in rows for field in _DATES]
    # A row must keep its identity, so that is read with no regard to the other columns.
    identifying, _remarks = settle_date_order(filter(has_year_last, dates), habits)
    dates += [row[field] for _where, row, _rest in rows for field in ("status", "done")]
    others = (cell for _where, _row, rest in rows for _label, cell in rest)
    habits, remarks = settle_date_order(dates, habits, other_cells=others)
    yield from remarks
    _mark_whole_days([row for _where, row, _rest in rows], habits)
    is_own = _OWN_COLUMNS.issubset(table.names)
    entries = []
    for where, row, rest in rows:
        if where == rows[-1][0] and keyword(row["text"]) in columns.TOTALS:
            yield Skipped(where, _("It is a row of totals."))
            continue
        entry = _entry(where, row, habits)
        entry.identity = _identity(row, identifying)
        entry.is_own = is_own
        _keep_the_rest(entry, rest, _in_its_zone(row, habits))
        entries.append((row, entry))
    yield from _with_parents(entries)


def _table(document: Document) -> CsvTable | None:
    """Find the table. Unless the file is named like one, it needs two known columns."""
    fewest = 1 if document.suffix in _SUFFIXES else 2

    def known(names: list[str]) -> int:
        fields = set(columns.assign(names).values())
        return len(fields) if "text" in fields and len(fields) >= fewest else 0

    return find_table(document.text, known)


def _sort_cells(
    table: CsvTable, fields: dict[int, str], cells: list[str]
) -> tuple[Cells, list[tuple[str, str]]]:
    row, rest = dict.fromkeys(columns.NAMES, ""), []
    for index, (cell, label) in enumerate(zip_longest(cells, table.labels, fillvalue="")):
        cell = cell[1:] if cell.startswith(_GUARDED) else cell
        if index in fields:
            row[fields[index]] = cell
        else:
            rest.append((label or _("Column %(number)d") % {"number": index + 1}, cell))
    return row, rest


def _entry(where: str, row: Cells, habits: DateHabits) -> TaskEntry:
    entry = TaskEntry(
        where=where,
        identity="",
        text=row["text"],
        notes=[row["notes"]],
        list_name=row["list"],
        tags=split_tags(row["tags"]),
    )
    _set_dates(entry, row, _in_its_zone(row, habits))
    _set_status(entry, row, habits)
    _set_weight(entry, row)
    if not is_nothing(row["repeat"]) and keyword(row["repeat"]) not in columns.NO:
        set_repeat(entry, row["repeat"], habits)
    _move_to_owners_zone(entry, row, habits)
    return entry


def _identity(row: Cells, habits: DateHabits) -> str:
    # "Tomorrow" is another date on the next reading; 1/2/2026 and 2026-02-01 are the same.
    instant = read_instant(row["due"], habits)
    return f"{row['id']} {row['list']} {row['text']} {instant.date() if instant else row['due']}"


def _keep_the_rest(entry: TaskEntry, rest: list[tuple[str, str]], habits: DateHabits) -> None:
    for label, cell in rest:
        entry.keep(label, cell)
        if cell and keyword(label) in columns.STARTS:
            entry.starts_on = read_day(cell, habits)
        elif cell and keyword(label) in columns.ARCHIVED and entry.status == "open":
            entry.status = "dropped" if columns.status(cell) == "done" else "open"


def _mark_whole_days(rows: list[Cells], habits: DateHabits) -> None:
    """Mark the rows as all-day if every due date is midnight in UTC."""
    dues = [(row, due) for row in rows if (due := read_as_written(row["due"], habits))]
    if all(due.tzinfo is UTC and due.time() == time.min for _row, due in dues):
        for row, _due in dues:
            if not (row["zone"] or row["time"] or row["all_day"]):
                row["all_day"] = "true"


def _in_its_zone(row: Cells, habits: DateHabits) -> DateHabits:
    return replace(habits, zone=named_zone(row["zone"]) or habits.zone)


def _move_to_owners_zone(entry: TaskEntry, row: Cells, habits: DateHabits) -> None:
    """Move a due date, which was read in the row's own zone, to the owner's."""
    own_day, zone = entry.due_on, named_zone(row["zone"])
    if not zone:
        entry.keep(_("Time zone"), row["zone"])
    if not own_day or entry.due_time is None or columns.status(row["floating"]) == "done":
        return
    written = read_as_written(row["due"], habits)
    origins: tuple[date, ...] = (own_day, written.date()) if written else (own_day,)
    if columns.status(row["all_day"]) == "done":
        if written and written.tzinfo is UTC and not zone:  # The midnight of an unnamed zone.
            entry.due_on = (written + timedelta(hours=12)).date()
        entry.due_time, origins = None, ()
    elif zone and zone != habits.zone:
        due = datetime.combine(own_day, entry.due_time, zone).astimezone(habits.zone)
        entry.due_on, entry.due_time = due.date(), due.time()
    if entry.repeat and entry.repeat.start == own_day:
        entry.repeat = replace(entry.repeat, start=entry.due_on, counted_from=origins)


def _set_dates(entry: TaskEntry, row: Cells, habits: DateHabits) -> None:
    set_schedule(entry, row["due"], habits)
    if row["time"] and (at := read_instant(f"{entry.due_on} {row['time']}", habits)):
        entry.due_time = at.time()
    else:
        entry.keep(_("Time"), row["time"])
    found = {field: read_instant(row[field], habits) for field in _DATES[1:]}
    entry.created_at, entry.closed_at = found["created"], found["closed"]
    entry.hidden_until = read_day(row["hidden_until"], habits)
    for field, instant in found.items():
        if not instant:
            doubt_date(entry, row[field])


def _set_status(entry: TaskEntry, row: Cells, habits: DateHabits) -> None:
    for cell in (row["status"], row["done"]):
        if day := read_instant(cell, habits):  # A column named Completed may hold the date.
            entry.closed_at = day
        elif (status := columns.status(cell)) is None:
            entry.keep(_("Status"), cell)
        elif status != "open":
            entry.status = status
    if entry.closed_at and entry.status == "open":
        if _says_open(row["status"]) or _says_open(row["done"]):  # It repeats, or was reopened.
            entry.keep(_("Last done"), str(entry.closed_at.date()))
            entry.closed_at = None
        else:
            entry.status = "done"


def _says_open(cell: str) -> bool:
    is_open = columns.status(cell) == "open" or keyword(cell) in columns.UNDER_WAY
    return keyword(cell) in columns.NO or (is_open and not is_nothing(cell))


def _set_weight(entry: TaskEntry, row: Cells) -> None:
    written = row["priority"] or row["weight"]
    weight = whole_number(row["weight"])
    if weight not in range(4):
        weight = columns.weight(written)
    if weight is not None:
        entry.weight = weight
    else:
        entry.doubt(_("The priority “%(priority)s” could not be read.") % {"priority": written})


def _with_parents(entries: list[tuple[Cells, TaskEntry]]) -> Iterator[TaskEntry]:
    """Yield the entries with their parents, which are named by id or by title."""
    named = {row[field]: entry for field in ("text", "id") for row, entry in entries if row[field]}
    for row, entry in entries:
        parent = named.get(row["parent"])
        if parent:
            entry.parent = parent.identity
        else:
            entry.keep(_("Part of"), row["parent"])
        yield entry
