"""A table as spreadsheets save it: any separator, any header spelling, clutter above and below.

The words that people and programs put at the head of a task table, and in its cells.
"""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest

from django.utils.translation import gettext as _

from assistant_site.transfer.errors import Unreadable
from assistant_site.transfer.formats.shape import Status
from assistant_site.transfer.formats.values import clean, is_nothing, keyword, whole_number

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 20
_HEADER_WITHIN_CHARACTERS = 20_000
_MOST_COLUMNS = 500

csv.field_size_limit(10_000_000)  # The default, 128 KiB, is less than a long description.


@dataclass(frozen=True, slots=True)
class Table:
    text: str
    separator: str
    labels: list[str]
    header_row: int

    @property
    def names(self) -> list[str]:
        return [keyword(label) for label in self.labels]

    def rows(self) -> Iterator[tuple[str, list[str]]]:
        """Each row that has anything in it, with its place, at least as long as the header."""
        reader = _rows(self.text, self.separator)
        try:
            for number, row in enumerate(reader, 1):
                if number <= self.header_row or not any(map(str.strip, row)):
                    continue
                cells = [
                    clean(cell) for cell, _label in zip_longest(row, self.labels, fillvalue="")
                ]
                if cells != self.labels:  # Files joined end to end repeat their header.
                    yield _("row %(number)d") % {"number": number}, cells
        except csv.Error as error:
            raise Unreadable(_("The table is damaged: %(cause)s.") % {"cause": error}) from error

    def count_rows(self, counts: Callable[[list[str]], bool]) -> int:
        """Far quicker than reading them, since no cell is cleaned."""
        with suppress(csv.Error):  # Reading them will say what is damaged.
            return sum(map(counts, islice(_rows(self.text, self.separator), self.header_row, None)))
        return 0

    def check_quotes(self) -> None:
        """Refuse a quotation mark left open, which would swallow every row after it."""
        number = 0
        try:
            for _row in _rows(self.text, self.separator, strict=True):
                number += 1
        except csv.Error as error:
            if "end of data" in str(error):
                raise Unreadable(
                    _("A quotation mark in row %(number)d is never closed.")
                    % {"number": number + 1}
                ) from error


def find_table(text: str, known: Callable[[list[str]], int]) -> Table | None:
    """The table whose header has most columns that `known` counts, if any row near the top has."""
    best, best_count = None, 0
    for separator in _SEPARATORS:
        top = _rows(text[:_HEADER_WITHIN_CHARACTERS], separator)
        for number, row in enumerate(islice(top, _HEADER_WITHIN_ROWS), 1):
            count = known([keyword(cell) for cell in row]) if len(row) <= _MOST_COLUMNS else 0
            if count > best_count:
                best, best_count = Table(text, separator, list(map(clean, row)), number), count
    return best


