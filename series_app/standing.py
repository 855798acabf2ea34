"""Where each series stands: its row, its latest task and its taken keys, in two queries."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import get_language

from series_app import detection, placement, rules
from series_app.detection import Key, SeriesFacts, State
from series_app.models import Occurrence, OccurrenceStatus, Series
from tasks_app.models import UNCLOSED

PREVIEW_DATES = 5


@dataclass(frozen=True)
class Standing:
    """`taken` holds at least the keys from the candidate on."""

    series: Series
    facts: SeriesFacts
    taken: frozenset[Key]

    @cached_property
    def rule(self) -> rules.Rule | None:
        """None where the stored text is no rule, which detection reports."""
        try:
            return rules.parse(self.facts.rule, self.facts.start)
        except rules.RuleError:
            return None

    @property
    def words(self) -> str:
        if not self.rule:
            return self.facts.rule
        return rules.describe(self.rule, get_language(), from_completion=self.facts.from_completion)

    @cached_property
    def next_on(self) -> date | None:
        """The candidate of an active series."""
        if not self.rule or self.facts.state is not State.ACTIVE:
            return None
        return detection.candidate(self.facts, self.rule, self.taken)

    @property
    def key(self) -> Key | None:
        """The key that can be answered now, due or not."""
        if not (self.rule and self.next_on) or detection.contradiction(self.facts, self.rule):
            return None
        key = Key(self.facts.id, self.next_on)
        return None if key in self.taken else key

    @property
    def state(self) -> State:
        """A series counted from completion runs out when its task closes, with nothing written."""
        counting = self.facts.state is State.ACTIVE and self.facts.from_completion and self.rule
        ran_out = counting and not self.facts.waits_for_task and self.next_on is None
        return State.ENDED if ran_out else self.facts.state

    def coming(self, since: date, through: date) -> Iterator[date]:
        """The dates it will ask about. Counted from completion, only the first is known."""
        if not (self.rule and self.key):
            return
        if since <= self.key.day <= through:
            yield self.key.day
        if not self.facts.from_completion:
            since = max(since, self.key.day + timedelta(days=1))
            yield from placement.free_dates(self.facts, self.rule, self.taken, since, through)

    @property
    def next_dates(self) -> list[date]:
        """The first few; counted from completion, as if each task were done on its day."""
        days = list(islice(self.coming(rules.FIRST_DAY, rules.LAST_DAY), PREVIEW_DATES))
        if self.rule and days and self.facts.from_completion:
            answered = self.series.occurrences.count() if self.series.pk else 0
            most = min(
                PREVIEW_DATES, self.rule.count - answered if self.rule.count else PREVIEW_DATES
            )
            while len(days) < most and (day := rules.next_after_completion(self.rule, days[-1])):
                days.append(day)
        return days


def standings(series: QuerySet[Series]) -> list[Standing]:
    """In the order of the query."""
    answers = Occurrence.objects.filter(series=OuterRef("pk"))
    latest = answers.filter(status=OccurrenceStatus.GENERATED).order_by("-pk")
    # A task that has been deleted counts as closed when it was made.
    closing = latest.values(moment=Coalesce("task__closed_at", "answered_at"))
    rows = list(
        series.annotate(
            zone=F("owner__time_zone"),
            task_status=Subquery(latest.values("task__status")[:1]),
            task_closed_at=Subquery(closing[:1]),
            answered_through=Subquery(answers.order_by("-due_on").values("due_on")[:1]),
        )
    )
    facts = [_with_task(row.facts(), row.task_status, row.task_closed_at, row.zone) for row in rows]
    taken = _taken_ahead(rows, facts)
    return [
        Standing(row, one, frozenset(taken[row.pk])) for row, one in zip(rows, facts, strict=True)
    ]


def detect(found: list[Standing], today: date) -> detection.Detection:
    taken = {key for one in found for key in one.taken}
    return detection.detect((one.facts for one in found), taken, today, get_language())


def _with_task(
    facts: SeriesFacts, status: str | None, closed_at: datetime | None, zone: str
) -> SeriesFacts:
    """The day is the owner's, so that members in other zones are asked about the same key."""
    if closed_at is None:
        return facts
    if status in UNCLOSED:
        return replace(facts, task_is_open=True)
    return replace(facts, task_closed_on=closed_at.astimezone(ZoneInfo(zone)).date())


def _taken_ahead(rows: list[Any], facts: list[SeriesFacts]) -> dict[int, list[Key]]:
    """Nearly every series has all its answers behind it, and their years of history stay unread."""
    earliest = {
        one.id: _earliest_candidate(one)
        for row, one in zip(rows, facts, strict=True)
        if one.state is State.ACTIVE
        and not one.waits_for_task
        and row.answered_through
        and row.answered_through >= _earliest_candidate(one)
    }
    ahead = Occurrence.objects.filter(
        series__in=earliest, due_on__gte=min(earliest.values(), default=rules.LAST_DAY)
    )
    taken = defaultdict(list)
    for series_id, day in ahead.values_list("series", "due_on"):
        taken[series_id].append(Key(series_id, day))
    return taken


def _earliest_candidate(series: SeriesFacts) -> date:
    if not series.cursor and series.from_completion and series.task_closed_on:
        return series.task_closed_on + timedelta(days=1)
    return series.cursor or series.start
