"""Undo, redo and erase, among the entries that a person may read."""

from assistant_site.core.history import Outcome, erasure, redo, undo
from assistant_site.core.models import HistoryEntry, User
from assistant_site.dashboard.queries import visible_history


def undo_entry(*, user: User, entry_id: int) -> Outcome[HistoryEntry]:
    return undo(user=user, entries=visible_history(user), entry_id=entry_id)


def redo_entry(*, user: User, entry_id: int) -> Outcome[HistoryEntry]:
    return redo(user=user, entries=visible_history(user), entry_id=entry_id)


def erase_entry(*, user: User, entry_id: int) -> Outcome[None]:
    """Erase for good the deleted rows of this person's that the entry touched."""
    return erasure.erase_deleted(user=user, entries=visible_history(user), entry_id=entry_id)