def _rows(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _words(text: str) -> tuple[str, ...]:
    return tuple(keyword(word) for word in text.split(","))


# The likeliest name first: of Title and Description, the title is Title.
NAMES = {
    "text": _words(
        "title, task, task name, task title, subject, summary, to-do, text, content, name, item,"
        "chore, what, action, activity, card name, задача, название, заголовок, тема, дело,"
        "aufgabe, titel, betreff, tâche, titre, tarea, description, task description, описание"
    ),
    "notes": _words(
        "notes, note, description, details, content, comments, comment, body, заметки, описание,"
        "комментарий, примечание, notizen, beschreibung"
    ),
    "due": _words(
        "due, due date, due on, due at, due by, date due, deadline, when, date, срок, дедлайн,"
        "дата, срок выполнения, fällig, fällig am, fälligkeit, datum, échéance, fecha"
    ),
    "time": _words("due time, time, время, uhrzeit"),
    "status": _words("status, state, статус, состояние"),
    "done": _words(
        "done, completed, complete, finished, is completed, is done, checked, готово, выполнено,"
        "сделано, erledigt"
    ),
    "weight": _words("weight, вес"),
    "priority": _words("priority, prio, importance, приоритет, важность, priorität, priorité"),
    "list": _words(
        "list, list name, project, project name, projects, список, проект, liste, projekt"
    ),
    "tags": _words(
        "tags, tag, labels, label, categories, category, context, теги, метки, категория"
    ),
    "repeat": _words("repeat, repeats, recurrence, recurring, recur, rrule, frequency, повтор"),
    "created": _words(
        "created, created at, created on, created time, date created, creation date, added,"
        "создано, дата создания"
    ),
    "closed": _words(
        "closed, closed at, completed at, completed on, completed time, date completed,"
        "completed date, completion date, done at, done on, дата выполнения"
    ),
    "hidden_until": _words("hidden until, hide until, defer date, wait"),
    "zone": _words("time zone, tz, часовой пояс"),
    "floating": _words("is floating"),
    "all_day": _words("all day, is all day, all day event, весь день"),
    "id": _words("id, task id, uuid"),
    "parent": _words("parent, parent id, parent task, родитель"),
}
# These have no field in a task, so they go into its notes as well.
STARTS = _words("start, start date, starts, start on, начало, дата начала")
ARCHIVED = _words("archived, is archived, в архиве")
UNDER_WAY = _words(
    "in progress, in process, doing, started, waiting, blocked, on hold, deferred, reopened,"
    "в работе, в процессе, отложено"
)
TOTALS = _words("total, totals, sum, итого, всего, summe")
NO = _words("no, n, false, 0, нет, ложь, nein, falsch")

# TickTick's priorities count upwards, against the usual ranks. Only it has this column.
TICKTICK_COLUMN = keyword("Is Check list")
TICKTICK_CODES = {
    "priority": {"5": "p1", "3": "p2", "1": "p3"},
    "status": {"2": "done", "-1": "dropped"},
}

_TICKS = {"✓", "✔", "✔️", "☑", "☑️", "✅"}
_STATUSES: dict[Status, tuple[str, ...]] = {
    "open": NO
    + _words("open, to do, pending, new, needs action, not started, incomplete, active, открыта"),
    "done": _words(
        "done, completed, complete, finished, closed, resolved, yes, y, x, true, 1, да, истина,"
        "готово, выполнено, выполнена, сделано, завершена, erledigt, ja, wahr, 100%"
    ),
    "dropped": _words("dropped, cancelled, canceled, deleted, won't do, отменено, отменена"),
    "candidate": _words("candidate"),
}
# A bare number is a rank, with 1 the highest. The Weight column is Forenoon's own scale.
_WEIGHTS = {
    3: _words("urgent, highest, critical, high, h, a, p1, 1, срочно, высокий, hoch"),
    2: _words("important, medium, med, m, b, p2, 2, важно, средний, mittel"),
    1: _words("c, p3, 3"),
    0: _words("normal, low, lowest, l, d, p4, 0, 4, 5, обычный, низкий, niedrig"),
}


def assign(names: list[str]) -> dict[int, str]:
    """Which field each recognised column fills, by its position."""
    fields: dict[int, str] = {}
    positions = {name: index for index, name in reversed(list(enumerate(names)))}
    for field, known in NAMES.items():
        free = (positions[name] for name in known if name in positions)
        if (index := next((index for index in free if index not in fields), None)) is not None:
            fields[index] = field
    return fields


def status(cell: str) -> Status | None:
    if cell in _TICKS:
        return "done"
    if is_nothing(cell):
        return "open"
    return next((status for status, words in _STATUSES.items() if _word(cell) in words), None)


def weight(cell: str) -> int | None:
    if is_nothing(cell):
        return min(cell.count("!"), 3)
    return next((weight for weight, words in _WEIGHTS.items() if _word(cell) in words), None)


def _word(cell: str) -> str:
    number = whole_number(cell)
    return keyword(cell) if number is None else str(number)
