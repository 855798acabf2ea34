"""A Markdown or text file is one memory, known again by its path."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from assistant_site.transfer.readers.document import Document, without_copy_number
from assistant_site.transfer.readers.front_matter import read_front_matter
from assistant_site.transfer.readers.memory_lines import note, unused_keys, with_date_order
from assistant_site.transfer.readers.records import Record
from assistant_site.transfer.readers.shape import Found, Habits, Remark, Skipped
from assistant_site.transfer.readers.values import clean, keyword

SUFFIXES = {".md", ".markdown", ".mdown"}

_TEXT_SUFFIXES = {".txt", ".text", ".org", ".rst"}
_FRONT_MATTER = re.compile(
    r"\s{0,9}---[ \t]*\n(.{0,16000}?\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL
)


def recognises(document: Document) -> bool:
    """In a folder, only what is named like a note: scripts and settings lie there too."""
    return document.is_alone or document.suffix in SUFFIXES | _TEXT_SUFFIXES


def read(document: Document, habits: Habits) -> Iterator[Found]:
    body, about = document.text, Record({})
    unread: list[str] = []
    if found := _FRONT_MATTER.match(body):
        if (front_matter := read_front_matter(found[1] or "")) is None:
            yield Remark("", _("Its front matter could not be read, and stays in the text."))
        else:
            body, (about, unread) = body[found.end() :], front_matter
    habits, remarks = with_date_order([about], habits)
    yield from remarks
    rest = [
        f"{key}: {about.summary(key)}"
        for key in unused_keys(about, habits)
        if key not in {"title", "cssclasses"}
    ] + unread
    if not (body := clean(body)) and not rest:
        yield Skipped("", _("It has no text."))
        return
    parts = [_title(document, about, body), body, "\n".join(rest)]
    path = clean(str(document.home / document.path))
    yield note(about, "", path, clean("\n\n".join(filter(None, parts))), str(document.path), habits)


def _title(document: Document, about: Record, body: str) -> str:
    """In a vault a note's title is its file's name, and recall should find it by that."""
    is_vault_note = document.suffix in SUFFIXES and not document.is_alone
    title = about.summary("title") or (
        without_copy_number(document.path.stem) if is_vault_note else ""
    )
    return "" if keyword(body[: 2 * len(title) + 10]).startswith(keyword(title)) else title
