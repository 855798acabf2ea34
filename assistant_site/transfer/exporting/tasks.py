"""Tasks as CSV that a spreadsheet opens without computing anything, and `import` reads back."""

import codecs
import csv
from datetime import datetime
from typing import IO

from assistant_site.core.models import User
from assistant_site.transfer.readers.values import FORMULA_STARTS
from tasks_app.models import Task
from tasks_app.queries import visible_tasks

_COLUMNS = (
    *("id", "text", "status", "due", "due time", "weight", "list", "tags", "notes"),
    *("parent", "hidden until", "created", "closed"),
)


def write(user: User, file: IO[bytes]) -> dict[str, int]:
    # Excel takes a file for UTF-8 only if it has the mark. Quoting every cell keeps one that is
    # opened with another separator from starting a formula in the middle of a text.
    table = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_ALL)
    table.writerow(_COLUMNS)
    for task in visible_tasks(user).select_related("task_list").order_by("pk").iterator():
        table.writerow(_guarded(cell) for cell in _cells(task, user))
    return {"tasks": visible_tasks(user).count()}


def _cells(task: Task, user: User) -> list[object]:
    def local(instant: datetime | None) -> str | None:
        return f"{instant.astimezone(user.zone):%Y-%m-%d %H:%M:%S}" if instant else None

    return [
        *(task.pk, task.text, task.status, task.due_on, task.due_time, task.weight),
        *(task.task_list, ", ".join(task.tags), task.notes, task.parent_id, task.hidden_until),
        task.created_at.astimezone(user.zone),  # In full, since an import knows the task by it.
        local(task.closed_at),
    ]


def _guarded(cell: object) -> str:
    text = "" if cell is None else str(cell).strip()
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
