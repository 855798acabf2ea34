"""Reads of one person's series: which they may see, where each stands, and what is due."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.errors import Missing
from assistant_site.core.models import User
from assistant_site.core.queries import in_batches, matching
from assistant_site.core.text.date_words import LAST_DAY
from series_app import detection, people, rule_changes, schedule
from series_app.detection import Detection, Key, SeriesFacts, State
from series_app.duty import Choice, Duty
from series_app.models import (
    ENTRY_COLUMNS,
    Arrangement,
    Occurrence,
    OccurrenceStatus,
    Series,
    Taker,
    ledger_of,
)
from series_app.schedule import DAY, Course, Ledger, Reason
from series_app.standing import Standing
from tasks_app import sharing
from tasks_app.models import UNCLOSED, Status, Task
from tasks_app.queries import visible_tasks

_SCHEDULE = ("rule", "start_on", "cursor", "moved_from")
_FIRST_RESTING = 3


@dataclass(frozen=True)
class ComingDate:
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


def visible_takers(user: User) -> QuerySet[Taker]:
    return Taker.objects.filter(series__in=visible_series(user))


def visible_arrangements(user: User) -> QuerySet[Arrangement]:
    return Arrangement.objects.filter(absence__owner=user, series__in=visible_series(user))


def series_asking(user: User) -> QuerySet[Series]:
    """Return the series that may ask this person. `Standing.asks` decides for a given day."""
    return visible_series(user).filter(sharing.not_left_to_others(user) | _is_handed_over())


def running(user: User) -> list[Standing]:
    """Return where each series stands that may ask this person, unless it has ended."""
    return standings(series_asking(user).exclude(state=State.ENDED).order_by("pk"))


def running_by(user: User, last: date) -> list[Standing]:
    """Return those of the running series that may have a date on or before `last`."""
    is_active = Q(state=State.ACTIVE) & (Q(cursor=None) | Q(cursor__lte=last))
    resumes = Q(state=State.PAUSED, paused_until__isnull=False)
    return standings(series_asking(user).filter(is_active | resumes).order_by("pk"))


def pressing(user: User) -> list[Standing]:
    """Return the series that ask this person and may be due, paused or stuck, and the next to come.

    Of the others only a few columns are read, so Today does not grow dear with their number.
    """
    today, examined, resting = user.today(), [], []
    rows = series_asking(user).exclude(state=State.ENDED).order_by()
    for row in rows.values_list("pk", "state", "lead_days", *_SCHEDULE, named=True):
        is_early = row.cursor and (row.cursor - today).days > row.lead_days
        if row.state == State.ACTIVE and is_early and detection.is_plainly_sound(*row[3:]):
            resting.append((row.cursor, row.pk))
        else:
            examined.append(row.pk)
    resting.sort()
    first, rest = resting[:_FIRST_RESTING], resting[_FIRST_RESTING:]
    found = _asking_among(user, examined + [pk for _day, pk in first])
    if rest and not any(one.key and (one.key.day, one.series.pk) < rest[0] for one in found):
        found += _asking_among(user, [pk for _day, pk in rest])  # The first are others' turns.
    return found


def _asking_among(user: User, ids: list[int]) -> list[Standing]:
    found = standings(Series.objects.in_bulk(ids).values())
    return sorted((one for one in found if one.asks(user)), key=lambda one: one.series.pk)


def search_series(user: User, words: str = "") -> QuerySet[Series]:
    """Return the series with every word in their name, text, notes or tags; active ones first."""
    return visible_series(user).filter(matching(words)).order_by("state", "search_text", "pk")


def standings(series: Iterable[Series]) -> list[Standing]:
    """Return where each series stands, in the order given, without a query for each."""
    return [one.as_of(owners_today) for one, owners_today in stored_standings(series)]


def standing_of(user: User, series_id: int, *, away_through: date = LAST_DAY) -> Standing:
    """Return one series with its whole ledger, as the actions need it. Raise Missing."""
    standing = stored_standing(user, series_id)
    return standing.as_of(standing.series.owner.today(), away_through=away_through)


def standing_to_change(user: User, series_id: int) -> Standing:
    """Return one series for an action that saves it. What an absence skips later is left open."""
    return standing_of(user, series_id, away_through=user.today())


def stored_standing(user: User, series_id: int) -> Standing:
    """Return one series with its whole ledger, before `Standing.as_of`. Raise Missing."""
    for standing, _today in stored_standings(visible_series(user).filter(pk=series_id)):
        rows = standing.series.occurrences.values_list(*ENTRY_COLUMNS)
        return replace(standing, taken=ledger_of(rows))
    raise Missing


def standing_if_saved(user: User, series: Series, stored: Standing | None) -> Standing:
    """Return where a new or edited series, with a valid rule, would stand. Nothing is written."""
    today, typed = user.today(), series.facts()
    if stored is None:
        paused_on = today if typed.state is State.PAUSED else None
        return Standing(series, replace(typed, paused_on=paused_on), Ledger())
    rule, before = typed.read_rule(), stored.series
    if stored.course:
        course = rule_changes.after_editing(
            stored.course,
            rule,
            from_completion=series.from_completion,
            today=today,
            ignored_on=_ignored_on(stored.series),
        )
    else:  # The stored rule has no dates to account for, so the new one goes on from the cursor.
        facts = replace(
            stored.facts,
            start_on=rule.start,
            from_completion=series.from_completion,
            season=rule.season,
        )
        course = schedule.freed(Course(facts, rule, stored.taken), today)
    if typed.cursor and typed.cursor != before.cursor:
        course = schedule.after_moving_by_hand(course, typed.cursor, today)
    if series.from_completion and series.last_done_on not in {None, before.last_done_on}:
        course = schedule.after_being_done(course, series.last_done_on or today, today)
    if typed.state != before.state:
        course = schedule.after_changing_state(course, typed.state, today)
    course = course.having(name=series.name, rule=series.rule, lead_days=series.lead_days)
    return Standing(series, course.facts, course.taken)


def check_last_done(user: User, day: date | None, stored: Standing | None) -> None:
    """Raise ValidationError if the series cannot have been last done on the day newly given."""
    if day is None or (stored and day == stored.series.last_done_on):
        return
    if day > user.today():
        raise ValidationError({"last_done_on": _("That day has not come yet.")})
    if stored and stored.facts.waits_for_task:
        raise ValidationError({"last_done_on": _("Its task is still open. Finish that first.")})


def detect_due(user: User) -> Detection:
    """Return which of this person's series are due today, and why the others are silent."""
    found = standings(series_asking(user))
    return detect([one for one in found if one.asks(user)], user.today())


