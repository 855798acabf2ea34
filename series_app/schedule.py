"""What becomes of a series' dates after an answer, a pause or an end.

Every date is either in the series' ledger, as answered or skipped, or still pending. A `Course`
holds both, and each `after_...` function takes one and returns the next. The cursor never passes a
pending date without entering it in the ledger, and never lands on a date that is taken. A series
with no date left ends. `detection.py` defines cursor, candidate and taken.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum
from functools import cached_property
from heapq import merge
from itertools import groupby
from typing import Any

from assistant_site.core.text.date_words import FIRST_DAY, LAST_DAY
from series_app import rrule
from series_app.detection import Key, SeriesFacts, State, candidate, contradiction, free_day
from series_app.rrule import Rule

DAY = timedelta(days=1)
# More dates than this, skipped at once, are one entry with a count. A century then costs one row.
MOST_LISTED = 366


class Reason(StrEnum):
    """Why a date is in the ledger: it was answered, or it was skipped for one of these reasons."""

    ANSWERED = ""
    CAUGHT_UP = "caught_up"
    DEFERRED = "deferred"
    MOVED = "moved"
    PAUSED = "paused"
    ENDED = "ended"
    REPLACED = "replaced"
    COVERED = "covered"
    AWAY = "away"


@dataclass(frozen=True)
class Entry:
    """One date, or a run of `count` dates from `first_on` to `due_on`."""

    due_on: date
    reason: Reason = Reason.ANSWERED
    moved_from: date | None = None
    first_on: date | None = None
    count: int = 1

    @property
    def is_set_aside(self) -> bool:
        """Return True if only a change of rule skipped this date, so another may bring it back."""
        return self.reason in {Reason.REPLACED, Reason.COVERED} and self.first_on is None


@dataclass(frozen=True)
class Ledger:
    """The dates of one series that are taken. A deferred date is taken along with its new day."""

    entries: tuple[Entry, ...] = ()

    def __contains__(self, key: object) -> bool:
        return isinstance(key, Key) and self.has(key.day)

    def has(self, day: date) -> bool:
        return day in self._days or any(first <= day <= last for first, last in self._runs)

    @property
    def answer_count(self) -> int:
        return sum(entry.reason is Reason.ANSWERED for entry in self.entries)

    def plus(self, entries: Iterable[Entry]) -> "Ledger":
        return Ledger((*self.entries, *entries))

    def reopening(self, is_wanted: Callable[[Entry], bool]) -> "Ledger":
        """Return the ledger without those of its set-aside dates that are wanted again."""
        return Ledger(
            tuple(one for one in self.entries if not (one.is_set_aside and is_wanted(one)))
        )

    def not_in(self, other: "Ledger") -> list[Entry]:
        """Return the entries that `other` lacks, oldest first."""
        return sorted(set(self.entries) - set(other.entries), key=lambda entry: entry.due_on)

    @cached_property
    def _days(self) -> set[date | None]:
        return {day for entry in self.entries for day in (entry.due_on, entry.moved_from)}

    @cached_property
    def _runs(self) -> list[tuple[date, date]]:
        return [(entry.first_on, entry.due_on) for entry in self.entries if entry.first_on]


@dataclass(frozen=True)
class Course:
    """A series' dates: those that are taken, and those that its rule has yet to give."""

    facts: SeriesFacts
    rule: Rule
    taken: Ledger

    @cached_property
    def next_on(self) -> date | None:
        """The candidate, whatever the state."""
        facts = self.facts
        ran_out = facts.state is State.ENDED and not facts.cursor and self.taken.entries
        if ran_out and not facts.from_completion:
            return None
        return candidate(facts, self.rule, self.taken)

    def pending(self, since: date = FIRST_DAY, through: date = LAST_DAY) -> Iterator[date]:
        """Yield the dates yet to be asked about. Counted from completion, only one is known."""
        first = self.next_on
        if first is None:
            return
        if since <= first <= through and not self.taken.has(first):
            yield first
        if not self.facts.from_completion:
            yield from self.free_dates(max(since, first + DAY), through)

    def count_after_next(self, through: date) -> int:
        """Count the pending dates that follow the candidate."""
        facts = self.facts
        if self.next_on is None or facts.from_completion:
            return 0
        if facts.owed or facts.rule_from or self.taken.entries:
            return sum(1 for _ in self.free_dates(self.next_on + DAY, through))
        return rrule.count_dates(self.rule, self.next_on + DAY, through)

    def free_dates(self, since: date, through: date = LAST_DAY) -> Iterator[date]:
        """Yield the dates of the rule, and those owed from an earlier one, that are not taken."""
        owed = (day for day in self.facts.owed if since <= day <= through)
        ruled = rrule.dates(self.rule, max(since, self.facts.rule_from or since), through)
        return (day for day, _ in groupby(merge(owed, ruled)) if not self.taken.has(day))

    @property
    def count_is_used_up(self) -> bool:
        """True if a series counted from completion has had as many answers as its COUNT."""
        most = self.rule.count
        return self.facts.from_completion and most is not None and self.taken.answer_count >= most

    @property
    def last_owed_in_pause(self) -> date | None:
        """The day of the pause; or the candidate, if it was deferred or that day is not known."""
        day, paused_on = self.next_on, self.facts.paused_on
        if day and paused_on:
            return max(day, paused_on) if self.facts.moved_from else paused_on
        return day

    def having(self, **changes: Any) -> "Course":
        """Return the course with those facts changed."""
        return replace(self, facts=replace(self.facts, **changes))

    def entering(self, entries: Sequence[Entry]) -> "Course":
        """Return the course with those entries added to its ledger."""
        return replace(self, taken=self.taken.plus(entries))

    def unplaced(self) -> "Course":
        """Clear the cursor, so that the candidate comes from the start date or the latest task."""
        return self.having(
            cursor=None, moved_from=None, deferred_until=None, owed=(), rule_from=None
        )

    def at(self, day: date | None) -> "Course":
        """Put the cursor on `day`, or end the series if there is none."""
        if day is None:
            return self.unplaced().having(state=State.ENDED, paused_on=None)
        owed, rule_from = self.facts.owed, self.facts.rule_from
        return self.unplaced().having(
            cursor=day,
            owed=tuple(one for one in owed if one >= day),
            rule_from=rule_from if rule_from and rule_from > day else None,
        )

    def moved_on(self, since: date) -> "Course":
        """Put the cursor on the first date from `since` that can be asked about."""
        if not self.facts.from_completion:
            return self.at(next(self.free_dates(since), None))
        day: date | None = since
        if self.rule.names_days:
            day = rrule.first_date(replace(self.rule, interval=1, count=None), since)
        return self.at(free_day(self.facts, self.rule, self.taken, day))


