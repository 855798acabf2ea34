"""Memories as JSON Lines, or as an array: objects with a `text`."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from assistant_site.transfer.readers.dates import read_instant
from assistant_site.transfer.readers.document import Document
from assistant_site.transfer.readers.records import Record
from assistant_site.transfer.readers.shape import Found, Habits, Note, Skipped
from assistant_site.transfer.readers.values import split_tags

_CATEGORIES = ("correction", "fact", "preference", "entity")


def recognises(document: Document) -> bool:
    return any("text" in record or "memory" in record for record in document.first_records)


def read(document: Document, habits: Habits) -> Iterator[Found]:
    for row in document.rows:
        if isinstance(row, Skipped):
            yield row
            continue
        where, record = row
        if text := record.text("text", "memory"):
            # Ids start again in every file, so an id alone would let one file overwrite another.
            identity = f"{record.text('id')}\n{record.text('project')}\n{text}"
            yield note(record, where, identity, text, document.path.name, habits)
        else:
            yield Skipped(where, _("It has no text."))


def note(about: Record, where: str, identity: str, text: str, source: str, habits: Habits) -> Note:
    """A memory with whatever else its record, or its front matter, says about it."""
    tags = about.texts("tags") + about.texts("tag")
    return Note(
        where=where,
        identity=identity,
        text=text,
        source=about.text("source") or source,
        tags=tuple(split_tags(tags[0] if len(tags) == 1 else ",".join(tags) + ",")),
        category=about.word("category") if about.word("category") in _CATEGORIES else "fact",
        project=about.text("project"),
        is_episode=about.word("kind") == "episode" or about.flag("episode"),
        created_at=read_instant(about.text("created", "created_at", "date"), habits),
        updated_at=read_instant(about.text("updated", "updated_at", "modified"), habits),
    )
