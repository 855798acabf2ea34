"""Reads of the people around a series: who shares it, who takes turns and who is away."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date

from django.db.models import Case, F, QuerySet, When, Window
from django.db.models.functions import Coalesce, RowNumber

from assistant_site.core.models import User
from assistant_site.core.queries import household
from series_app.duty import Choice, Doing, Duty, Trip, Turns
from series_app.models import Absence, Arrangement, Occurrence, Series, Taker
from tasks_app.models import Membership, Status

_LONGEST_RECORD = 200  # Doings of one series. Turns cost no more to work out as the years pass.


def own_absences(user: User) -> QuerySet[Absence]:
    return Absence.objects.filter(owner=user).order_by("first_on")


def coming_absences(user: User) -> QuerySet[Absence]:
    """Return this person's absences that are not over."""
    return own_absences(user).filter(last_on__gte=user.today())


def duties(series: Sequence[Series], *, without: int | None = None) -> dict[int, Duty]:
    """Return the duty of each series by its id, as if the absence `without` did not exist."""
    if not series:
        return {}
    people, trips = _people(series), _trips(series, without)
    with_turns = [one.pk for one in series if one.turns]
    takers, records = _takers(with_turns), _records(with_turns)
    return {
        one.pk: Duty(
            people=people[one.pk],
            assignee=one.assignee_id if one.assignee_id in people[one.pk] else None,
            turns=Turns(one.turns),
            takers={who: since for who, since in takers[one.pk] if who in people[one.pk]},
            record=tuple(records[one.pk]),
            trips=tuple(trip for trip in trips[one.pk] if trip.member in people[one.pk]),
        )
        for one in series
    }


def _people(series: Sequence[Series]) -> dict[int, frozenset[int]]:
    active, members = set(household().values_list("pk", flat=True)), defaultdict(set)
    shares = Membership.objects.filter(task_list__in={one.task_list_id for one in series})
    for list_id, member in shares.values_list("task_list", "member"):
        members[list_id].add(member)
    return {
        one.pk: frozenset(active & {one.owner_id, *members[one.task_list_id or 0]})
        for one in series
    }


def _trips(series: Sequence[Series], without: int | None) -> dict[int, list[Trip]]:
    """Return every absence for each series, with what was chosen for it."""
    arrangements = Arrangement.objects.filter(series__in=series)
    chosen = {
        (absence, series_id): (Choice(choice), cover)
        for absence, series_id, choice, cover in arrangements.values_list(
            "absence", "series", "choice", "cover"
        )
    }
    others = Absence.objects.exclude(pk=without or 0).order_by("pk")
    absences = list(others.values_list("pk", "owner", "first_on", "last_on"))
    return {
        one.pk: [
            Trip(member, first_on, last_on, *chosen.get((pk, one.pk), (Choice.KEEP, None)))
            for pk, member, first_on, last_on in absences
            if one.turns or last_on >= (one.cursor or one.start_on)
        ]
        for one in series
    }


def _takers(series_ids: Collection[int]) -> dict[int, list[tuple[int, date | None]]]:
    takers, rows = defaultdict(list), Taker.objects.filter(series__in=series_ids)
    for series_id, member, joined_on in rows.values_list("series", "member", "joined_on"):
        takers[series_id].append((member, joined_on))
    return takers


def _records(series_ids: Collection[int]) -> dict[int, list[Doing]]:
    """Return who finished each date's task, or holds it still. A dropped one is nobody's turn."""
    finisher = Coalesce("task__closed_by", "task__assignee", "answered_by")
    made = Occurrence.objects.filter(
        series__in=series_ids, task__status__in=[Status.DONE, Status.OPEN]
    ).annotate(
        doer=Case(When(task__status=Status.DONE, then=finisher), default=F("task__assignee")),
        age=Window(RowNumber(), partition_by="series", order_by="-due_on"),
    )
    latest = made.filter(age__lte=_LONGEST_RECORD).values_list("series", "due_on", "doer")
    records = defaultdict(list)
    for series_id, day, doer in latest.order_by("due_on"):
        if doer:
            records[series_id].append(Doing(day, doer))
    return records
