"""Which series ask for an answer today, and why the others are silent.

The cursor is a series' stored next date. The candidate is the date that it asks about next: the
cursor, or else a date from its start or its latest task. A date is taken once it is answered or
skipped. Detection looks at the candidate only, and never moves a cursor; the actions do that.
"""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from assistant_site.core.text.date_words import LAST_DAY
from series_app import rrule
from series_app.rrule import Rule, RuleError


class State(StrEnum):
    ACTIVE = "active"
    PAUSED = "paused"
    ENDED = "ended"


class Answer(StrEnum):
    GENERATE = "generate"
    DEFER = "defer"
    IGNORE = "ignore"
    CLOSE = "close"


class NoteKind(StrEnum):
    PAUSED = "series_paused"
    ENDED = "series_ended"
    TAKEN = "cursor_already_taken"


class Fault(StrEnum):
    INVALID_RULE = "invalid_rule"
    CURSOR_BEFORE_START = "cursor_before_start"
    CURSOR_AFTER_END = "cursor_after_end"
    MOVED_BACKWARDS = "moved_backwards"


class Key(NamedTuple):
    """One date of one series, written `ID:YYYY-MM-DD`."""

    series_id: int
    day: date

    def __str__(self) -> str:
        return f"{self.series_id}:{self.day.isoformat()}"

    @classmethod
    def parse(cls, text: str) -> "Key":
        found = re.fullmatch(r"([0-9]{1,18}):([0-9]{4}-[0-9]{2}-[0-9]{2})", text.strip())
        if not found:
            raise ValueError(f"{text!r} is not written ID:YYYY-MM-DD")
        return cls(int(found[1]), date.fromisoformat(found[2]))


@dataclass(frozen=True, kw_only=True)
class SeriesFacts:
    """All that the decisions know of a series. The last two fields are about its latest task.

    After a change of rule, `owed` holds the dates kept from the old one, and the new one gives no
    date before `rule_from`.
    """

    id: int
    name: str
    rule: str
    start_on: date
    state: State = State.ACTIVE
    lead_days: int = 0
    from_completion: bool = False
    season: tuple[int, ...] = ()
    cursor: date | None = None
    moved_from: date | None = None
    deferred_until: date | None = None
    paused_on: date | None = None
    paused_until: date | None = None
    owed: tuple[date, ...] = ()
    rule_from: date | None = None
    task_is_open: bool = False
    task_closed_on: date | None = None

    @property
    def waits_for_task(self) -> bool:
        return self.from_completion and self.task_is_open

    def read_rule(self) -> Rule:
        """Return its rule, limited to its season. Raise RuleError."""
        rule = rrule.parse(self.rule, self.start_on)
        return replace(rule, season=self.season) if self.season else rule


@dataclass(frozen=True)
class DueWarning:
    """A series that asks for an answer."""

    name: str
    key: Key
    rule: Rule
    from_completion: bool
    moved_from: date | None
    previous_task_is_open: bool
    actions: tuple[Answer, ...] = tuple(Answer)

    @property
    def series_id(self) -> int:
        return self.key.series_id

    @property
    def due_on(self) -> date:
        return self.key.day


@dataclass(frozen=True)
class Note:
    """Why a sound series is silent."""

    series_id: int
    kind: NoteKind


@dataclass(frozen=True)
class Diagnostic:
    """What is wrong with a series that cannot ask."""

    series_id: int
    fault: Fault
    error: RuleError | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Detection:
    warnings: tuple[DueWarning, ...]
    notes: tuple[Note, ...]
    diagnostics: tuple[Diagnostic, ...]
    examined: int


def detect(series: Iterable[SeriesFacts], taken: Container[Key], today: date) -> Detection:
    """Give each series at most one result. The longest overdue warning comes first."""
    by_id = sorted(series, key=lambda one: one.id)
    results = [_examine(one, taken, today) for one in by_id]
    warnings = [result for result in results if isinstance(result, DueWarning)]
    return Detection(
        warnings=tuple(sorted(warnings, key=lambda warning: warning.due_on)),
        notes=tuple(result for result in results if isinstance(result, Note)),
        diagnostics=tuple(result for result in results if isinstance(result, Diagnostic)),
        examined=len(results),
    )


def candidate(series: SeriesFacts, rule: Rule, taken: Container[Key]) -> date | None:
    """Return the date to ask about next, or None while the series waits or has no date left."""
    if series.waits_for_task:
        return None
    if series.cursor:
        return series.cursor
    if not (series.from_completion and series.task_closed_on):
        return first_day(series, rule)
    return free_day(series, rule, taken, rrule.next_after_completion(rule, series.task_closed_on))


def first_day(series: SeriesFacts, rule: Rule) -> date | None:
    """Return the date that a series begins with."""
    if series.from_completion and not rule.names_days:
        return free_day(series, rule, (), rule.start)
    return rrule.first_date(rule)


def free_day(
    series: SeriesFacts, rule: Rule, taken: Container[Key], day: date | None
) -> date | None:
    """Return the first day from `day` on that a series counted from completion can ask about.

    A task that was done early can point back at its own date, which must not stall the series.
    """
    if day is None:
        return None
    day = rrule.in_season(rule, max(day, series.start_on))
    while day and Key(series.id, day) in taken:
        following = rrule.in_season(rule, day + timedelta(days=1))
        day = rrule.next_after_completion(rule, day) if rule.names_days else following
    return day if day and day <= min(rule.until or LAST_DAY, LAST_DAY) else None


def contradiction(series: SeriesFacts, rule: Rule) -> Fault | None:
    """Return the fault if the cursor is on a date that the series cannot have."""
    if series.cursor is None:
        return None
    is_kept = (series.moved_from or series.cursor) in series.owed  # The rule has no say in it.
    if series.cursor < series.start_on and not is_kept:
        return Fault.CURSOR_BEFORE_START
    if series.moved_from and series.moved_from >= series.cursor:
        return Fault.MOVED_BACKWARDS
    # Defer may carry the last date past the end, so the end binds the date that was moved.
    end = rule.until if series.from_completion else rrule.final_date(rule)
    if (series.moved_from or series.cursor) > (end or LAST_DAY) and not is_kept:
        return Fault.CURSOR_AFTER_END
    return None


def is_plainly_sound(rule: str, start_on: date, cursor: date, moved_from: date | None) -> bool:
    """Return True if these alone show that a series has no fault. False says nothing."""
    try:
        parsed = rrule.parse(rule, start_on)
    except RuleError:
        return False
    return start_on <= cursor <= LAST_DAY and not (moved_from or parsed.count or parsed.until)


def _examine(
    series: SeriesFacts, taken: Container[Key], today: date
) -> DueWarning | Note | Diagnostic | None:
    if series.state is not State.ACTIVE:
        return Note(series.id, NoteKind.PAUSED if series.state is State.PAUSED else NoteKind.ENDED)
    try:
        if series.cursor is None:
            rrule.validate(series.rule, series.start_on)
        rule = series.read_rule()
    except RuleError as error:
        return Diagnostic(series.id, Fault.INVALID_RULE, error)
    fault = contradiction(series, rule)
    if fault:
        return Diagnostic(series.id, fault)
    day = candidate(series, rule, taken)
    if day is None:
        return None if series.waits_for_task else Note(series.id, NoteKind.ENDED)
    if (day - today).days > series.lead_days or (series.deferred_until or today) > today:
        return None
    key = Key(series.id, day)
    if key in taken:
        return Note(series.id, NoteKind.TAKEN)
    return DueWarning(
        series.name, key, rule, series.from_completion, series.moved_from, series.task_is_open
    )
