"""What falls due while a person is away, and what has piled up when they come back."""

from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from django.db.models import QuerySet

from assistant_site.core.models import User
from series_app import people, queries
from series_app.detection import State
from series_app.duty import Choice, Duty
from series_app.models import Absence
from series_app.standing import Standing
from tasks_app.models import Status, Task
from tasks_app.queries import live_tasks

MOST_TASKS_AT_ONCE = 31  # For one series, in one review.


class Wish(NamedTuple):
    """A choice for one series, with the member to whom it is handed over, if one is named."""

    choice: Choice
    cover_id: int | None = None


@dataclass(frozen=True)
class Affected:
    """A series that would ask during an absence. Counted from completion, it may have no `days`."""

    standing: Standing
    days: list[date]
    others: frozenset[int]
    wish: Wish


class CatchUp(StrEnum):
    """What the review does with the dates that a series has missed."""

    LATEST = "latest"
    EACH = "each"
    DONE = "done"
    SKIP = "skip"


class Move(StrEnum):
    """What the review does with a late task."""

    TODAY = "today"
    NEXT_WEEK = "week"
    DONE = "done"
    DROP = "drop"


def affected_by(user: User, absence: Absence) -> list[Affected]:
    """Return what would ask this person but for the absence, with the stored or suggested wish."""
    series = list(queries.series_asking(user).exclude(state=State.ENDED).order_by("search_text"))
    duties = people.duties(series, without=absence.pk)
    chosen = queries.visible_arrangements(user).filter(absence=absence.pk or 0)
    wishes = {one.series_id: Wish(Choice(one.choice), one.cover_id) for one in chosen}
    found, first, last = [], absence.first_on, absence.last_on
    for stored, _today in queries.stored_standings(series):
        duty = duties[stored.series.pk]
        standing = replace(stored, duty=duty).as_of(last)
        days = [day for day in standing.coming(first, last) if duty.asks(user.pk, day)]
        if days or (_may_fall_due(standing, first) and duty.asks(user.pk, first)):
            wish, others = wishes.get(stored.series.pk), duty.people - {user.pk}
            if wish is None or not _is_possible(wish, duty, others):
                wish = _suggested(user, standing, days or [first])
            found.append(Affected(standing, days, others, wish))
    return found


def piled_up(user: User) -> list[Standing]:
    """Return this person's due series, less those that only ask ahead of their date."""
    today = user.today()
    return [one for one in queries.own_due(user) if one.next_on and one.next_on <= today]


def late_tasks(user: User) -> QuerySet[Task]:
    late = live_tasks(user).filter(status=Status.OPEN, due_on__lt=user.today())
    return late.order_by("due_on", "pk")


def _may_fall_due(standing: Standing, first_on: date) -> bool:
    """Return True if its next date is earlier or not known, and the one after cannot be told."""
    is_counting = standing.facts.from_completion and standing.state is State.ACTIVE
    return is_counting and (standing.next_on or date.min) < first_on


def _is_possible(wish: Wish, duty: Duty, others: frozenset[int]) -> bool:
    """Return False for a handover that a change of sharing or of turns has overtaken."""
    if wish.cover_id:
        return wish.cover_id in others and not duty.takers
    return bool(others) or wish.choice is not Choice.HAND_OVER


def _suggested(user: User, standing: Standing, days: list[date]) -> Wish:
    """Hand over what someone at home shares, skip everyday chores, and keep the rest."""
    duty = standing.duty
    is_covered = [bool(duty.at_home(day) - {user.pk}) for day in days]
    # Unless it is assigned, skipping leaves those dates on which someone is at home to them.
    if all(is_covered) or (any(is_covered) and (duty.assignee or not standing.can_lapse)):
        return Wish(Choice.HAND_OVER)
    return Wish(Choice.SKIP if standing.can_lapse else Choice.KEEP)
