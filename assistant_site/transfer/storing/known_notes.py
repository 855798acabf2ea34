"""Find the memories that notes already are, where their paths alone do not say."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from django.db.models import Q

from assistant_site.core.models import User
from assistant_site.transfer.matching import Sign, if_from_a_clock, pair_off
from assistant_site.transfer.planning import import_key
from assistant_site.transfer.readers.shape import Note
from memory_app.queries.rows import visible_memories
from memory_app.rules.overlap import overlap

_REVISION = 0.25  # With less in common, it is another note that has the same name.

# Forenoon's own Markdown gives the instant at which each memory was made.
_SAME_WORDS = (Sign(("created_at", "text"), lambda at, text: (at, text) if at else None),)
_SAME_INSTANT = (Sign(("created_at",), if_from_a_clock, is_weak=True),)


def known_notes(user: User, notes: Sequence[Note]) -> dict[str, int]:
    """Return, by identity, the id of the memory that each note is, if its own key names none."""
    keys = {import_key(note.identity): note for note in notes}
    memories = visible_memories(user).order_by("pk")
    has_key = set(memories.values_list("import_key", flat=True))
    arriving = {note.identity: note for key, note in keys.items() if key not in has_key}
    if not arriving:
        return {}
    columns = ("pk", "import_key", "source", "text", "created_at", "is_history")
    stored = memories.annotate(is_history=Q(replaced_by__isnull=False)).values_list(
        *columns, named=True
    )
    free = {row.pk: row for row in stored if row.import_key not in keys}
    known: dict[str, int] = {}

    def keep(pairs: Iterable[tuple[str, Any]]) -> None:
        for identity, row in pairs:
            if identity in arriving and row.pk in free:
                known[identity] = row.pk
                del arriving[identity], free[row.pk]

    keep(pair_off(arriving, list(free.values()), _SAME_WORDS).items())
    keep(_at_other_depths(arriving, list(free.values())))
    current = [row for row in free.values() if not row.is_history]
    keep(pair_off(arriving, current, _SAME_INSTANT).items())
    return known


def _at_other_depths(notes: dict[str, Note], stored: list[Any]) -> Iterator[tuple[str, Any]]:
    """Yield the notes that were imported through another folder, with their memories, surest first.

    The same words in a file of the same name are the same note. Other words are a revision of it
    only if one of the two paths is the end of the other.
    """
    by_key, by_ending, by_words = {}, defaultdict(list), defaultdict(list)
    for row in stored:
        if row.import_key:
            by_key[row.import_key] = row
            by_words[PurePosixPath(row.source).name, row.text].append(row)
            for ending in _endings(row.source):
                by_ending[ending].append(row)
    files = {path: note for path, note in notes.items() if "\n" not in path}
    for path, note in files.items():
        yield from ((path, row) for row in by_words[PurePosixPath(note.source).name, note.text])
    for path, note in files.items():
        if path not in notes:  # The caller has paired it by now.
            continue
        shorter = filter(None, (by_key.get(import_key(ending)) for ending in _endings(path)))
        for row in [*shorter, *by_ending[path]]:
            if _is_revision(row.text, note.text):
                yield path, row


def _is_revision(old: str, new: str) -> bool:
    """Return True if the texts have enough in common, apart from the file's name at their head."""
    (old_head, _, old_body), (new_head, _, new_body) = old.partition("\n\n"), new.partition("\n\n")
    if old_head == new_head and old_body and new_body:
        old, new = old_body, new_body
    return overlap(old, new) >= _REVISION


def _endings(path: str) -> list[str]:
    """Return the path as it is from each of its inner folders."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(1, len(parts) - 1)]
