"""The "Series due" section of Today, which also heads the Series page.

Two things last for one visit only, so they travel in the query string and are never stored: the
warnings that were closed, and those whose row has just turned into a task.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from django.http import QueryDict
from django.utils.translation import gettext as _

from assistant_site.core.models import User
from assistant_site.core.text.date_words import LAST_DAY
from assistant_site.core.web import Request
from series_app import queries, rrule, schedule
from series_app.away.queries import late_tasks
from series_app.detection import DueWarning, Key, NoteKind, State
from series_app.duty import Doing
from series_app.explanations import due_words, turn_words
from series_app.people import own_absences
from series_app.schedule import DAY, Course
from series_app.standing import Standing
from tasks_app.models import Task

FIRST_ROWS = 3
LONG_PAUSE = 30 * DAY
_JUST_BACK = 7 * DAY
_PILE = 3  # So many overdue series call for the review, even with no absence announced.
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
    whose: str = ""


def context(request: Request, most: int = FIRST_ROWS) -> dict[str, Any]:
    user, address = request.user, request.get_full_path()
    found = queries.pressing(user)
    today, by_id = user.today(), {one.facts.id: one for one in found}
    detected, closed = queries.detect(found, today), set(_keys_in(address, CLOSED))
    warnings = [warning for warning in detected.warnings if warning.key not in closed]
    own = [warning for warning in warnings if by_id[warning.series_id].is_up_to(user)]
    warnings.sort(key=lambda warning: not by_id[warning.series_id].is_up_to(user))
    due_today = [by_id[warning.series_id].series for warning in own if warning.due_on == today]
    stuck = [note.series_id for note in detected.notes if note.kind is NoteKind.TAKEN]
    return {
        "count": len(own),
        "rows": _due_rows(user, found, warnings[:most], address),
        "more": len(warnings[most:]),
        "keys": ",".join(str(warning.key) for warning in own),
        "catches_up": any(_would_skip(by_id[one.series_id], today) for one in own),
        "closed_count": len(detected.warnings) - len(warnings),
        "stuck_ids": stuck + [diagnostic.series_id for diagnostic in detected.diagnostics],
        "following": None if detected.warnings else _following(found),
        "is_new": not found and not queries.visible_series(user).exists(),
        "timed": [one for one in due_today if one.due_time is not None],
        "long_pause": next((one.series for one in found if _is_long_paused(one, today)), None),
        **_absence_notice(user, overdue=sum(warning.due_on < today for warning in own)),
    }


def whose_words(user: User, found: Sequence[Standing]) -> dict[int, str]:
    """Return by series whose turn its next date is, or how it is handed over; else nothing."""
    members = User.objects.in_bulk({pk for one in found for pk in one.duty.people})
    return {one.facts.id: _whose(one, user, members) for one in found}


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


def _whose(standing: Standing, user: User, members: dict[int, User]) -> str:
    if standing.next_on is None:
        return ""
    duty, day = standing.duty, max(standing.next_on, user.today())
    holder, handover = duty.holder(day), duty.handover(day)
    if duty.takers and holder:
        later = next(standing.coming(day + DAY, LAST_DAY), day)
        then = duty.after(Doing(day, holder)).holder(later)
        return turn_words(members[holder], members.get(then or 0), user)
    if handover and handover.member == user.pk:
        if holder is None:
            return _("Handed over to anyone at home")
        return _("Handed over to %(name)s") % {"name": members[holder]}
    if handover:
        return _("Handed over by %(name)s") % {"name": members[handover.member]}
    return ""


def _is_long_paused(standing: Standing, today: date) -> bool:
    """Return True for a long pause with no end, unless someone has said that it may stay."""
    facts = standing.facts
    is_long = facts.state is State.PAUSED and (facts.paused_on or today) + LONG_PAUSE <= today
    return is_long and not (facts.paused_until or standing.series.pause_is_kept)


def _absence_notice(user: User, overdue: int) -> dict[str, Any]:
    """Return the absence that is under way, or else whether to offer the review."""
    today = user.today()
    recent = own_absences(user).filter(first_on__lte=today, last_on__gte=today - _JUST_BACK).last()
    if recent and recent.last_on >= today:
        return {"absence": recent}
    is_back = recent and (overdue or _has_tasks_from_before(user, recent.last_on + DAY))
    return {"is_back": bool(is_back), "offers_review": bool(is_back) or overdue >= _PILE}


def _has_tasks_from_before(user: User, day: date) -> bool:
    """Return True if a task was late on that day and still is. Those made since do not count."""
    morning = datetime.combine(day, time(), user.zone)
    return late_tasks(user).filter(due_on__lt=day, created_at__lt=morning).exists()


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
    whose = whose_words(user, [by_id[warning.series_id] for warning in warnings])
    rows = [
        DueRow(
            key,
            question_of(by_id[key.series_id], today),
            with_key(address, CLOSED, key),
            whose=whose[key.series_id],
        )
        for key in (warning.key for warning in warnings)
    ]
    generated = set(_keys_in(address, GENERATED)) - {row.key for row in rows}
    rows += [
        DueRow(key, task=task) for key, task in queries.open_tasks_for(user, generated).items()
    ]
    others = {one.series_id for one in warnings if not by_id[one.series_id].is_up_to(user)}
    return sorted(rows, key=lambda row: (row.key.series_id in others, row.key.day, row.key))


def _would_skip(standing: Standing, today: date) -> bool:
    """Return True if "Generate all" would skip some of this series' dates."""
    return standing.can_lapse and len(list(islice(standing.coming(date.min, today), 2))) > 1


def _following(found: list[Standing]) -> Standing | None:
    """Return the series whose next date comes first."""
    coming = {(one.key.day, one.key.series_id): one for one in found if one.key}
    return coming[min(coming)] if coming else None
