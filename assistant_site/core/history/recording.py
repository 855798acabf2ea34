"""Run an action as one transaction, and keep what it changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db import transaction
from django_stubs_ext import StrOrPromise

from assistant_site.core.history.changes import RowChange, reach_of_deleting, stored_values, tally
from assistant_site.core.history.readers import Readers, by_readers, readers_of_all
from assistant_site.core.history.summaries import LONGEST_QUOTE, in_every_language, summaries_of
from assistant_site.core.idempotency import refuse_repeat, take_request_key
from assistant_site.core.models import HistoryEntry, HistoryReader, Recorded, User, Values
from assistant_site.core.queries import in_batches
from assistant_site.core.text.clipping import one_line
from assistant_site.core.transactions import exclusive

Subject = TypeVar("Subject", covariant=True)
Made = TypeVar("Made")
RecordedT = TypeVar("RecordedT", bound=Recorded)
_Before = defaultdict[type[Recorded], dict[int, Values | None]]


@dataclass(frozen=True)
class Outcome(Generic[Subject]):
    """What an action did: to what, in words, and its history entry if anything changed."""

    subject: Subject
    message: str
    entry: HistoryEntry | None = None


_via: ContextVar[str] = ContextVar("via", default="")
_outer: ContextVar["Log | None"] = ContextVar("outer", default=None)


class Log:
    """Writes rows, remembering how each one was when the action first touched it."""

    def __init__(self, before: _Before) -> None:
        self._before = before
        self._words: StrOrPromise = ""
        self._details: dict[str, Any] = {}
        self._has_spoken = False
        self._entry: HistoryEntry | None = None

    def watch(self, model: type[Recorded], ids: Iterable[int]) -> None:
        """Call this before changing rows in any other way, such as `QuerySet.update`."""
        known = self._before[model]
        known.update(stored_values(model, (row_id for row_id in ids if row_id not in known)))

    def note_created(self, rows: Iterable[Recorded]) -> None:
        """Call this after inserting rows in any other way, such as `bulk_create`."""
        for row in rows:
            self._before[type(row)][row.pk] = None

    def save(self, row: RecordedT) -> RecordedT:
        if row._state.adding:
            row.save()
            self.note_created([row])
        else:
            self.watch(type(row), [row.pk])
            row.save()
        return row

    def delete(self, rows: Sequence[Recorded]) -> None:
        """Delete rows of one model, recording all that goes with them."""
        if not rows:
            return
        for model, ids in reach_of_deleting(rows):
            self.watch(model, ids)
        for batch in in_batches(row.pk for row in rows):
            type(rows[0])._base_manager.filter(pk__in=batch).delete()

    def say(self, words: StrOrPromise, /, **details: Any) -> None:
        """Describe the action. The words and details are lazy, to be read in every language."""
        self._words, self._has_spoken = words, True
        self._details = {
            name: one_line(value, LONGEST_QUOTE) if isinstance(value, str) else value
            for name, value in details.items()
        }

    def outcome(self, subject: Made) -> Outcome[Made]:
        """Call this after the `recording` block, when the entry has been written."""
        return Outcome(subject, self._summary(), self._entry)

    def _summary(self) -> str:
        return str(self._words % self._details)

    def _changes(self) -> list[RowChange]:
        changes = []
        for model, before in self._before.items():
            after = stored_values(model, before)
            changes += [
                RowChange(model, row_id, values, after.get(row_id))
                for row_id, values in before.items()
                if values != after.get(row_id)
            ]
        return changes

    def _write(self, actor: User) -> None:
        changes = self._changes()
        if not changes:
            return
        entry = self._entry = HistoryEntry(
            actor=actor,
            via=acting_via(),
            request_key=take_request_key(),
            summaries=in_every_language(self._summary),
        )
        groups = by_readers(changes, actor.pk)
        _store(entry, changes, readers_of_all(groups), in_parts=len(groups) > 1)
        if len(groups) > 1:
            for readers, seen in groups.items():
                part = HistoryEntry(whole=entry, actor=actor, via=entry.via, made_at=entry.made_at)
                part.summaries = summaries_of(seen)  # The action's own words may tell of the rest.
                _store(part, seen, readers)


@contextmanager
def recording(actor: User) -> Iterator[Log]:
    """Run a block as one transaction, and store what its Log changed as one history entry.

    A block inside another joins the outer entry. Its `say` stands unless the outer one has its own.
    """
    outer = _outer.get()
    log = Log(outer._before if outer else defaultdict(dict))
    token = _outer.set(log)
    try:
        if outer:
            with transaction.atomic():
                yield log
            if not outer._has_spoken:
                outer._words, outer._details = log._words, log._details
        else:
            with exclusive():
                refuse_repeat(actor)
                yield log
                log._write(actor)
    finally:
        _outer.reset(token)


@contextmanager
def acting(*, via: str) -> Iterator[None]:
    """Record the actions of a block as done through the named program."""
    token = _via.set(via)
    try:
        yield
    finally:
        _via.reset(token)


def acting_via() -> str:
    """Return the name of the program that is acting, or "" for the person themselves."""
    return _via.get()


def _store(
    entry: HistoryEntry, changes: list[RowChange], readers: Readers, *, in_parts: bool = False
) -> None:
    entry.changes = [] if in_parts else [change.as_json() for change in changes]
    tally(entry, changes)
    entry.save()
    HistoryReader.objects.bulk_create(
        HistoryReader(entry=entry, user_id=person, shared_list_id=list_id)
        for person, list_id in readers
    )
