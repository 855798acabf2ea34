"""Choose the reader for a file by its content."""

from collections.abc import Iterator
from typing import Protocol

from django.utils.translation import gettext as _

from assistant_site.transfer.formats import (
    google_tasks,
    ical_todos,
    markdown,
    memory_lines,
    own_export,
    spreadsheet,
    taskwarrior,
    todo_txt,
    todoist,
    vikunja,
)
from assistant_site.transfer.formats.document import Document
from assistant_site.transfer.formats.entries import DateHabits, Found, Unreadable


class Reader(Protocol):
    def recognises(self, document: Document) -> bool: ...

    def read(self, document: Document, habits: DateHabits) -> Iterator[Found]: ...


# Readers are asked in this order, the one with the surest signs first.
_JSON_READERS: dict[str, Reader] = {
    "forenoon": own_export,
    "google-tasks": google_tasks,
    "taskwarrior": taskwarrior,
    "json-lines": memory_lines,
    "vikunja": vikunja,
}
_TEXT_READERS: dict[str, Reader] = {
    "icalendar": ical_todos,
    "todoist": todoist,
    "csv": spreadsheet,
    "todo.txt": todo_txt,
    "text": markdown,
}
READERS = _JSON_READERS | _TEXT_READERS


def detect(document: Document) -> str:
    """Return the name of the file's format. A Markdown file is a note, whatever it holds."""
    if document.suffix in markdown.SUFFIXES:
        return "text"
    if not document.text.strip():
        raise Unreadable(_("The file is empty."))
    for name, reader in (_JSON_READERS if document.is_json else _TEXT_READERS).items():
        if reader.recognises(document):
            return name
    if not document.is_json:
        raise Unreadable(_("It is not named like a note, and holds no tasks or mail."))
    if not document.rows:
        raise Unreadable(_("The file is an empty list."))
    raise Unreadable(_("This JSON is no known export, and its objects have no “text”."))
