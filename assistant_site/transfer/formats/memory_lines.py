"""Read memories from JSON Lines, or from an array of objects with a `text`."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.formats.dates import read_instant, settle_date_order
from assistant_site.transfer.formats.document import Document, Record
from assistant_site.transfer.formats.entries import DateHabits, Found, Note, Remark, Skipped
from assistant_site.transfer.formats.values import split_tags

_CATEGORIES = ("correction", "fact", "preference", "entity")
_CREATED = ("created", "created_at", "date")
_UPDATED = ("updated", "updated_at", "modified")
_CHOICES = {"category": _CATEGORIES, "kind": ("note", "episode")}


def recognises(document: Document) -> bool:
    return any("text" in record or "memory" in record for record in document.first_records)


def read(document: Document, habits: DateHabits) -> Iterator[Found]:
    records = [row[1] for row in document.rows if isinstance(row, tuple)]
    habits, remarks = with_date_order(records, habits)
    yield from remarks
    unused: set[str] = set()
    for row in document.rows:
        if isinstance(row, Skipped):
            yield row
            continue
        where, record = row
        text = record.text("text", "memory")
        if text:
            # Ids start again in every file, so an id alone would let one file overwrite another.
            identity = f"{record.text('id')}\n{record.text('project')}\n{text}"
            yield as_note(record, where, identity, text, document.path.name, habits)
            unused.update(unused_keys(record, habits))
        else:
            yield Skipped(where, _("It has no text."))
    keys = sorted(unused - {"id", "text", "memory"})
    if keys:
        sentence = _("A memory has no place for these fields, which were left out: %(names)s.")
        yield Remark("", sentence % {"names": one_line(", ".join(keys), 300)})


def with_date_order(records: list[Record], habits: DateHabits) -> tuple[DateHabits, list[Remark]]:
    """Return the habits with the date order of the file that holds these records."""
    dates = (record.text(key) for record in records for key in (*_CREATED, *_UPDATED))
    others = (value for one in records for value in one.fields.values() if isinstance(value, str))
    return settle_date_order(dates, habits, other_cells=others)


def unused_keys(about: Record, habits: DateHabits) -> list[str]:
    """Return the keys whose values `as_note` has no field for, or cannot read."""
    dates = (next(filter(about.text, keys), "") for keys in (_CREATED, _UPDATED))
    used = {
        *(key for key in ("tags", "tag") if about.texts(key)),
        *(
            key
            for key in ("source", "project", "episode", "archived", "from_mail", "suggested")
            if about.text(key)
        ),
        *(key for key in dates if read_instant(about.text(key), habits)),
        *(key for key, words in _CHOICES.items() if about.word(key) in words),
    }
    return [key for key in about.fields if key not in used and about.summary(key)]


def as_note(
    about: Record, where: str, identity: str, text: str, source: str, habits: DateHabits
) -> Note:
    """Return a note with whatever its record, or its front matter, says about it."""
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
        archived=about.flag("archived"),
        from_mail=about.flag("from_mail"),
        suggested=about.flag("suggested"),
        created_at=read_instant(about.text(*_CREATED), habits),
        updated_at=read_instant(about.text(*_UPDATED), habits),
    )
