"""Import keys, by which a row is recognised when its file is imported again.

Keys are stored. If the way they are made changed, earlier imports would be doubled.
"""

import hashlib
from collections import Counter

from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.folding import fold
from assistant_site.transfer.formats.entries import TaskEntry

# A key may end in a hyphen and a scope, which tells two projects of one name apart.
STEM_LENGTH = 47


def import_key(identity: str) -> str:
    return hashlib.sha256(identity.encode("utf-8", "replace")).hexdigest()


def with_keys(entries: list[TaskEntry], earlier: dict[str, TaskEntry]) -> list[TaskEntry]:
    """Replace the identities in one file's entries by import keys.

    Rows that read alike are numbered, and a parent is the nearest above of that name. A row is
    kept apart from its namesake in an `earlier` file if their notes differ.
    """
    seen: Counter[str] = Counter()
    names = [entry.identity for entry in entries]
    for entry in entries:
        name = one_line(fold(entry.identity))
        seen[name] += 1
        entry.identity = _scoped(import_key(f"{name}\n{seen[name]}"), entry.scope)
        namesake = earlier.get(entry.identity)
        if namesake and not entry.uid and namesake.notes != entry.notes:
            entry.identity = _scoped(entry.identity, "\n".join([entry.scope, *entry.notes]))
    keys = {name: e.identity for name, e in zip(reversed(names), reversed(entries), strict=True)}
    for name, entry in zip(names, entries, strict=True):
        entry.parent = keys.get(entry.parent, entry.parent)
        entry.series = keys.get(entry.series, "")
        keys[name] = entry.identity
    return entries


def _scoped(key: str, scope: str) -> str:
    """End the key in its scope. Its stem stays, to match the row when it comes with none."""
    return f"{key[:STEM_LENGTH]}-{import_key(scope)[:16]}" if scope else key
