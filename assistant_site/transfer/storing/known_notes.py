"""Find the memories that notes already are, where their paths alone do not say."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from assistant_site.core.models import User
from assistant_site.core.text.folding import fold
from assistant_site.transfer.matching import Sign, if_from_a_clock, pair_off
from assistant_site.transfer.planning import import_key
from assistant_site.transfer.readers.shape import Note
from memory_app.queries.rows import visible_memories
from memory_app.rules.overlap import overlap

_REVISION = 0.25  # With less in common, it is another note that has the same name.

# Forenoon's own Markdown gives the instant at which each memory was made.
_SAME_WORDS = (
    Sign(("created_at", "text"), lambda at, text: (at, text) if if_from_a_clock(at) else None),
    Sign(("created_at", "text", "project"), lambda at, *rest: (at, *rest) if at else None),
)
_SAME_INSTANT = (Sign(("created_at",), if_from_a_clock, is_weak=True),)
_SAME_FILE = (
    Sign(
        ("source", "text", "project"),
        lambda source, text, project: (PurePosixPath(source).name, text, fold(project)),
    ),
)


def known_notes(user: User, notes: Sequence[Note]) -> dict[str, int]:
    """Return, by identity, the id of the memory that each note is, if its own key names none."""
    keys = {import_key(note.identity): note for note in notes}
    memories = visible_memories(user).order_by("pk")
    has_key = set(memories.values_list("import_key", flat=True))
    arriving = {note.identity: note for key, note in keys.items() if key not in has_key}
    if not arriving:
        return {}
    columns = ("pk", "import_key", "source", "text", "project", "created_at", "replaced_by_id")
    stored = memories.values_list(*columns, named=True)
    free = {row.pk: row for row in stored if row.import_key not in keys}
    known: dict[str, int] = {}

    def keep(twins: dict[str, Any]) -> None:
        for identity, row in twins.items():
            known[identity] = row.pk
            del arriving[identity], free[row.pk]

    def files() -> dict[str, Note]:
        """A file's identity is its path, while that of a row of JSON has several lines."""
        return {path: note for path, note in arriving.items() if "\n" not in path}

    keep(pair_off(arriving, list(free.values()), _SAME_WORDS))
    keep(pair_off(files(), [row for row in free.values() if row.import_key], _SAME_FILE))
    keep(_at_other_depths(files(), [row for row in free.values() if row.import_key]))
    current = [row for row in free.values() if not row.replaced_by_id]
    keep(pair_off(arriving, current, _SAME_INSTANT))
    return known


def _at_other_depths(notes: dict[str, Note], stored: list[Any]) -> dict[str, Any]:
    """Return the memory that each note revises, where one of their paths is the other's end."""
    by_key, by_ending = {row.import_key: row for row in stored}, defaultdict(list)
    for row in stored:
        for ending in _endings(row.source):
            by_ending[ending].append(row)
    twins, paired = {}, set()
    for path, note in notes.items():
        shorter = filter(None, (by_key.get(import_key(ending)) for ending in _endings(path)))
        for row in [*shorter, *by_ending[path]]:
            if row.pk not in paired and _is_revision(row.text, note.text):
                twins[path] = row
                paired.add(row.pk)
                break
    return twins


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
