"""Generate, Defer and Ignore. Each names a key, and acts only while that key is the candidate."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from assistant_site.core.errors import Missing, Stale
from assistant_site.core.history import Log, Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.web.dates import lazy_day_words
from series_app import placement, queries
from series_app.detection import Key, State
from series_app.models import Occurrence, OccurrenceStatus, Series
from series_app.rules import Rule
from series_app.standing import Standing
from tasks_app.actions import add_task
from tasks_app.models import Source, Task, validate_day

# Catching up records a year of daily dates. Any before those are passed over without a row.
MOST_RECORDED_MISSES = 366


def generate_occurrence(*, user: User, key: Key, catch_up: bool = False) -> Outcome[Task]:
    """Make the task. Catching up makes it for the latest missed date, and skips the others."""
    with recording(user) as log:
        standing, rule = _asking(user, key)
        series, days = standing.series, _days_answered(standing, rule, key, user, catch_up)
        task = _make_task(user, series, days[-1], series.moved_from if len(days) == 1 else None)
        _answer(log, user, standing, rule, days, task)
        caught_up = ngettext_lazy(
            "Generated “%(name)s” and skipped %(count)d earlier date.",
            "Generated “%(name)s” and skipped %(count)d earlier dates.",
            "count",
        )
        words = caught_up if len(days) > 1 else _("Generated “%(name)s”.")
        if series.state == State.ENDED:
            words = _("Generated “%(name)s” for the last time. The series has ended.")
        log.say(words, name=task.text, count=len(days) - 1)
    return log.outcome(task)


def generate_all(*, user: User, keys: Iterable[Key]) -> Outcome[list[Task]]:
    """Generate those of the warnings that are still unanswered, as one action."""
    tasks = []
    with recording(user) as log:
        for key in keys:
            with suppress(Stale, Missing):
                tasks.append(generate_occurrence(user=user, key=key).subject)
        if not tasks:
            raise Stale
        words = ngettext_lazy("Generated %(count)d task", "Generated %(count)d tasks", "count")
        log.say(words, count=len(tasks))
    return log.outcome(tasks)


def ignore_occurrence(*, user: User, key: Key, catch_up: bool = False) -> Outcome[Series]:
    """Skip this date. Catching up skips every missed date too."""
    with recording(user) as log:
        standing, rule = _asking(user, key)
        series, days = standing.series, _days_answered(standing, rule, key, user, catch_up)
        _answer(log, user, standing, rule, days, task=None)
        caught_up = _("Skipped every date of “%(name)s” up to %(day)s.")
        words = caught_up if len(days) > 1 else _("Skipped “%(name)s” for %(day)s.")
        if series.state == State.ENDED:
            words = _("Skipped the last of “%(name)s”. The series has ended.")
        log.say(words, name=series.name, day=lazy_day_words(days[-1]))
    return log.outcome(series)


def defer_occurrence(*, user: User, key: Key, until: date | None = None) -> Outcome[Series]:
    """Ask again on `until`, tomorrow unless it is given. The rule itself never shifts."""
    until = until or user.today() + timedelta(days=1)
    validate_day(until)
    with recording(user) as log:
        standing, rule = _asking(user, key)
        if until <= min(key.day, user.today()):
            raise ValidationError(_("Pick a day after today."))
        deferred = placement.after_deferring(standing.facts, standing.taken, key.day, until)
        if deferred == standing.facts:
            raise Stale
        standing.series.place(deferred)
        log.save(standing.series)
        until = deferred.deferred_until or until
        passed = placement.count_passed(standing.facts, rule, key.day, until)
        passing = ngettext_lazy(
            "Deferred “%(name)s” to %(day)s, passing over %(count)d date.",
            "Deferred “%(name)s” to %(day)s, passing over %(count)d dates.",
            "count",
        )
        words = passing if passed else _("Deferred “%(name)s” to %(day)s.")
        log.say(words, name=standing.series.name, day=lazy_day_words(until), count=passed)
    return log.outcome(standing.series)


def _asking(user: User, key: Key) -> tuple[Standing, Rule]:
    standing = queries.standing_of(user, key.series_id)
    if standing.facts.state is State.PAUSED:
        raise Stale(str(_("That series is paused. Nothing changed.")))
    if standing.key != key or standing.rule is None:
        raise Stale
    return standing, standing.rule


def _days_answered(
    standing: Standing, rule: Rule, key: Key, user: User, catch_up: bool
) -> list[date]:
    if not catch_up or standing.facts.from_completion:
        return [key.day]
    since = key.day + timedelta(days=1)
    missed = placement.free_dates(standing.facts, rule, standing.taken, since, user.today())
    return [key.day, *deque(missed, maxlen=MOST_RECORDED_MISSES)]


def _make_task(user: User, series: Series, due_on: date, moved_from: date | None) -> Task:
    return add_task(
        user=user,
        source=Source.SERIES,
        text=series.text or series.name,
        notes=series.notes,
        weight=series.weight,
        task_list=series.task_list,
        tags=series.tags,
        assignee=series.assignee if series.assignee_can_see() else None,
        due_on=due_on,
        due_time=series.due_time,
        moved_from=moved_from,
    ).subject


def _answer(
    log: Log, user: User, standing: Standing, rule: Rule, days: list[date], task: Task | None
) -> None:
    """Record the days as skipped, but for the last if there is a task, and move the cursor on."""
    series = standing.series
    answers = [
        Occurrence(series=series, due_on=day, status=OccurrenceStatus.SKIPPED, answered_by=user)
        for day in days
    ]
    if task:
        answers[-1].status, answers[-1].task = OccurrenceStatus.GENERATED, task
    log.note_created(Occurrence.objects.bulk_create(answers))
    taken = standing.taken | {answer.key for answer in answers}
    ignored_on = None if task else series.owner.today()
    series.place(placement.after_answer(standing.facts, rule, taken, days[-1], ignored_on))
    log.save(series)
