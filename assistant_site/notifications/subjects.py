"""What a person can be reminded of: their open tasks, and the dates that a series will ask about.

A task that a series made has the key of its date, so generating it brings no second reminder.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, time

from django.db.models import OuterRef, Q, QuerySet, Subquery

from assistant_site.core.models import User
from series_app.detection import Key
from series_app.models import Occurrence, Series
from series_app.queries import series_asking, standings, visible_series
from series_app.standing import Standing
from tasks_app import sharing
from tasks_app.models import Status, Task
from tasks_app.queries import visible_tasks
from tasks_app.reminding import NO_REMINDER


@dataclass(frozen=True)
class Subject:
    key: str  # "task:7", "date:3:2027-01-04", or "series:3" for a series as a whole.
    plan: Task | Series
    day: date | None
    is_assigned: bool  # To this very person: by name, by turns or by a handover.
    can_finish: bool = True

    @property
    def at(self) -> time | None:
        return self.plan.due_time

    @property
    def stamp(self) -> str:
        """What must stay the same for a reminder to hold."""
        return f"{self.day} {self.at} {self.plan.remind_before}"

    def lead_for(self, user: User) -> int | None:
        """Return how many minutes before its time this person is reminded, or None for never."""
        own = self.plan.remind_before
        if own is None:
            return None if self.at is None else user.remind_before
        has_asked = self.plan.reminder_set_by_id == user.pk or user.remind_before is not None
        return own if own != NO_REMINDER and (has_asked or self.is_assigned) else None


def subjects_between(user: User, first: date, last: date) -> Iterator[Subject]:
    """Yield the subjects on those days that have a time or ask for a reminder."""
    wanted = Q(remind_before__gt=NO_REMINDER)
    if user.remind_before is not None:
        wanted |= Q(due_time__isnull=False)
    yield from of_tasks(user, own_tasks(user).filter(wanted, due_on__range=(first, last)))
    for standing in standings(series_asking(user).filter(wanted)):
        yield from _of_dates(user, standing, first, last)


def find_subjects(user: User, keys: Collection[str]) -> dict[str, Subject]:
    """Return, by key, those of the subjects that are still open and still this person's."""
    parts = [key.split(":", 1) for key in keys]
    task_ids = [int(rest) for kind, rest in parts if kind == "task"]
    series_ids = [int(rest) for kind, rest in parts if kind == "series"]
    dates = [Key.parse(rest) for kind, rest in parts if kind == "date"]
    dated_ids, days = {key.series_id for key in dates}, {key.day for key in dates}
    made = Occurrence.objects.filter(series__in=dated_ids, due_on__in=days).values("task")
    found = list(of_tasks(user, own_tasks(user).filter(Q(pk__in=task_ids) | Q(pk__in=made))))
    for standing in standings(series_asking(user).filter(pk__in={*series_ids, *dated_ids})):
        series = standing.series
        is_assigned = series.assignee_id == user.pk or standing.duty.falls_to(user.pk)
        found.append(Subject(f"series:{series.pk}", series, None, is_assigned, can_finish=False))
        if series.pk in dated_ids:
            found += _of_dates(user, standing, min(days), max(days))
    return {subject.key: subject for subject in found}


def is_in_sight(user: User, key: str) -> bool:
    """Return True if this person can see the task or series that a key names."""
    kind, row_id, *_day = key.split(":")
    rows = visible_tasks(user) if kind == "task" else visible_series(user)
    return rows.filter(pk=row_id).exists()


def creation_of(key: str) -> str:
    """Return when a key's task or series was made, which tells it from a later one of its id."""
    kind, row_id, *_day = key.split(":")
    rows = (Task if kind == "task" else Series).objects.filter(pk=row_id)
    return str(rows.values_list("created_at", flat=True).first())


def own_tasks(user: User) -> QuerySet[Task]:
    return visible_tasks(user).filter(sharing.not_left_to_others(user), status=Status.OPEN)


def of_tasks(user: User, tasks: QuerySet[Task]) -> Iterator[Subject]:
    origin = Occurrence.objects.filter(task=OuterRef("pk"))
    for task in tasks.defer("notes", "search_text").annotate(
        of_series=Subquery(origin.values("series")), of_day=Subquery(origin.values("due_on"))
    ):
        key = f"date:{Key(task.of_series, task.of_day)}" if task.of_series else f"task:{task.pk}"
        yield Subject(key, task, task.due_on, task.assignee_id == user.pk)


def _of_dates(user: User, standing: Standing, first: date, last: date) -> Iterator[Subject]:
    series, deferred_until = standing.series, standing.facts.deferred_until
    for day in standing.dates_for(user, first, last):
        duty, done_on = standing.duty, max(day, user.today())
        holder = duty.holder(done_on)
        if holder not in {None, user.pk} or (deferred_until and day < deferred_until):
            continue
        # Behind dates that are owed, one press answers only for a chore that lets them lapse.
        can_finish = day == standing.next_on or (day == user.today() and standing.can_lapse)
        is_assigned = user.pk in {holder, series.assignee_id} or bool(duty.handover(done_on))
        yield Subject(f"date:{Key(series.pk, day)}", series, day, is_assigned, can_finish)
