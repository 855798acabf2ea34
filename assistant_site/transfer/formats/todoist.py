"""Read a Todoist project's CSV, alone or from a backup zip. The file's name is the list's."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from assistant_site.transfer.formats import columns
from assistant_site.transfer.formats.dates import named_zone, settle_date_order
from assistant_site.transfer.formats.document import Document, Record, load, without_copy_number
from assistant_site.transfer.formats.entries import (
    DateHabits,
    Found,
    Skipped,
    TaskEntry,
    Unreadable,
    refuse_too_many,
)
from assistant_site.transfer.formats.repeats import set_schedule
from assistant_site.transfer.formats.tables import CsvTable, find_table
from assistant_site.transfer.formats.values import (
    is_figure,
    is_nothing,
    keyword,
    split_tags,
    whole_number,
    without_outer_marks,
)

_WEIGHTS = {1: 3, 2: 2, 3: 1, 4: 0}  # In the CSV 1 is the highest; in Todoist's API it is 4.
_PLAIN_LABEL = re.compile(r"(?<!\S)@([^\s@,.:;!?]+)(?!\S)")
_LABEL = re.compile(r"@[^@]*[^@,.:;!?]")
_PROJECT_ID = re.compile(r" \[(\w+)\]$")
_DATE_COLUMNS = ("date", "duedate", "deadline")
_OTHER_TITLES = {"title", "name", "task", "subject"}  # Then it is some other table.
_UNDERSTOOD = {
    *("type", "content", "description", "priority", "indent", "labels", "responsible"),
    *("date", "datelang", "duedate", "duedatelang", "deadline", "deadlinelang", "timezone"),
    *("duration", "durationunit", "reminderdate", "reminderdatelang", "remindertype"),
    *("project", "status", "author", "icon", "iscollapsed", "meta", ""),
}

Cells = dict[str, str]


def recognises(document: Document) -> bool:
    return _table(document) is not None


def read(document: Document, habits: DateHabits) -> Iterator[Found]:
    table = _table(document)
    if not table:
        raise Unreadable(_("It has no header with TYPE and CONTENT."))
    table.check_quotes()
    refuse_too_many(table.count_rows(lambda cells: "task" in cells))
    names = table.names
    rows = [(where, _named(names, cells)) for where, cells in table.rows()]
    dates = (row.get(column, "") for _where, row in rows for column in _DATE_COLUMNS)
    habits, remarks = settle_date_order(dates, habits)
    yield from remarks
    name = without_copy_number(document.path.stem)
    project_id = _PROJECT_ID.search(name)
    for found in _walk(rows, _PROJECT_ID.sub("", name), habits):
        if project_id and isinstance(found, TaskEntry):
            found.scope = project_id[1]
        yield found


def _table(document: Document) -> CsvTable | None:
    def is_header(names: list[str]) -> bool:
        return {"type", "content"} <= set(names) and _OTHER_TITLES.isdisjoint(names)

    return find_table(document.text, is_header)


def _named(names: list[str], cells: list[str]) -> Cells:
    """Return the cells by column, rejoining a title that an unquoted comma has split."""
    title = names.index("content")
    extra = len(cells) - len(names)
    if extra > 0 and names[title + 1 : title + 2] == ["priority"]:
        after = cells[title + 1 : title + 2 + extra]
        spilled = next((n for n, cell in enumerate(after) if not cell or cell.isdecimal()), 0)
        end = title + 1 + spilled
        cells = [*cells[:title], ", ".join(cells[title:end]), *cells[end:]]
    beyond = enumerate(cells[len(names) :], len(names) + 1)
    spare = {_("Column %(number)d") % {"number": number}: cell for number, cell in beyond if cell}
    return dict(zip(names, cells, strict=False)) | spare


def _walk(rows: list[tuple[str, Cells]], list_name: str, habits: DateHabits) -> Iterator[Found]:
    section = ""
    above: list[
        tuple[int, TaskEntry]
    ] = []  # The latest task and its ancestors, with their indents.
    for where, row in rows:
        match keyword(row["type"]):
            case "task":
                indent = whole_number(row.get("indent", "")) or 1
                while above and above[-1][0] >= indent:
                    above.pop()
                entry = _entry(where, row, list_name, habits)
                entry.parent = above[-1][1].identity if above else ""
                entry.keep(_("Section"), section)
                above.append((indent, entry))
                yield entry
            case "note" if above:
                above[-1][1].notes.append(_comment(row["content"]))
            case "reminder" if above:
                when = _first(row, "reminderdate", "date", "reminderoffset", "content")
                above[-1][1].keep(_("Reminder"), when)
            case "note" | "projectnote":
                yield Skipped(where, _("It is a comment on the project, not on a task."))
            case "section":
                section = " — ".join(filter(None, [row["content"], row.get("description")]))
                above = []
            case "meta":
                pass
            case _unknown:
                yield Skipped(where, _("Its type is not task, note or section."))


def _entry(where: str, row: Cells, list_name: str, habits: DateHabits) -> TaskEntry:
    words = row["content"].split()
    labels = {at: word[1:] for at, word in enumerate(words) if _is_label(word)}
    # A row is known again by its words without plain labels, whatever its title keeps.
    plain = _PLAIN_LABEL.sub("", row["content"]).strip() or row["content"]
    planned, deadline = _first(row, "date", "duedate"), row.get("deadline", "")
    entry = TaskEntry(
        where=where,
        identity=f"{list_name} {plain} {planned}",
        text=without_outer_marks(words, labels),
        notes=[row.get("description", "")],
        list_name=row.get("project") or list_name,
        tags=[*labels.values(), *split_tags(row.get("labels", ""))],
    )
    set_schedule(entry, planned, habits, _first(row, "datelang", "duedatelang"))
    if entry.due_on:
        entry.keep(_("Deadline"), deadline)
    else:
        set_schedule(entry, deadline, habits, row.get("deadlinelang", ""))
    priority = row.get("priority") or "4"
    if (level := whole_number(priority.lstrip("pP"))) in _WEIGHTS:
        entry.weight = _WEIGHTS[level]
    else:
        entry.doubt(_("The priority “%(priority)s” could not be read.") % {"priority": priority})
    # The file does not say whether a time is fixed to that zone or follows its owner.
    if entry.due_time and named_zone(row.get("timezone", "")) not in {None, habits.zone}:
        entry.keep(_("Time zone"), row["timezone"])
    _keep_the_rest(entry, row)
    return entry


def _is_label(word: str) -> bool:
    """Return True for "@1h" and "@.weekend", but not for "@10:30"."""
    return bool(
        _PLAIN_LABEL.fullmatch(word) or (_LABEL.fullmatch(word) and not is_figure(word[1:]))
    )


def _first(row: Cells, *names: str) -> str:
    return next(filter(None, map(row.get, names)), "")


def _keep_the_rest(entry: TaskEntry, row: Cells) -> None:
    if status := columns.status(row.get("status", "")):  # Added by tools that write for Todoist.
        entry.status = status
    else:
        entry.keep(_("Status"), row["status"])
    entry.keep(_("Assigned to"), row.get("responsible", ""))
    if not is_nothing(duration := row.get("duration", "")):
        entry.keep(_("Duration"), f"{duration} {row.get('durationunit', '')}".strip())
    entry.keep(_("Reminder"), row.get("reminderdate", ""))
    for column, cell in row.items():
        if column not in _UNDERSTOOD and not is_nothing(cell):
            entry.keep(column, cell)


def _comment(text: str) -> str:
    """Return a comment, with an attachment ([[file {...}]]) as its name and address."""
    words, _mark, attachment = text.partition("[[file")
    try:
        file = Record.of(load(attachment.removesuffix("]]")))
    except Unreadable:
        return text
    parts = (words.strip(), file.text("file_name", "title"), file.text("file_url", "url"))
    return " ".join(filter(None, parts))
