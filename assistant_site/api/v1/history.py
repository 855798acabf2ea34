"""Routes for History, undo and redo."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, Self

from ninja import Query, Router

from assistant_site.api.callers import Call, Caller
from assistant_site.api.models import Scope
from assistant_site.api.queries import page_of
from assistant_site.api.schemas import Done, EntryOut, Page, done
from assistant_site.api.v1.inputs import READ, Window
from assistant_site.core.history import descriptions
from assistant_site.core.history.summaries import discreet_summaries
from assistant_site.core.models import HistoryEntry
from assistant_site.core.queries import find
from assistant_site.dashboard.actions import redo_entry, undo_entry
from assistant_site.dashboard.queries import visible_history
from memory_app.models import Proposal

router = Router(tags=["History"])


@dataclass(frozen=True)
class FieldChangeOut:
    """The values in words. They are null where there was no row, and below the scope "full"."""

    field: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class RowChangeOut:
    """What an entry did to one row. `name` is null below the scope "full"."""

    kind: str
    id: int
    action: Literal["added", "changed", "deleted"]
    name: str | None
    fields: list[FieldChangeOut]

    @classmethod
    def of(cls, touch: descriptions.Touch, *, with_words: bool) -> Self:
        return cls(
            kind=touch.key.model.__name__.lower(),
            id=touch.key.id,
            action=touch.action,
            name=touch.name if with_words else None,
            fields=[
                FieldChangeOut(one.field, one.before, one.after)
                if with_words
                else FieldChangeOut(one.field, None, None)
                for one in touch.differences
            ],
        )


@dataclass(frozen=True)
class EntryDetailOut:
    entry: EntryOut
    changes: Page[RowChangeOut]


@router.get("/history", response=Page[EntryOut], auth=READ)
def list_history(request: Call, window: Query[Window]) -> Page[EntryOut]:
    """What was done, by whom and through which token, newest first."""
    entries = visible_history(request.caller.user).prefetch_related("actor")
    return page_of(entries, partial(_entries_out, request.caller), window.limit, window.offset)


@router.get("/history/{int:entry_id}", response=EntryDetailOut, auth=READ)
def get_entry(request: Call, entry_id: int, window: Query[Window]) -> EntryDetailOut:
    """One entry, with a page of the rows that it touched."""
    caller, end = request.caller, window.offset + window.limit
    entry = find(visible_history(caller.user), entry_id)
    changes = descriptions.held_changes(entry)
    rows = [
        RowChangeOut.of(touch, with_words=caller.may(Scope.FULL))
        for touch in descriptions.touches(caller.user, changes[window.offset : end])
    ]
    page = Page(rows, len(changes), end if end < len(changes) else None)
    return EntryDetailOut(_entries_out(caller, [entry])[0], page)


@router.post("/history/{int:entry_id}/undo", response=Done[EntryOut])
def undo(request: Call, entry_id: int) -> Done[EntryOut]:
    """Take a change back. It is 409 if that was already done, or if a later change conflicts."""
    outcome = undo_entry(user=request.caller.user, entry_id=entry_id)
    return Done(EntryOut.of(outcome.subject), outcome.message, undo=None)


@router.post("/history/{int:entry_id}/redo", response=Done[EntryOut])
def redo(request: Call, entry_id: int) -> Done[EntryOut]:
    """Make an undone change again. It is 409 if it is not undone, or if a later one conflicts."""
    outcome = redo_entry(user=request.caller.user, entry_id=entry_id)
    return done(outcome, EntryOut.of(outcome.subject))


def _entries_out(caller: Caller, found: Iterable[HistoryEntry]) -> list[EntryOut]:
    """Describe entries. Only the scope "full", which could undo a deletion, sees deleted words."""
    entries = list(found)
    if caller.may(Scope.FULL):
        return [EntryOut.of(entry) for entry in entries]
    # A proposal has the words of its episodes, and outlives them.
    summaries = discreet_summaries(entries, never_quoted=[Proposal])
    return [replace(EntryOut.of(entry), summary=summaries[entry.pk]) for entry in entries]
