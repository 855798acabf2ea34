"""The order of tasks: arithmetic on what their owner said, with the reason for each place.

Nothing here reads a clock or writes anything. Days are calendar days, so a change of the clocks
cannot move one.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from enum import StrEnum

LATE_POINTS = 100  # Late beats today.
POINTS_PER_LATE_DAY = 5
MOST_LATE_DAYS = 8  # After these, weight sorts the late ones, and not how long they were ignored.
TODAY_POINTS = 60
TOMORROW_POINTS = 40
THIS_WEEK_POINTS = 20
LATER_POINTS = 12  # Above the most for age, which so never lifts an undated task over a dated one.
DAYS_OF_THIS_WEEK = 7
POINTS_PER_WEIGHT = 15
URGENT = 3
MOST_WEEKS = 10  # A point for each week of waiting, to break ties and little more.
WEEKS_WORTH_SAYING = 2
WEEK = timedelta(hours=168)


class Reason(StrEnum):
    OVERDUE = "overdue"
    TODAY = "today"
    TOMORROW = "tomorrow"
    THIS_WEEK = "this_week"
    IMPORTANT = "important"
    URGENT = "urgent"
    OLD = "old"


class Kind(StrEnum):
    DUE = "due"
    WEIGHT = "weight"
    AGE = "age"


@dataclass(frozen=True)
class Signal:
    """A share of a score. `count` is its days, weight or weeks; a faint one gives no reason."""

    kind: Kind
    points: int
    count: int
    reason: Reason | None = None


@dataclass(frozen=True)
class Facts:
    id: int
    created_at: datetime
    due_on: date | None = None
    weight: int = 0
    is_candidate: bool = False


@dataclass(frozen=True)
class Standing:
    signals: tuple[Signal, ...]

    @property
    def score(self) -> int:
        return sum(signal.points for signal in self.signals)

    @property
    def deciding(self) -> Signal | None:
        """The first signal that gives a reason, if anything sets the task apart."""
        return next((signal for signal in self.signals if signal.reason), None)


def due_signal(days_ahead: int) -> Signal:
    if days_ahead < 0:
        points = LATE_POINTS + POINTS_PER_LATE_DAY * min(-days_ahead, MOST_LATE_DAYS)
        return Signal(Kind.DUE, points, -days_ahead, Reason.OVERDUE)
    if days_ahead == 0:
        return Signal(Kind.DUE, TODAY_POINTS, 0, Reason.TODAY)
    if days_ahead == 1:
        return Signal(Kind.DUE, TOMORROW_POINTS, 1, Reason.TOMORROW)
    if days_ahead <= DAYS_OF_THIS_WEEK:
        return Signal(Kind.DUE, THIS_WEEK_POINTS, days_ahead, Reason.THIS_WEEK)
    return Signal(Kind.DUE, LATER_POINTS, days_ahead)


def weight_signal(weight: int) -> Signal:
    weight = min(weight, URGENT)
    reason = Reason.URGENT if weight == URGENT else Reason.IMPORTANT
    return Signal(Kind.WEIGHT, POINTS_PER_WEIGHT * weight, weight, reason)


def age_signal(weeks: int) -> Signal:
    reason = Reason.OLD if weeks >= WEEKS_WORTH_SAYING else None
    return Signal(Kind.AGE, min(weeks, MOST_WEEKS), weeks, reason)


def assess(task: Facts, *, now: datetime, zone: tzinfo) -> Standing:
    signals = []
    if task.due_on:
        signals.append(due_signal((task.due_on - now.astimezone(zone).date()).days))
    signals.append(weight_signal(task.weight))
    # Timestamps, because two times in one zone subtract by the wall clock.
    waited = timedelta(seconds=now.timestamp() - task.created_at.timestamp())
    signals.append(age_signal(waited // WEEK))
    return Standing(tuple(signal for signal in signals if signal.points > 0))


def rank(tasks: Iterable[Facts], *, now: datetime, zone: tzinfo) -> list[tuple[Facts, Standing]]:
    """Open tasks before candidates; then by score; then oldest first; then by id."""
    assessed = [(task, assess(task, now=now, zone=zone)) for task in tasks]
    return sorted(
        assessed,
        key=lambda pair: (pair[0].is_candidate, -pair[1].score, pair[0].created_at, pair[0].id),
    )
