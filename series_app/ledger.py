"""The dates of a series that are accounted for: answered, or skipped for a stated reason."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property

from series_app.detection import Key

# More dates than this, skipped at once, are one entry with a count. A century then costs one row.
MOST_LISTED = 366


class Reason(StrEnum):
    """Why a date is accounted for."""

    ANSWERED = ""
    CAUGHT_UP = "caught_up"
    DEFERRED = "deferred"
    MOVED = "moved"
    PAUSED = "paused"
    ENDED = "ended"
    REPLACED = "replaced"
    COVERED = "covered"


@dataclass(frozen=True)
class Entry:
    """One date, or a run of `count` dates from `first_on` to `due_on`."""

    due_on: date
    reason: Reason = Reason.ANSWERED
    moved_from: date | None = None
    first_on: date | None = None
    count: int = 1

    @property
    def is_set_aside(self) -> bool:
        """Return True if only a change of rule skipped this date, so another may bring it back."""
        return self.reason in {Reason.REPLACED, Reason.COVERED} and self.first_on is None


@dataclass(frozen=True)
class Ledger:
    """The entries of one series. A date that was deferred is taken along with its new day."""

    entries: tuple[Entry, ...] = ()

    def __contains__(self, key: object) -> bool:
        return isinstance(key, Key) and self.has(key.day)

    def has(self, day: date) -> bool:
        return day in self._days or any(first <= day <= last for first, last in self._runs)

    @property
    def answer_count(self) -> int:
        return sum(entry.reason is Reason.ANSWERED for entry in self.entries)

    def plus(self, entries: Iterable[Entry]) -> "Ledger":
        return Ledger((*self.entries, *entries))

    def reopening(self, is_wanted: Callable[[Entry], bool]) -> "Ledger":
        """Return the ledger without those of its set-aside dates that are wanted again."""
        return Ledger(
            tuple(one for one in self.entries if not (one.is_set_aside and is_wanted(one)))
        )

    def not_in(self, other: "Ledger") -> list[Entry]:
        """Return the entries that `other` lacks, oldest first."""
        return sorted(set(self.entries) - set(other.entries), key=lambda entry: entry.due_on)

    @cached_property
    def _days(self) -> set[date | None]:
        return {day for entry in self.entries for day in (entry.due_on, entry.moved_from)}

    @cached_property
    def _runs(self) -> list[tuple[date, date]]:
        return [(entry.first_on, entry.due_on) for entry in self.entries if entry.first_on]


def entries_for(
    days: Sequence[date], reason: Reason, moved_from: date | None = None
) -> list[Entry]:
    """Return entries for days in order, the first of which may have been deferred."""
    if len(days) > MOST_LISTED:
        return [Entry(days[-1], reason, moved_from, first_on=days[0], count=len(days))]
    return [Entry(day, reason, moved_from if day == days[0] else None) for day in days]
