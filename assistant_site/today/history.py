"""Redo and erase, among the entries that a person may read."""

from assistant_site.core.history import Outcome, erasing, redo
from assistant_site.core.models import HistoryEntry, User
from assistant_site.today.queries import visible_history


def redo_entry(*, user: User, entry_id: int) -> Outcome[HistoryEntry]:
    return redo(user=user, entries=visible_history(user), entry_id=entry_id)


def erase_entry(*, user: User, entry_id: int) -> Outcome[None]:
    """Erase for good the deleted rows of this person's that the entry touched."""
    return erasing.erase_deleted(user=user, entries=visible_history(user), entry_id=entry_id)