def own_due(user: User) -> list[Standing]:
    """Return the series with a warning that is this person's to answer, longest overdue first."""
    found = {one.facts.id: one for one in running(user) if one.is_up_to(user)}
    return [found[one.series_id] for one in detect(list(found.values()), user.today()).warnings]


def detect(found: Sequence[Standing], today: date) -> Detection:
    """Return which of these series are due, and why the others are silent."""
    taken = _TakenKeys({one.facts.id: one.taken for one in found})
    return detection.detect((one.facts for one in found), taken, today)


def coming_between(user: User, first: date, last: date) -> list[ComingDate]:
    """Return the dates from `first` to `last` that this person will be asked about, in order."""
    coming = [
        ComingDate(standing.series, Key(standing.series.pk, day))
        for standing in running_by(user, last)
        for day in standing.dates_for(user, first, last)
    ]
    return sorted(coming, key=lambda one: (one.day, one.series.pk))


def open_tasks_for(user: User, keys: Collection[Key]) -> dict[Key, Task]:
    """Return the open task that answering each key made. Catching up gave it a later date."""
    if not keys:
        return {}
    made = Occurrence.objects.filter(
        series__in={key.series_id for key in keys},
        due_on__gte=min(key.day for key in keys),
        task__in=visible_tasks(user).filter(status=Status.OPEN),
    )
    tasks, in_order = {}, sorted(keys, reverse=True)
    for occurrence in made.select_related("task").order_by("-due_on"):
        of_series = (key for key in in_order if key.series_id == occurrence.series_id)
        key = next((key for key in of_series if key <= occurrence.key), None)
        if occurrence.task and key:
            tasks[key] = occurrence.task
    return tasks


@dataclass(frozen=True)
class _TakenKeys:
    """The ledgers of several series, as the one container of keys that detection takes."""

    by_series: dict[int, Ledger]

    def __contains__(self, key: object) -> bool:
        return isinstance(key, Key) and key in self.by_series[key.series_id]


