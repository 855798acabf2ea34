"""Which reader a file needs, told from its content."""

from collections.abc import Iterator
from typing import Protocol

from django.utils.translation import gettext as _

from assistant_site.transfer.errors import Unreadable
from assistant_site.transfer.formats import (
    google_tasks,
    markdown,
    memory_lines,
    own_export,
    spreadsheet,
    taskwarrior,
    todo_txt,
    todoist,
    vikunja,
    vtodo,
)
from assistant_site.transfer.formats.document import Document
from assistant_site.transfer.formats.shape import Found, Habits


class Reader(Protocol):
    def recognises(self, document: Document) -> bool: ...

    def read(self, document: Document, habits: Habits) -> Iterator[Found]: ...


# Each in order of how sure its signs are.
_JSON_READERS: dict[str, Reader] = {
    "forenoon": own_export,
    "google-tasks": google_tasks,
    "taskwarrior": taskwarrior,
    "json-lines": memory_lines,
    "vikunja": vikunja,
}
_TEXT_READERS: dict[str, Reader] = {
    "icalendar": vtodo,
    "todoist": todoist,
    "csv": spreadsheet,
    "todo.txt": todo_txt,
    "text": markdown,
}
READERS = _JSON_READERS | _TEXT_READERS


def detect(document: Document) -> str:
    """The format's name. A Markdown file is a note, whatever table or list it holds."""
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
