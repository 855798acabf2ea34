"""Store memories in bulk, a few hundred to a transaction. Not in the history; safe to repeat."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from assistant_site.core.history import exclusive
from assistant_site.core.models import User
from assistant_site.core.text.folding import fold
from memory_app.actions.editing import EDITABLE
from memory_app.models import Category, Kind, Memory, indexing
from memory_app.queries.rows import project_named, visible_memories
from memory_app.rules.overlap import overlap

_REVISION = 0.25  # With less in common, it may be another file that has the same name.


@dataclass(frozen=True)
class Imported:
    """A memory from a file. `key` names it across imports: a digest of its path or its content."""

    key: str
    text: str
    kind: str = Kind.NOTE
    category: str = Category.FACT
    project: str = ""
    tags: Sequence[str] = ()
    source: str = ""
    archived: bool = False
    from_mail: bool = False
    created_at: datetime | None = None
    updated_at: datetime | None = None

    def checked(self, user: User, now: datetime) -> Memory:
        """The memory that this would be, unsaved. Raises ValidationError if there can be none."""
        memory = Memory(
            owner=user,
            **{name: getattr(self, name) for name in EDITABLE} | {"tags": list(self.tags)},
            archived=self.archived,
            from_mail=self.from_mail,
            created_at=self.created_at or self.updated_at or now,
            updated_at=self.updated_at or self.created_at or now,
            import_key=self.key,
        )
        memory.clean_fields(exclude=["owner", "recalled_at"])
        memory.import_digest = _digest(memory)
        return memory


@dataclass
class Tally:
    added: int = 0
    updated: int = 0
    unchanged: int = 0


def import_memories(*, user: User, items: Sequence[Imported], dry_run: bool = False) -> Tally:
    """Add what is new, and update in place what has changed at its source since it was imported.

    A memory whose source is as it was is left alone, even if its owner has edited it since. If
    both have changed, or the new text is no revision of the old, the old is kept as a note that
    the new one supersedes. One invalid item raises ValidationError, and nothing of this call is
    stored.
    """
    now = timezone.now()
    arriving = {item.key: item.checked(user, now) for item in items}
    with exclusive():
        known = visible_memories(user).filter(import_key__in=arriving)
        stored = {memory.import_key: memory for memory in known}
        names = {name: project_named(user, name) for name in {m.project for m in arriving.values()}}
        for memory in arriving.values():
            memory.project = names[memory.project]
        new = [memory for key, memory in arriving.items() if key not in stored]
        changed = [
            key for key in stored if stored[key].import_digest != arriving[key].import_digest
        ]
        if not dry_run:
            indexing.add(Memory.objects.bulk_create(new))
            for key in changed:
                _update(stored[key], arriving[key], now)
    return Tally(len(new), len(changed), len(items) - len(new) - len(changed))


def _digest(memory: Memory) -> str:
    content = [memory.text, memory.kind, memory.category, fold(memory.project), memory.tags]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _update(stored: Memory, arriving: Memory, now: datetime) -> None:
    is_revision = overlap(stored.text, arriving.text) >= _REVISION
    if _digest(stored) != stored.import_digest or not is_revision:
        Memory.objects.create(
            owner_id=stored.owner_id,
            replaced_by=stored,
            from_mail=stored.from_mail,
            **{name: getattr(stored, name) for name in (*EDITABLE, "created_at", "updated_at")},
        )
    for name in (*EDITABLE, "import_digest"):
        setattr(stored, name, getattr(arriving, name))
    stored.updated_at = arriving.updated_at if arriving.updated_at > stored.updated_at else now
    stored.save()
