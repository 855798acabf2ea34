"""Reads of one person's series."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date

from django.db.models import QuerySet

from assistant_site.core.errors import Missing
from assistant_site.core.models import User
from assistant_site.core.queries import matching
from series_app import rescheduling, rrule, schedule
from series_app.detection import Detection, Key, SeriesFacts, State
from series_app.ledger import Ledger, Reason
from series_app.models import ENTRY_COLUMNS, Occurrence, OccurrenceStatus, Series, ledger_of
from series_app.schedule import Course
from series_app.standing import Standing, detect, positions, standings
from tasks_app import sharing
from tasks_app.models import Status, Task
from tasks_app.queries import visible_tasks


@dataclass(frozen=True)
class Coming:
    """A date that a series will ask about."""

    series: Series
    key: Key

    @property
    def day(self) -> date:
        return self.key.day


def visible_series(user: User) -> QuerySet[Series]:
    return Series.objects.filter(sharing.visible_to(user))


def visible_occurrences(user: User) -> QuerySet[Occurrence]:
    return Occurrence.objects.filter(series__in=visible_series(user))


def series_asking(user: User) -> QuerySet[Series]:
    """The series whose questions are for this person: not those assigned to someone else."""
    return visible_series(user).filter(sharing.not_left_to_others(user))


def search_series(user: User, words: str = "") -> QuerySet[Series]:
    """Those with every word in their name, task text, notes or tags; the active ones first."""
    return visible_series(user).filter(matching(words)).order_by("state", "search_text", "pk")


def detect_due(user: User) -> Detection:
    """What `detection.detect` says of this person's series, today."""
    return detect(positions(series_asking(user)), user.today())


def standing_of(user: User, series_id: int) -> Standing:
    """One series with its whole ledger, as the actions need it; or Missing."""
    for standing in standings(visible_series(user).filter(pk=series_id)):
        rows = standing.series.occurrences.values_list(*ENTRY_COLUMNS)
        return replace(standing, taken=ledger_of(rows))
    raise Missing


def standing_if_saved(user: User, series: Series, stored: Standing | None) -> Standing:
    """Where a new or edited series, with a valid rule, would stand. Nothing is written."""
    today, typed = user.today(), series.facts()
    if stored is None:
        paused_on = today if typed.state is State.PAUSED else None
        return Standing(replace(typed, paused_on=paused_on), Ledger(), series)
    rule, before = rrule.parse(series.rule, series.start_on), stored.facts
    if stored.course:
        course = rescheduling.after_editing(
            stored.course,
            rule,
            from_completion=series.from_completion,
            today=today,
            ignored_on=_ignored_on(stored.series),
        )
    else:  # The stored rule has no dates to account for, so the new one goes on from the cursor.
        facts = replace(before, start_on=rule.start, from_completion=series.from_completion)
        course = schedule.freed(Course(facts, rule, stored.taken), today)
    if typed.cursor and typed.cursor != before.cursor:
        course = schedule.after_moving_by_hand(course, typed.cursor, today)
    if typed.state is not before.state:
        course = schedule.after_changing_state(course, typed.state, today)
    course = course.having(name=series.name, rule=series.rule, lead_days=series.lead_days)
    return Standing(course.facts, course.taken, series)


def coming_between(user: User, first: date, last: date) -> list[Coming]:
    """The dates from `first` to `last` that this person will be asked about, in order."""
    days = asking_by_day(user, first, last)
    keys = [Key(one.id, day) for day in sorted(days) for one in days[day]]
    rows = Series.objects.in_bulk({key.series_id for key in keys})
    return [Coming(rows[key.series_id], key) for key in keys if key.series_id in rows]


def asking_by_day(user: User, first: date, last: date) -> dict[date, list[SeriesFacts]]:
    """The same dates with no model built, for a calendar that names few of them."""
    days = defaultdict(list)
    for one in positions(series_asking(user).filter(state=State.ACTIVE).order_by("pk")):
        for day in one.coming(first, last):
            days[day].append(one.facts)
    return days


def open_tasks_for(user: User, keys: Collection[Key]) -> dict[Key, Task]:
    """The task that answering each key made, while it is open. Catching up gave it a later date."""
    if not keys:
        return {}
    made = Occurrence.objects.filter(
        series__in={key.series_id for key in keys},
        due_on__gte=min(key.day for key in keys),
        task__in=visible_tasks(user).filter(status=Status.OPEN),
    )
    tasks, in_order = {}, sorted(keys, reverse=True)
    for occurrence in made.select_related("task").order_by("-due_on"):
        earlier = (key for key in in_order if key.series_id == occurrence.series_id)
        if occurrence.task and (key := next((k for k in earlier if k <= occurrence.key), None)):
            tasks[key] = occurrence.task
    return tasks


def _ignored_on(series: Series) -> date | None:
    latest = series.occurrences.filter(reason=Reason.ANSWERED).order_by("pk").last()
    if latest is None or latest.status != OccurrenceStatus.SKIPPED:
        return None
    return latest.answered_at.astimezone(series.owner.zone).date()
