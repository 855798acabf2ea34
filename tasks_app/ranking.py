"""The order of tasks: points for the due date, the weight and the age, each with its reason.

Nothing here reads a clock or writes anything. Days are calendar days, so a change of the clocks
cannot move one.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from enum import StrEnum

LATE_POINTS = 100  # Late beats today.
POINTS_PER_LATE_DAY = 5
MOST_LATE_DAYS = 8  # Among tasks later than this, weight decides the order.
TODAY_POINTS = 60
TOMORROW_POINTS = 40
THIS_WEEK_POINTS = 20
LATER_POINTS = 12  # More than age can give, so age never lifts an undated task over a dated one.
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
class ScorePart:
    """The points for one thing. `count` is its days, weight or weeks; a small one has no reason."""

    kind: Kind
    points: int
    count: int
    reason: Reason | None = None


@dataclass(frozen=True)
class TaskFacts:
    """All that the ranking knows about a task."""

    id: int
    created_at: datetime
    due_on: date | None = None
    weight: int = 0
    is_candidate: bool = False


@dataclass(frozen=True)
class Score:
    """The parts that give a task points, in the order: due date, weight, age."""

    parts: tuple[ScorePart, ...]

    @property
    def total(self) -> int:
        return sum(part.points for part in self.parts)

    @property
    def deciding(self) -> ScorePart | None:
        """The first part that has a reason, or None if nothing sets the task apart."""
        return next((part for part in self.parts if part.reason), None)


def due_part(days_ahead: int) -> ScorePart:
    if days_ahead < 0:
        points = LATE_POINTS + POINTS_PER_LATE_DAY * min(-days_ahead, MOST_LATE_DAYS)
        return ScorePart(Kind.DUE, points, -days_ahead, Reason.OVERDUE)
    if days_ahead == 0:
        return ScorePart(Kind.DUE, TODAY_POINTS, 0, Reason.TODAY)
    if days_ahead == 1:
        return ScorePart(Kind.DUE, TOMORROW_POINTS, 1, Reason.TOMORROW)
    if days_ahead <= DAYS_OF_THIS_WEEK:
        return ScorePart(Kind.DUE, THIS_WEEK_POINTS, days_ahead, Reason.THIS_WEEK)
    return ScorePart(Kind.DUE, LATER_POINTS, days_ahead)


def weight_part(weight: int) -> ScorePart:
    weight = min(weight, URGENT)
    reason = Reason.URGENT if weight == URGENT else Reason.IMPORTANT
    return ScorePart(Kind.WEIGHT, POINTS_PER_WEIGHT * weight, weight, reason)


def age_part(weeks: int) -> ScorePart:
    reason = Reason.OLD if weeks >= WEEKS_WORTH_SAYING else None
    return ScorePart(Kind.AGE, min(weeks, MOST_WEEKS), weeks, reason)


def assess(task: TaskFacts, *, now: datetime, zone: tzinfo) -> Score:
    """Return a task's score at `now`, for a person who lives in `zone`."""
    parts = []
    if task.due_on:
        parts.append(due_part((task.due_on - now.astimezone(zone).date()).days))
    parts.append(weight_part(task.weight))
    # Timestamps, because two times in one zone subtract by the wall clock.
    waited = timedelta(seconds=now.timestamp() - task.created_at.timestamp())
    parts.append(age_part(waited // WEEK))
    return Score(tuple(part for part in parts if part.points > 0))


def rank(
    tasks: Iterable[TaskFacts], *, now: datetime, zone: tzinfo
) -> list[tuple[TaskFacts, Score]]:
    """Sort open tasks before candidates; then by score; then oldest first; then by id."""
    assessed = [(task, assess(task, now=now, zone=zone)) for task in tasks]
    return sorted(
        assessed,
        key=lambda pair: (pair[0].is_candidate, -pair[1].total, pair[0].created_at, pair[0].id),
    )
