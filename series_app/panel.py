"""The "Series due" section of Today, which also heads the Series page.

Two things last for one visit only, so they travel in the query string and are never stored: the
warnings that were closed, and those whose row has just turned into a task.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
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
from series_app.schedule import DAY, Course
from tasks_app.models import Task

FIRST_ROWS = 3
CLOSED, GENERATED = "closed", "generated"
_MOST_KEYS = 100  # Of each kind, which keeps an address below what proxies accept.


@dataclass(frozen=True)
class DeferChoice:
    """A day to defer to, and the number of dates that it would pass over."""

    label: str
    day: date
    passed: int


@dataclass(frozen=True)
class Question:
    """The next date of a series, with all that helps a person to answer it."""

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
        return next(self.course.pending(max(self.key.day, self.today) + DAY), None)

    @property
    def earliest_deferral(self) -> date:
        """The day after the one on which the series begins to ask."""
        return max(self.today, self.key.day - self.standing.facts.lead_days * DAY) + DAY

    @property
    def defer_choices(self) -> list[DeferChoice]:
        """The quick choices under Defer that would change something, one for each day."""
        choices: dict[date, DeferChoice] = {}
        for label, day in (
            (_("Tomorrow"), self.today + DAY),
            (_("In a week"), self.today + 7 * DAY),
            (_("Its next date"), self.rules_next_date),
        ):
            if day and day >= self.earliest_deferral and day not in choices:
                choices[day] = DeferChoice(label, day, self._passed(day))
        return list(choices.values())

    def _passed(self, until: date) -> int:
        leaves_a_date = until > self.key.day and schedule.shares_its_day(self.course)
        return leaves_a_date + self.course.count_after_next(until - DAY)


@dataclass(frozen=True)
class DueRow:
    """A warning, or the task that has taken its place."""

    key: Key
    question: Question | None = None
    close_url: str = ""
    task: Task | None = None


def context(request: Request, most: int = FIRST_ROWS) -> dict[str, Any]:
    user, address = request.user, request.get_full_path()
    found = queries.standings(queries.series_asking(user).filter(state=State.ACTIVE))
    today, by_id = user.today(), {one.facts.id: one for one in found}
    detected, closed = queries.detect(found, today), set(_keys_in(address, CLOSED))
    warnings = [warning for warning in detected.warnings if warning.key not in closed]
    stuck = [note.series_id for note in detected.notes if note.kind is NoteKind.TAKEN]
    return {
        "count": len(warnings),
        "rows": _due_rows(user, found, warnings[:most], address),
        "more": len(warnings[most:]),
        "keys": ",".join(str(warning.key) for warning in warnings),
        "catches_up": any(_would_skip(by_id[one.series_id], today) for one in warnings),
        "closed_count": len(detected.warnings) - len(warnings),
        "stuck_ids": stuck + [diagnostic.series_id for diagnostic in detected.diagnostics],
        "following": None if detected.warnings else _following(found),
        "is_new": not found and not queries.visible_series(user).exists(),
    }


def question_of(standing: Standing, today: date) -> Question | None:
    if standing.course is None or standing.key is None:
        return None
    return Question(standing, standing.course, standing.key, today)


def with_key(address: str, name: str, key: Key) -> str:
    """Return the address with `key` added to its CLOSED or GENERATED parameter."""
    parts = urlsplit(address)
    query = QueryDict(parts.query, mutable=True)
    query[name] = ",".join(map(str, dict.fromkeys([*_keys_in(address, name), key])))
    return parts._replace(query=query.urlencode(safe=":,")).geturl()


def _keys_in(address: str, name: str) -> list[Key]:
    keys = []
    for text in QueryDict(urlsplit(address).query).get(name, "").split(",")[-_MOST_KEYS:]:
        with suppress(ValueError):  # A mangled address closes nothing.
            keys.append(Key.parse(text))
    return keys


def _due_rows(
    user: User, found: list[Standing], warnings: list[DueWarning], address: str
) -> list[DueRow]:
    """Return rows for the warnings, and for the open tasks that this visit has generated."""
    by_id, today = {one.facts.id: one for one in found}, user.today()
    rows = [
        DueRow(key, question_of(by_id[key.series_id], today), with_key(address, CLOSED, key))
        for key in (warning.key for warning in warnings)
    ]
    generated = set(_keys_in(address, GENERATED)) - {row.key for row in rows}
    rows += [
        DueRow(key, task=task) for key, task in queries.open_tasks_for(user, generated).items()
    ]
    return sorted(rows, key=lambda row: (row.key.day, row.key.series_id))


def _would_skip(standing: Standing, today: date) -> bool:
    """Return True if "Generate all" would skip some of this series' dates."""
    return standing.is_frequent and len(list(islice(standing.coming(date.min, today), 2))) > 1


def _following(found: list[Standing]) -> Standing | None:
    """Return the series whose next date comes first."""
    coming = {(one.key.day, one.key.series_id): one for one in found if one.key}
    return coming[min(coming)] if coming else None
