"""Answer a series' next date.

Generate, Defer and Ignore each name a key, and raise Stale unless that is the series' next date.
Close is not here, because it writes nothing.
"""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django_stubs_ext import StrOrPromise

from assistant_site.core.errors import Missing, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.lateness import acted_on
from assistant_site.core.models import User
from assistant_site.core.web.dates import lazy_day_words
from series_app import queries, schedule
from series_app.actions.saving import make_task, save_standing, say_of_several, say_where
from series_app.detection import Key, State
from series_app.explanations import count_of, in_turn, lazy_span_words
from series_app.models import Series
from series_app.schedule import Course, Entry
from series_app.standing import Standing
from tasks_app.actions import finish_task
from tasks_app.models import Task, validate_day


def generate_occurrence(*, user: User, key: Key, catch_up: bool = False) -> Outcome[Task]:
    """Make the task. Catching up makes it for the latest missed date, and skips the others."""
    with recording(user) as log:
        task, _skipped = _generate(user, key, catch_up=catch_up)
    return log.outcome(task)


def finish_occurrence(*, user: User, key: Key, catch_up: bool | None = None) -> Outcome[Task]:
    """Generate a date's task and finish it, with its subtasks, as this person's doing.

    Unless `catch_up` says otherwise, an everyday chore catches up, and any other series does not.
    """
    with recording(user) as log:
        if catch_up is None:
            catch_up = queries.standing_of(user, key.series_id).can_lapse
        task, skipped = _generate(user, key, catch_up=catch_up)
        task = finish_task(user=user, task_id=task.pk).subject
        say_where(
            log, user, _("Completed “%(name)s”."), skipped, queries.standing_of(user, key.series_id)
        )
    return log.outcome(task)


def generate_all(*, user: User, keys: Iterable[Key]) -> Outcome[list[Task]]:
    """Generate those of the warnings that are still unanswered, as one action.

    An everyday chore catches up. Any other series asks again, since each week's rent is owed.
    """
    tasks, notes = [], []
    with recording(user) as log:
        for key in keys:
            with suppress(Stale, Missing):
                catch_up = queries.standing_of(user, key.series_id).can_lapse
                task, skipped = _generate(user, key, catch_up=catch_up)
                tasks.append(task)
                if skipped:
                    notes.append((task.text, skipped))
        if not tasks:
            raise Stale
        words = ngettext_lazy("Generated %(count)d task", "Generated %(count)d tasks", len(tasks))
        say_of_several(log, words, len(tasks), notes)
    return log.outcome(tasks)


def defer_occurrence(*, user: User, key: Key, until: date | None = None) -> Outcome[Series]:
    """Ask again on `until`, tomorrow unless it is given. The dates that it passes are skipped."""
    until = until or user.today() + timedelta(days=1)
    validate_day(until)
    with recording(user) as log:
        standing, course, day = _course_to_answer(user, key)
        if until <= min(day, user.today()):
            raise ValidationError(_("Pick a day after today."))
        course = schedule.after_deferring(course, day, until)
        if course.facts == standing.facts:
            raise Stale
        passed = save_standing(log, user, standing.taken, standing.on(course))
        words: StrOrPromise = _("Deferred “%(name)s” to %(day)s.")
        if passed:
            words = ngettext_lazy(
                "Deferred “%(name)s” to %(day)s, passing over %(count)d date: %(dates)s.",
                "Deferred “%(name)s” to %(day)s, passing over %(count)d dates: %(dates)s.",
                count_of(passed),
            )
        if until > day and schedule.shares_its_day(course):
            words = in_turn(words, _("One answer will cover that day’s date too."))
        log.say(
            words,
            name=standing.series.name,
            day=lazy_day_words(course.facts.deferred_until or until),
            count=count_of(passed),
            dates=lazy_span_words(passed),
        )
    return log.outcome(standing.series)


def ignore_occurrence(*, user: User, key: Key, catch_up: bool = False) -> Outcome[Series]:
    """Skip this date. Catching up skips every missed date too."""
    with recording(user) as log:
        standing, course, day = _course_to_answer(user, key, catch_up=catch_up)
        series = standing.series
        course = schedule.after_answer(course, day, ignored_on=series.owner.today())
        skipped = save_standing(log, user, standing.taken, standing.on(course))
        count = count_of(skipped)
        words = _("Skipped “%(name)s” for %(dates)s.")
        if count > 1:
            words = ngettext_lazy(
                "Skipped %(count)d date of “%(name)s”: %(dates)s.",
                "Skipped %(count)d dates of “%(name)s”: %(dates)s.",
                count,
            )
        dates = lazy_span_words(skipped)
        log.say(in_turn(words, _ending_words(series)), name=series.name, count=count, dates=dates)
    return log.outcome(series)


def _course_to_answer(
    user: User, key: Key, *, catch_up: bool = False
) -> tuple[Standing, Course, date]:
    """Return the standing, the course and the date to answer, once any catching up is done.

    Raise Stale if the series is not asking about that key.
    """
    before_it = date.fromordinal(max(key.day.toordinal() - 1, user.today().toordinal()))
    standing = queries.standing_of(user, key.series_id, away_through=before_it)
    if standing.facts.state is State.PAUSED:
        raise Stale(str(_("That series is paused. Nothing changed.")))
    course = standing.course
    if standing.key != key or course is None:
        raise Stale
    if catch_up:
        course = schedule.after_catching_up(course, acted_on(user.zone))
    return standing, course, course.next_on or key.day


def _generate(user: User, key: Key, *, catch_up: bool) -> tuple[Task, list[Entry]]:
    """Return the task, and the dates that were skipped for it."""
    with recording(user) as log:
        standing, course, day = _course_to_answer(user, key, catch_up=catch_up)
        series = standing.series
        task = make_task(user, standing, day, course.facts.moved_from)
        course = schedule.after_answer(course, day, ignored_on=None)
        *skipped, _answer = save_standing(log, user, standing.taken, standing.on(course), task)
        words = _("Generated “%(name)s”.")
        if task.assignee not in {None, user}:
            words = _("Generated “%(name)s” for %(who)s.")
        if skipped:
            words = ngettext_lazy(
                "Generated “%(name)s” and skipped %(count)d earlier date: %(dates)s.",
                "Generated “%(name)s” and skipped %(count)d earlier dates: %(dates)s.",
                count_of(skipped),
            )
        log.say(
            in_turn(words, _ending_words(series)),
            name=task.text,
            who=str(task.assignee),
            count=count_of(skipped),
            dates=lazy_span_words(skipped),
        )
    return task, skipped


def _ending_words(series: Series) -> StrOrPromise:
    return _("The series has ended.") if series.state == State.ENDED else ""
