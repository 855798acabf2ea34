"""Store memories in bulk, a few hundred to a transaction. Not in the history; safe to repeat."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from django.db.models import Q
from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.core.text.folding import fold
from assistant_site.core.transactions import exclusive
from memory_app.actions.editing import EDITABLE
from memory_app.dated.models import find_dates
from memory_app.models import Category, Kind, Memory
from memory_app.search import index
from memory_app.selection import own_memories, project_named


@dataclass(frozen=True)
class Imported:
    """A memory from a file. `key` names it across imports: a digest of its path or its content.

    `memory_id` is the memory that it is known to be, if it was not imported under that key.
    """

    key: str
    text: str
    kind: str = Kind.NOTE
    category: str = Category.FACT
    project: str = ""
    tags: Sequence[str] = ()
    source: str = ""
    archived: bool = False
    from_mail: bool = False
    suggested: bool = False
    created_at: datetime | None = None
    updated_at: datetime | None = None
    memory_id: int | None = None

    def checked(self, user: User, now: datetime) -> Memory:
        """Return this as an unsaved memory, or raise ValidationError."""
        memory = Memory(
            owner=user,
            **{name: getattr(self, name) for name in EDITABLE} | {"tags": list(self.tags)},
            archived=self.archived,
            from_mail=self.from_mail,
            suggested=self.suggested,
            created_at=self.created_at or self.updated_at or now,
            updated_at=self.updated_at or self.created_at or now,
            import_key=self.key,
        )
        memory.clean_fields(exclude=["owner", "recalled_at"])
        memory.import_digest = _digest(memory)
        return memory


class Fate(Enum):
    """What an import does with one item."""

    ADDED = auto()
    UNCHANGED = auto()
    OUTDATED = auto()  # It differs, and says that it is older than the stored memory.
    RELABELLED = auto()  # Its text is the same, but not its tags, project or kind.
    REPLACED = auto()

    @property
    def is_update(self) -> bool:
        return self in {Fate.RELABELLED, Fate.REPLACED}


@dataclass
class Tally:
    """What an import did, or would do in a dry run."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    fates: dict[str, Fate] = field(default_factory=dict, compare=False)  # By key.


def import_memories(*, user: User, items: Sequence[Imported], dry_run: bool = False) -> Tally:
    """Add what is new, and update in place what has changed at its source since it was imported.

    A memory whose source is as it was is left alone, even if its owner has edited it since, and so
    is one that is newer than its source says it is. A text that is replaced is kept as a note that
    the new one supersedes. One invalid item raises ValidationError, and nothing of this call is
    stored.
    """
    now = timezone.now()
    by_key = {item.key: item for item in items}
    arriving = {key: item.checked(user, now) for key, item in by_key.items()}
    with exclusive():
        ids = [item.memory_id for item in items if item.memory_id]
        found = own_memories(user).filter(Q(import_key__in=arriving) | Q(pk__in=ids))
        known = found.order_by("pk").in_bulk()  # Of two with one key, the later holds.
        stored = {memory.import_key: memory for memory in known.values()}
        stored |= {
            key: known[one.memory_id] for key, one in by_key.items() if one.memory_id in known
        }
        names = {name: project_named(user, name) for name in {m.project for m in arriving.values()}}
        for memory in arriving.values():
            memory.project = names[memory.project]
        fates = {key: _fate(stored.get(key), arriving[key], by_key[key]) for key in arriving}
        new = [arriving[key] for key, fate in fates.items() if fate is Fate.ADDED]
        changed = [key for key, fate in fates.items() if fate.is_update]
        if not dry_run:
            index.add(Memory.objects.bulk_create(new))
            find_dates(new)
            for key in changed:
                _update(stored[key], arriving[key], by_key[key].updated_at or now)
    return Tally(len(new), len(changed), len(items) - len(new) - len(changed), fates)


def save_keeping_text(memory: Memory) -> None:
    """Save a changed memory. If its text has changed, keep the old one as a superseded note."""
    stored = Memory.objects.get(pk=memory.pk)
    if stored.text != memory.text:
        kept = (*EDITABLE, "owner_id", "from_mail", "suggested", "created_at", "updated_at")
        Memory.objects.create(replaced_by=stored, **{name: getattr(stored, name) for name in kept})
    memory.save()


def _fate(stored: Memory | None, arriving: Memory, item: Imported) -> Fate:
    if stored is None:
        return Fate.ADDED
    if arriving.import_digest in (stored.import_digest, _digest(stored)):
        return Fate.UNCHANGED
    if item.updated_at and _is_earlier(item.updated_at, stored.updated_at):
        return Fate.OUTDATED
    return Fate.RELABELLED if stored.text == arriving.text else Fate.REPLACED


def _is_earlier(said: datetime, stored: datetime) -> bool:
    """Return True if a file's date shows it to be older than the stored memory.

    A date with no microseconds was typed by hand and may be stale, so it never loses to a clock's.
    """
    return said < stored and bool(said.microsecond or not stored.microsecond)


def _digest(memory: Memory) -> str:
    content = [memory.text, memory.kind, memory.category, fold(memory.project), memory.tags]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _update(stored: Memory, arriving: Memory, at: datetime) -> None:
    for name in (*EDITABLE, "import_digest"):
        setattr(stored, name, getattr(arriving, name))
    stored.updated_at = max(at, stored.updated_at)
    save_keeping_text(stored)