def stored_standings(series: Iterable[Series]) -> list[tuple[Standing, date]]:
    """Return each series as it is stored, with its owner's today."""
    rows = {row.pk: row for row in series}
    facts, answered_through, zones, with_duty = {}, {}, {}, []
    for batch in in_batches(rows):
        columns = _surroundings().filter(pk__in=batch)
        for pk, zone, is_arranged, last_answered, status, closed_at in columns:
            zones[pk] = ZoneInfo(zone)
            facts[pk] = _with_latest_task(rows[pk].facts(), status, closed_at, zones[pk])
            answered_through[pk] = last_answered
            if is_arranged or rows[pk].turns:
                with_duty.append(rows[pk])
    entries = _entries_ahead(facts.values(), answered_through)
    duties, anyones = people.duties(with_duty), Duty()
    today = {zone: timezone.localdate(timezone=zone) for zone in set(zones.values())}
    return [
        (
            Standing(row, facts[pk], ledger_of(entries[pk]), duties.get(pk, anyones)),
            today[zones[pk]],
        )
        for pk, row in rows.items()
        if pk in facts
    ]


@cache
def _surroundings() -> QuerySet[Series, Any]:
    """Return a queryset, to be filtered, of what other tables say about each series."""
    answers = Occurrence.objects.filter(series=OuterRef("pk"))
    generated = answers.filter(status=OccurrenceStatus.GENERATED).order_by("-pk")
    return Series.objects.values_list(
        "pk",
        "owner__time_zone",
        Exists(_arrangements_ahead()),
        Subquery(answers.order_by("-due_on").values("due_on")[:1]),
        Subquery(generated.values("task__status")[:1]),
        # A task that has been deleted counts as closed when it was made.
        Subquery(generated.values(closed_at=Coalesce("task__closed_at", "answered_at"))[:1]),
    )


@cache
def _is_handed_over() -> Q:
    by_assignee = Q(choice=Choice.HAND_OVER, absence__owner=OuterRef("assignee"))
    return Q(Exists(_arrangements_ahead().filter(by_assignee)))


def _arrangements_ahead() -> QuerySet[Arrangement]:
    """Return a subquery of the arrangements that can still bear on a series' dates."""
    return Arrangement.objects.filter(
        series=OuterRef("pk"),
        absence__last_on__gte=Coalesce(OuterRef("cursor"), OuterRef("start_on")),
    ).exclude(choice=Choice.KEEP)


def _with_latest_task(
    facts: SeriesFacts, status: str | None, closed_at: datetime | None, owners_zone: ZoneInfo
) -> SeriesFacts:
    """Add the latest task. It closes on the owner's day, so every member gets the same key."""
    if status in UNCLOSED:
        return replace(facts, task_is_open=True)
    if closed_at:
        closed_on = closed_at.astimezone(owners_zone).date()
        return replace(facts, task_closed_on=max(closed_on, facts.task_closed_on or closed_on))
    return facts


def _entries_ahead(
    series: Iterable[SeriesFacts], answered_through: dict[int, date | None]
) -> defaultdict[int, list[Any]]:
    """Return, by series, the ENTRY_COLUMNS of the occurrences from its next date on.

    Nearly every series has all its answers behind it, so their years of history stay unread.
    """
    earliest = {
        one.id: _earliest_candidate(one)
        for one in series
        if (answered_through[one.id] or date.min) >= _earliest_candidate(one)
        and one.state is not State.ENDED
        and not one.waits_for_task
    }
    entries = defaultdict(list)
    if earliest:
        ahead = Occurrence.objects.filter(series__in=earliest, due_on__gte=min(earliest.values()))
        for series_id, *columns in ahead.values_list("series", *ENTRY_COLUMNS):
            entries[series_id].append(columns)
    return entries


def _earliest_candidate(series: SeriesFacts) -> date:
    if not series.cursor and series.from_completion and series.task_closed_on:
        return series.task_closed_on + DAY
    return series.cursor or series.start_on


def _ignored_on(series: Series) -> date | None:
    """Return the day of the latest answer, if that answer was Ignore."""
    latest = series.occurrences.filter(reason=Reason.ANSWERED).order_by("pk").last()
    if latest is None or latest.status != OccurrenceStatus.SKIPPED:
        return None
    return latest.answered_at.astimezone(series.owner.zone).date()
