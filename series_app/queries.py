"""Reads of one person's series: which they may see, where each stands, and what is due."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from assistant_site.core.errors import Missing
from assistant_site.core.models import User
from assistant_site.core.queries import in_batches, matching
from assistant_site.core.text.date_words import FIRST_DAY, LAST_DAY
from series_app import detection, rrule, rule_changes, schedule
from series_app.detection import Detection, Key, SeriesFacts, State
from series_app.models import ENTRY_COLUMNS, Occurrence, OccurrenceStatus, Series, ledger_of
from series_app.schedule import DAY, Course, Ledger, Reason
from tasks_app import sharing
from tasks_app.models import UNCLOSED, Status, Task
from tasks_app.queries import visible_tasks

PREVIEW_DATES = 5


@dataclass(frozen=True)
class Standing:
    """Where a series stands: its state, its next date and the dates that are already taken.

    `facts` may be ahead of `series`, as in a preview or an action that has yet to save. `taken`
    holds at least the ledger's entries from the next date on.
    """

    series: Series
    facts: SeriesFacts
    taken: Ledger

    @cached_property
    def course(self) -> Course | None:
        """None if the stored rule cannot be read, which detection reports."""
        try:
            return Course(self.facts, rrule.parse(self.facts.rule, self.facts.start_on), self.taken)
        except rrule.RuleError:
            return None

    @cached_property
    def next_on(self) -> date | None:
        """The date that the series asks about next, if it is active."""
        return self.course.next_on if self.course and self.facts.state is State.ACTIVE else None

    @cached_property
    def key(self) -> Key | None:
        """The key that can be answered now, whether or not it is due."""
        if not (self.course and self.next_on) or self.taken.has(self.next_on):
            return None
        if detection.contradiction(self.facts, self.course.rule):
            return None
        return Key(self.facts.id, self.next_on)

    @property
    def state(self) -> State:
        """The stored state, or ENDED if closing its task left the series with no further date."""
        counting = self.facts.state is State.ACTIVE and self.facts.from_completion and self.course
        ran_out = counting and not self.facts.waits_for_task and self.next_on is None
        return State.ENDED if ran_out else self.facts.state

    @property
    def is_frequent(self) -> bool:
        """True for a daily or weekly series, whose latest date makes up for those missed."""
        frequent = (rrule.Frequency.DAILY, rrule.Frequency.WEEKLY)
        return self.course is not None and self.course.rule.frequency in frequent

    @cached_property
    def next_dates(self) -> list[date]:
        """The first few dates. Counted from completion, each task is taken as done on its day."""
        days = list(islice(self.coming(FIRST_DAY, LAST_DAY), PREVIEW_DATES))
        if not (self.course and days and self.facts.from_completion):
            return days
        rule, most = self.course.rule, PREVIEW_DATES
        if rule.count:
            answers = Occurrence.objects.filter(series=self.series.pk, reason=Reason.ANSWERED)
            most = min(most, rule.count - answers.count())
        while len(days) < most:
            day = rrule.next_after_completion(rule, days[-1])
            if day is None:
                break
            days.append(day)
        return days

    def coming(self, since: date, through: date) -> Iterator[date]:
        """Yield the dates that it will ask about. Counted from completion, only one is known."""
        if self.course and self.key and self.key.day <= through:
            yield from self.course.pending(since, through)

    def count_overdue(self, today: date) -> int:
        """Count the past dates that are owed. Those that fall in a pause are not."""
        course, facts = self.course, self.facts
        if not (course and course.next_on) or facts.state is State.ENDED:
            return 0
        through = today - DAY
        if facts.state is State.PAUSED:
            through = min(through, course.last_owed_in_pause or through)
        return 1 + course.count_after_next(through) if course.next_on <= through else 0

    def on(self, course: Course) -> "Standing":
        """Return where the same series would stand on another course."""
        return Standing(self.series, course.facts, course.taken)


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


def series_asking(user: User) -> QuerySet[Series]:
    """Return the series that ask this person: the visible ones not assigned to someone else."""
    return visible_series(user).filter(sharing.not_left_to_others(user))


def search_series(user: User, words: str = "") -> QuerySet[Series]:
    """Return the series with every word in their name, text, notes or tags; active ones first."""
    return visible_series(user).filter(matching(words)).order_by("state", "search_text", "pk")


def standings(series: Iterable[Series]) -> list[Standing]:
    """Return where each series stands, in the order given, without a query for each."""
    rows = {row.pk: row for row in series}
    answers = Occurrence.objects.filter(series=OuterRef("pk"))
    generated = answers.filter(status=OccurrenceStatus.GENERATED).order_by("-pk")
    columns = Series.objects.values_list(
        "pk",
        "owner__time_zone",
        Subquery(answers.order_by("-due_on").values("due_on")[:1]),
        Subquery(generated.values("task__status")[:1]),
        # A task that has been deleted counts as closed when it was made.
        Subquery(generated.values(closed_at=Coalesce("task__closed_at", "answered_at"))[:1]),
    )
    facts, answered_through = {}, {}
    for batch in in_batches(rows):
        for pk, zone, last_answered, status, closed_at in columns.filter(pk__in=batch):
            facts[pk] = _with_latest_task(rows[pk].facts(), status, closed_at, ZoneInfo(zone))
            answered_through[pk] = last_answered
    entries = _entries_ahead(facts.values(), answered_through)
    return [Standing(rows[pk], facts[pk], ledger_of(entries[pk])) for pk in rows if pk in facts]


def standing_of(user: User, series_id: int) -> Standing:
    """Return one series with its whole ledger, as the actions need it. Raise Missing."""
    for standing in standings(visible_series(user).filter(pk=series_id)):
        rows = standing.series.occurrences.values_list(*ENTRY_COLUMNS)
        return replace(standing, taken=ledger_of(rows))
    raise Missing


def standing_if_saved(user: User, series: Series, stored: Standing | None) -> Standing:
    """Return where a new or edited series, with a valid rule, would stand. Nothing is written."""
    today, typed = user.today(), series.facts()
    if stored is None:
        paused_on = today if typed.state is State.PAUSED else None
        return Standing(series, replace(typed, paused_on=paused_on), Ledger())
    rule, before = rrule.parse(series.rule, series.start_on), stored.facts
    if stored.course:
        course = rule_changes.after_editing(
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
    return Standing(series, course.facts, course.taken)


def detect_due(user: User) -> Detection:
    """Return which of this person's series are due today, and why the others are silent."""
    return detect(standings(series_asking(user)), user.today())


