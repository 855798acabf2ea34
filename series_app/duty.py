"""Whose job a series is on a given day, when members take turns or some of them are away.

No turn is stored. It follows from the record of who did each date, so Undo cannot skew it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple


class Turns(StrEnum):
    NONE = ""
    IN_ORDER = "order"
    LEAST = "least"


class Choice(StrEnum):
    """What a member who is away wants done with a series."""

    SKIP = "skip"
    HAND_OVER = "hand"
    KEEP = "keep"


class Doing(NamedTuple):
    """A date that a member did, or whose open task they hold."""

    day: date
    member: int


@dataclass(frozen=True)
class Trip:
    """One member's absence, with their choice for this series."""

    member: int
    first_on: date
    last_on: date
    choice: Choice = Choice.KEEP
    cover: int | None = None

    def covers(self, day: date) -> bool:
        return self.first_on <= day <= self.last_on

    @property
    def days(self) -> list[date]:
        length = (self.last_on - self.first_on).days + 1
        return [self.first_on + timedelta(offset) for offset in range(length)]


@dataclass(frozen=True, kw_only=True)
class Duty:
    """The members around one series, by id.

    `people` can see it. `takers` are those of them who take turns, in order, each with the day on
    which they joined if that was later than the others. `record` is oldest first.
    """

    people: frozenset[int] = frozenset()
    assignee: int | None = None
    turns: Turns = Turns.NONE
    takers: Mapping[int, date | None] = field(default_factory=dict)
    record: tuple[Doing, ...] = ()
    trips: tuple[Trip, ...] = ()

    def at_home(self, day: date) -> frozenset[int]:
        return self.people - {trip.member for trip in self.trips if trip.covers(day)}

    def holder(self, day: date) -> int | None:
        """Return whose job it is on that day, or None if it is anyone's."""
        if self.takers:
            return self._next_taker(day)
        handover = self.handover(day)
        if handover is None:
            return self.assignee
        return handover.cover if handover.cover in self.at_home(day) else None

    def handover(self, day: date) -> Trip | None:
        """Return the absence for which it is handed over on that day, if anyone is at home."""
        for trip in self.trips:
            is_theirs = self.assignee in {None, trip.member}
            if trip.choice is Choice.HAND_OVER and trip.covers(day) and is_theirs:
                return trip if self.at_home(day) else None
        return None

    def asks(self, member: int, day: date) -> bool:
        """Return True if this member sees the warning. With turns, all at home may step in."""
        holder = None if self.takers else self.holder(day)
        if holder:
            return member == holder
        has_left_it = any(
            trip.member == member and (self.takers or trip.choice is not Choice.KEEP)
            for trip in self.trips
            if trip.covers(day)
        )
        return not (has_left_it and self.at_home(day))

    def falls_to(self, member: int) -> bool:
        """Return True if this member takes turns, or takes it over on some day of an absence."""
        if self.takers:
            return member in self.takers
        return any(
            self.handover(day) and member in self.at_home(day) and self.asks(member, day)
            for trip in self.trips
            for day in trip.days
        )

    def skipped_days(self) -> frozenset[date]:
        """Return the days that someone chose to skip, and on which all whom it asks are away."""
        return frozenset(
            day
            for trip in self.trips
            if trip.choice is Choice.SKIP
            for day in trip.days
            if trip.member in self._asked(day) and not self._asked(day) & self.at_home(day)
        )

    def after(self, doing: Doing) -> "Duty":
        return replace(self, record=(*self.record, doing))

    def _asked(self, day: date) -> frozenset[int]:
        """Return the assignee, or everyone if there is none or they have handed that day over."""
        is_handed_over = any(
            trip.member == self.assignee and trip.choice is Choice.HAND_OVER and trip.covers(day)
            for trip in self.trips
        )
        return frozenset({self.assignee}) if self.assignee and not is_handed_over else self.people

    def _next_taker(self, day: date) -> int | None:
        """Return the taker at home who has waited longest, among those who have done least."""
        latest = {doing.member: number for number, doing in enumerate(self.record)}
        counts = self._counts() if self.turns is Turns.LEAST else {}
        at_home = self.at_home(day)
        return min(
            (member for member in self.takers if member in at_home),
            key=lambda member: (counts.get(member, 0), latest.get(member, -1)),
            default=None,
        )

    def _counts(self) -> dict[int, int]:
        """Count each taker's doings. Nobody falls behind while away, or before they joined."""
        counts = dict.fromkeys(self.takers, 0)
        for day, doer in self.record:
            if doer in counts:
                counts[doer] += 1
            joined = {member for member, since in self.takers.items() if (since or day) <= day}
            present = joined & self.at_home(day)
            fewest = min((counts[member] for member in present), default=0)
            for member in counts.keys() - present:
                counts[member] = max(counts[member], fewest)
        return counts