def after_answer(course: Course, day: date, ignored_on: date | None) -> Course:
    """Enter the candidate `day` as answered, and move on. `ignored_on` is None for Generate."""
    course = course.entering([Entry(day, moved_from=course.facts.moved_from)])
    if not course.facts.from_completion:
        return course.moved_on(day)
    if course.count_is_used_up:
        return course.at(None)
    if ignored_on is None:
        return course.unplaced()
    following = rrule.next_after_completion(course.rule, ignored_on)
    if following and following <= day:  # Ignored well ahead of time.
        following = rrule.next_after_completion(course.rule, day)
    return course.at(free_day(course.facts, course.rule, course.taken, following))


def after_catching_up(course: Course, today: date) -> Course:
    """Skip every missed date but the latest, which becomes the candidate."""
    return _skipping(course, list(course.pending(through=today))[:-1], Reason.CAUGHT_UP, today)


def after_deferring(course: Course, day: date, until: date) -> Course:
    """Silence the series before `until`, and move the candidate `day` there if that is later."""
    if until <= day:
        return course.having(deferred_until=until)
    while course.taken.has(until):
        until += DAY
    passed = list(course.pending(day + DAY, until - DAY))
    if shares_its_day(course):
        passed.insert(0, day)
    return course.entering(entries_for(passed, Reason.DEFERRED)).having(
        cursor=until, deferred_until=until, moved_from=course.facts.moved_from or day
    )


def after_moving_by_hand(course: Course, day: date, today: date) -> Course:
    """Set the next date to `day`, as the admin can, and skip the pending dates before it."""
    state, origin = course.facts.state, course.facts.moved_from or course.next_on
    if course.taken.has(day) and day <= (course.next_on or day):
        return course  # Going back to an answered date would only silence the series.
    if origin:
        course = course.at(origin).having(owed=tuple(sorted({origin, *course.facts.owed})))
    passed = list(course.pending(through=day - DAY))
    course = course.entering(entries_for(passed, Reason.MOVED)).at(day).having(state=state)
    return freed(course, today)


