"""The column names, statuses and priorities that are recognised in a table of tasks."""

from assistant_site.transfer.formats.entries import EntryStatus
from assistant_site.transfer.formats.values import is_nothing, keyword, whole_number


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
_STATUSES: dict[EntryStatus, tuple[str, ...]] = {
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
    """Return the field that each recognised column fills, by the column's position."""
    fields: dict[int, str] = {}
    positions = {name: index for index, name in reversed(list(enumerate(names)))}
    for field, known in NAMES.items():
        free = (positions[name] for name in known if name in positions)
        index = next((index for index in free if index not in fields), None)
        if index is not None:
            fields[index] = field
    return fields


def status(cell: str) -> EntryStatus | None:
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
