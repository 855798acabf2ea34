"""The due series as one view shows them.

Two things last only as long as that view, and so travel in its address and are never stored: the
warnings that were closed, and the ones whose row has just turned into a task.

The Series section of Today, which also heads the Series page.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from django.http import QueryDict
from django.utils.translation import gettext as _

from assistant_site.core.models import User
from assistant_site.core.web import Request
from series_app import queries, rrule, schedule
from series_app.detection import DueWarning, Key, NoteKind, State
from series_app.explanations import due_words
from series_app.queries import Standing
from series_app.schedule import Course
from tasks_app.models import Task

CLOSED, GENERATED = "closed", "generated"
_MOST_KEYS = 100  # Of each kind, which keeps an address below what proxies accept.
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class DeferChoice:
    label: str
    day: date
    passed: int


@dataclass(frozen=True)
class Question:
    """A series' candidate, with all that helps to answer it."""

    standing: Standing
    course: Course
    key: Key
    today: date

    @property
    def due_words(self) -> str:
        return due_words(self.key.day, self.today)

    @property
    def is_due(self) -> bool:
        return self.key.day <= self.today

    @property
    def is_from_earlier_rule(self) -> bool:
        day = self.key.day
        return day in self.course.facts.owed and not any(rrule.dates(self.course.rule, day, day))

    @cached_property
    def missed(self) -> int:
        return self.course.count_after_next(self.today)

    @cached_property
    def rules_next_date(self) -> date | None:
        return next(self.course.pending(max(self.key.day, self.today) + _DAY), None)

    @property
    def earliest_deferral(self) -> date:
        """The day after the one on which the series begins to ask."""
        return max(self.today, self.key.day - self.standing.facts.lead_days * _DAY) + _DAY

    @property
    def defer_choices(self) -> list[DeferChoice]:
        """Those that change something. Where two fall on one day, the first stands for both."""
        choices: dict[date, DeferChoice] = {}
        for label, day in (
            (_("Tomorrow"), self.today + _DAY),
            (_("In a week"), self.today + 7 * _DAY),
            (_("Its next date"), self.rules_next_date),
        ):
            if day and day >= self.earliest_deferral and day not in choices:
                choices[day] = DeferChoice(label, day, self._passed(day))
        return list(choices.values())

    def _passed(self, until: date) -> int:
        leaves_a_date = until > self.key.day and schedule.shares_its_day(self.course)
        return leaves_a_date + self.course.count_after_next(until - _DAY)


@dataclass(frozen=True)
class DueRow:
    """A warning, or the task that has taken its place."""

    key: Key
    question: Question | None = None
    close_url: str = ""
    task: Task | None = None


def question_of(standing: Standing, today: date) -> Question | None:
    if standing.course is None or standing.key is None:
        return None
    return Question(standing, standing.course, standing.key, today)


def due_rows(
    user: User, found: list[Standing], warnings: list[DueWarning], address: str
) -> list[DueRow]:
    """The warnings given, and among them the open tasks that this view has generated."""
    by_id, today = {one.facts.id: one for one in found}, user.today()
    rows = [
        DueRow(key, question_of(by_id[key.series_id], today), with_key(address, CLOSED, key))
        for key in (warning.key for warning in warnings)
    ]
    generated = set(keys_in(address, GENERATED)) - {row.key for row in rows}
    rows += [
        DueRow(key, task=task) for key, task in queries.open_tasks_for(user, generated).items()
    ]
    return sorted(rows, key=lambda row: (row.key.day, row.key.series_id))


def keys_in(address: str, name: str) -> list[Key]:
    keys = []
    for text in QueryDict(urlsplit(address).query).get(name, "").split(",")[-_MOST_KEYS:]:
        with suppress(ValueError):  # A mangled address closes nothing.
            keys.append(Key.parse(text))
    return keys


def with_key(address: str, name: str, key: Key) -> str:
    parts = urlsplit(address)
    query = QueryDict(parts.query, mutable=True)
    query[name] = ",".join(map(str, dict.fromkeys([*keys_in(address, name), key])))
    return parts._replace(query=query.urlencode(safe=":,")).geturl()


FIRST_ROWS = 3


def context(request: Request, most: int = FIRST_ROWS) -> dict[str, Any]:
    user, address = request.user, request.get_full_path()
    found = queries.standings(queries.series_asking(user).filter(state=State.ACTIVE))
    today, by_id = user.today(), {one.facts.id: one for one in found}
    detected, closed = queries.detect(found, today), set(keys_in(address, CLOSED))
    warnings = [warning for warning in detected.warnings if warning.key not in closed]
    stuck = [note.series_id for note in detected.notes if note.kind is NoteKind.TAKEN]
    return {
        "count": len(warnings),
        "rows": due_rows(user, found, warnings[:most], address),
        "more": len(warnings[most:]),
        "keys": ",".join(str(warning.key) for warning in warnings),
        "catches_up": any(_would_skip(by_id[one.series_id], today) for one in warnings),
        "closed_count": len(detected.warnings) - len(warnings),
        "stuck_ids": stuck + [diagnostic.series_id for diagnostic in detected.diagnostics],
        "following": None if detected.warnings else _following(found),
        "is_new": not found and not queries.visible_series(user).exists(),
    }


def _would_skip(standing: Standing, today: date) -> bool:
    return standing.is_frequent and len(list(islice(standing.coming(date.min, today), 2))) > 1


def _following(found: list[Standing]) -> Standing | None:
    coming = {(key.day, key.series_id): one for one in found if (key := one.key)}
    return coming[min(coming)] if coming else None