def detect(found: Sequence[Standing], today: date) -> Detection:
    """Return which of these series are due, and why the others are silent."""
    taken = _TakenKeys({one.facts.id: one.taken for one in found})
    return detection.detect((one.facts for one in found), taken, today)


def coming_between(user: User, first: date, last: date) -> list[ComingDate]:
    """Return the dates from `first` to `last` that this person will be asked about, in order."""
    active = standings(series_asking(user).filter(state=State.ACTIVE))
    coming = [
        ComingDate(standing.series, Key(standing.series.pk, day))
        for standing in active
        for day in standing.coming(first, last)
    ]
    return sorted(coming, key=lambda one: (one.day, one.series.pk))


def asking_by_day(user: User, first: date, last: date) -> dict[date, list[SeriesFacts]]:
    """Return the series that will ask this person on each day from `first` to `last`."""
    days = defaultdict(list)
    for standing in standings(series_asking(user).filter(state=State.ACTIVE).order_by("pk")):
        for day in standing.coming(first, last):
            days[day].append(standing.facts)
    return days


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


def _with_latest_task(
    facts: SeriesFacts, status: str | None, closed_at: datetime | None, owners_zone: ZoneInfo
) -> SeriesFacts:
    """Add the latest task. It closes on the owner's day, so every member gets the same key."""
    if status in UNCLOSED:
        return replace(facts, task_is_open=True)
    if closed_at:
        return replace(facts, task_closed_on=closed_at.astimezone(owners_zone).date())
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
