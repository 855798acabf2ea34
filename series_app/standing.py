"""Where each series stands, from its row, its latest task and its ledger."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import CharField, DateField, DateTimeField, QuerySet
from django.db.models.expressions import RawSQL

from assistant_site.core.queries import in_batches
from series_app import detection, rrule
from series_app.detection import Key, SeriesFacts, State
from series_app.ledger import Ledger, Reason
from series_app.models import ENTRY_COLUMNS, FACT_COLUMNS, Occurrence, Series, facts_of, ledger_of
from series_app.schedule import Course
from series_app.summaries import language
from tasks_app.models import UNCLOSED

PREVIEW_DATES = 5

# Written out, the same for both databases: the ORM took longer to build these than to run them.
_ANSWERED_THROUGH = RawSQL(
    "SELECT MAX(due_on) FROM series_app_occurrence WHERE series_id = series_app_series.id",
    params=(),
    output_field=DateField(),
)
_OF_LATEST_TASK = """
    FROM series_app_occurrence AS answer LEFT JOIN tasks_app_task AS task ON task.id = task_id
    WHERE series_id = series_app_series.id AND answer.status = 'generated'
    ORDER BY answer.id DESC LIMIT 1
"""
_TASK_STATUS = RawSQL("SELECT task.status" + _OF_LATEST_TASK, (), CharField())
# A task that has been deleted counts as closed when it was made.
_TASK_CLOSED_AT = RawSQL(
    "SELECT COALESCE(closed_at, answered_at)" + _OF_LATEST_TASK, (), DateTimeField()
)


@dataclass(frozen=True)
class Position:
    """`taken` holds at least the entries from the candidate on."""

    facts: SeriesFacts
    taken: Ledger

    @cached_property
    def rule(self) -> rrule.Rule | None:
        """None where the stored text is no rule, which detection reports."""
        try:
            return rrule.parse(self.facts.rule, self.facts.start_on)
        except rrule.RuleError:
            return None

    @cached_property
    def course(self) -> Course | None:
        return Course(self.facts, self.rule, self.taken) if self.rule else None

    @property
    def words(self) -> str:
        if not self.rule:
            return self.facts.rule
        return rrule.describe(self.rule, language(), from_completion=self.facts.from_completion)

    @cached_property
    def next_on(self) -> date | None:
        """The candidate of an active series."""
        if not self.rule or self.facts.state is not State.ACTIVE:
            return None
        return detection.candidate(self.facts, self.rule, self.taken)

    @cached_property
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

    @property
    def is_frequent(self) -> bool:
        """True for a daily or weekly series, whose latest date makes up for those missed."""
        return bool(
            self.rule and self.rule.frequency in (rrule.Frequency.DAILY, rrule.Frequency.WEEKLY)
        )

    def count_overdue(self, today: date) -> int:
        """Count the past dates that are owed. Those that fall in a pause are not."""
        course, facts = self.course, self.facts
        if not (course and course.next_on) or facts.state is State.ENDED:
            return 0
        through = today - timedelta(days=1)
        if facts.state is State.PAUSED:
            through = min(through, course.last_owed_in_pause or through)
        return 1 + course.count_after_next(through) if course.next_on <= through else 0

    def coming(self, since: date, through: date) -> Iterator[date]:
        """The dates it will ask about. Counted from completion, only the first is known."""
        if self.course and self.key and self.key.day <= through:
            yield from self.course.pending(since, through)


@dataclass(frozen=True)
class Standing(Position):
    """A position with its row."""

    series: Series

    def on(self, course: Course) -> "Standing":
        return Standing(course.facts, course.taken, self.series)

    @property
    def next_dates(self) -> list[date]:
        """The first few; counted from completion, as if each task were done on its day."""
        days = list(islice(self.coming(rrule.FIRST_DAY, rrule.LAST_DAY), PREVIEW_DATES))
        if self.rule and days and self.facts.from_completion:
            answered = self._answer_count() if self.rule.count else 0
            most = min(
                PREVIEW_DATES, self.rule.count - answered if self.rule.count else PREVIEW_DATES
            )
            while len(days) < most and (day := rrule.next_after_completion(self.rule, days[-1])):
                days.append(day)
        return days

    def _answer_count(self) -> int:
        return Occurrence.objects.filter(series=self.series.pk, reason=Reason.ANSWERED).count()


@dataclass(frozen=True)
class _TakenKeys:
    by_series: dict[int, Ledger]

    def __contains__(self, key: object) -> bool:
        return isinstance(key, Key) and key in self.by_series[key.series_id]


def positions(series: QuerySet[Series]) -> list[Position]:
    """No model is built, since Today reads every series to show three."""
    rows = series.values_list(
        _ANSWERED_THROUGH, _TASK_STATUS, _TASK_CLOSED_AT, "owner__time_zone", *FACT_COLUMNS
    )
    found = [(_facts(*columns), answered_through) for answered_through, *columns in rows]
    taken = _taken_ahead(found)
    return [Position(facts, ledger_of(taken.get(facts.id, ()))) for facts, _ in found]


def standings(series: Iterable[Series]) -> list[Standing]:
    """In the order given."""
    rows = {row.pk: row for row in series}
    batches = (Series.objects.filter(pk__in=batch) for batch in in_batches(rows))
    found = {one.facts.id: one for batch in batches for one in positions(batch)}
    return [Standing(found[pk].facts, found[pk].taken, rows[pk]) for pk in rows if pk in found]


def detect(found: Sequence[Position], today: date) -> detection.Detection:
    taken = _TakenKeys({one.facts.id: one.taken for one in found})
    return detection.detect((one.facts for one in found), taken, today, language())


def _facts(status: str | None, closed_at: datetime | None, zone: str, *own: Any) -> SeriesFacts:
    """A task closes on the owner's day, so members in other zones are asked about the same key."""
    is_open = status in UNCLOSED
    closed_on = closed_at.astimezone(ZoneInfo(zone)).date() if closed_at and not is_open else None
    return facts_of(own, task_is_open=is_open, task_closed_on=closed_on)


def _taken_ahead(found: list[tuple[SeriesFacts, date | None]]) -> dict[int, list[Any]]:
    """Nearly every series has all its answers behind it, and their years of history stay unread."""
    earliest = {
        one.id: _earliest_candidate(one)
        for one, answered_through in found
        if answered_through
        and answered_through >= _earliest_candidate(one)
        and one.state is not State.ENDED
        and not one.waits_for_task
    }
    taken: dict[int, list[Any]] = defaultdict(list)
    if earliest:
        ahead = Occurrence.objects.filter(series__in=earliest, due_on__gte=min(earliest.values()))
        for series_id, *columns in ahead.values_list("series", *ENTRY_COLUMNS):
            taken[series_id].append(columns)
    return taken


def _earliest_candidate(series: SeriesFacts) -> date:
    if not series.cursor and series.from_completion and series.task_closed_on:
        return series.task_closed_on + timedelta(days=1)
    return series.cursor or series.start_on