def after_changing_state(course: Course, state: State, today: date) -> Course:
    """Pause, resume or end. A pause keeps what is owed; an end skips it."""
    if state is course.facts.state:
        return course
    course = after_idling(course, today)
    if state is State.ENDED:
        return _ended(course, today)
    day, facts = course.next_on, course.facts
    course = course.having(state=state, paused_on=today if state is State.PAUSED else None)
    if course.count_is_used_up:
        return course.at(None)
    if facts.waits_for_task:
        return course
    if day is None:
        return course.at(None) if facts.from_completion else course.moved_on(today)
    return freed(course, today) if state is State.ACTIVE else course


def after_idling(course: Course, today: date) -> Course:
    """Skip the dates that went by while the series was paused or ended."""
    if course.facts.state is State.ENDED:
        return _skipping(course, list(course.pending(through=today - DAY)), Reason.ENDED, today)
    last_owed = course.last_owed_in_pause
    if course.facts.state is State.ACTIVE or last_owed is None:
        return course
    idle = list(course.pending(last_owed + DAY, today - DAY))
    return _skipping(course, idle, Reason.PAUSED, today)


def after_pause_running_out(course: Course, today: date) -> Course:
    """Resume a series as of the day on which its pause was to end, if that day has come."""
    until = course.facts.paused_until
    if course.facts.state is State.PAUSED and until and until <= today:
        return after_changing_state(course, State.ACTIVE, until)
    return course


def after_absence(course: Course, days: Collection[date], through: date) -> Course:
    """Skip the pending dates up to `through` that are among `days`. A deferred one is kept."""
    if not days or course.facts.state is not State.ACTIVE:
        return course
    deferred = course.facts.moved_from and course.next_on
    pending = course.pending(min(days), min(max(days), through))
    skipped = [day for day in pending if day in days and day != deferred]
    since, course = course.next_on, course.entering([Entry(day, Reason.AWAY) for day in skipped])
    if since is None or since not in skipped:
        return course
    while course.facts.from_completion and since in days:
        since += DAY
    # Counted from completion, its new date may lie in a later absence.
    return after_absence(course.moved_on(since), days, through)


def after_being_done(course: Course, done_on: date, today: date) -> Course:
    """Count the next date from `done_on`. A due date that this replaces is entered as skipped."""
    day = rrule.next_after_completion(course.rule, done_on)
    day = free_day(course.facts, course.rule, course.taken, day)
    passed = [one for one in course.pending(through=today) if day is None or one < day]
    return course.entering(entries_for(passed, Reason.MOVED, course.facts.moved_from)).at(day)


def freed(course: Course, today: date) -> Course:
    """Move on a series whose candidate is taken or impossible. Any other stays as it is."""
    if contradiction(course.facts, course.rule):
        days = (entry.due_on + DAY for entry in course.taken.entries)
        since = min(today, max(days, default=course.facts.start_on))
    elif course.next_on and course.taken.has(course.next_on):
        since = course.next_on
    else:
        return course
    return course.moved_on(max(since, today) if course.facts.from_completion else since)


def shares_its_day(course: Course) -> bool:
    """Return True if the candidate was deferred onto another of the series' dates."""
    facts = course.facts
    if not (facts.cursor and facts.moved_from):
        return False
    if facts.from_completion:
        return facts.cursor in facts.owed
    return any(course.free_dates(facts.cursor, facts.cursor))


def entries_for(
    days: Sequence[date], reason: Reason, moved_from: date | None = None
) -> list[Entry]:
    """Return entries for days in order, the first of which may have been deferred."""
    if len(days) > MOST_LISTED:
        return [Entry(days[-1], reason, moved_from, first_on=days[0], count=len(days))]
    return [Entry(day, reason, moved_from if day == days[0] else None) for day in days]


def _skipping(course: Course, days: Sequence[date], reason: Reason, today: date) -> Course:
    """Enter pending dates that follow one another as skipped, and move the cursor off them."""
    if not days:
        return course
    if days[0] != course.next_on:
        return course.entering(entries_for(days, reason))
    course = course.entering(entries_for(days, reason, course.facts.moved_from))
    return course.moved_on(today if course.facts.from_completion else days[-1])


def _ended(course: Course, today: date) -> Course:
    """End the series, and skip the dates that it owes."""
    last_owed, moved_from = today, course.facts.moved_from
    if course.next_on and moved_from and moved_from <= today:
        last_owed = max(today, course.next_on)
    course = _skipping(course, list(course.pending(through=last_owed)), Reason.ENDED, today)
    return course.having(state=State.ENDED, paused_on=None)
