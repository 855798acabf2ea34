"""Every write to series: editing them, answering their dates, and changing their state.

Each action is one transaction, is kept in the history, and says which dates it skipped. Generate,
Defer and Ignore each name a key, and raise Stale unless that is the series' next date. Close is not
here, because it writes nothing.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta
from typing import TypedDict, Unpack

from django.core.exceptions import ValidationError
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django_stubs_ext import StrOrPromise

from assistant_site.core.errors import Missing, Refused, Stale
from assistant_site.core.history import Log, Outcome, recording
from assistant_site.core.lateness import acted_on
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.web.dates import lazy_day_words
from series_app import queries, schedule
from series_app.detection import Key, State
from series_app.duty import Choice
from series_app.explanations import (
    count_of,
    in_turn,
    lazy_owed_words,
    lazy_skipped_by_name_words,
    lazy_skipped_words,
    lazy_span_words,
)
from series_app.models import Series
from series_app.saving import make_task, save_arrangements, save_standing, save_takers
from series_app.schedule import Course, Entry, Ledger
from series_app.standing import Standing
from tasks_app.actions import check_plan, finish_task
from tasks_app.models import Task, TaskList, validate_day


class SeriesFields(TypedDict, total=False):
    name: str
    rule: str
    start_on: date
    from_completion: bool
    last_done_on: date | None
    season_from: int | None
    season_to: int | None
    lead_days: int
    text: str
    due_time: time | None
    notes: str
    weight: int
    task_list: TaskList | None
    tags: list[str]
    assignee: User | None
    subtasks: str
    turns: str
    phone_name: str
    phone_uid: str
    phone_text: str
    remind_before: int | None


def add_series(
    *, user: User, takers: Sequence[User] = (), **fields: Unpack[SeriesFields]
) -> Outcome[Series]:
    """Add a series. `name` and `rule`, as RRULE text, are required; the start defaults to today."""
    fields.setdefault("start_on", user.today())
    return store_series(user=user, series=Series(owner=user, **fields), takers=takers)


def edit_series(
    *,
    user: User,
    series_id: int,
    takers: Sequence[User] | None = None,
    **changes: Unpack[SeriesFields],
) -> Outcome[Series]:
    """Change the fields that are named, and no others."""
    with recording(user) as log:
        series = find(queries.visible_series(user), series_id)
        for name, value in changes.items():
            setattr(series, name, value)
        if "assignee" not in changes and not series.assignee_can_see():
            series.assignee = None
        _store(log, user, series, takers)
    return log.outcome(series)


def store_series(
    *, user: User, series: Series, takers: Sequence[User] | None = None
) -> Outcome[Series]:
    """Validate and write a series, new or changed. `takers` take turns at it, in that order."""
    with recording(user) as log:
        _store(log, user, series, takers)
    return log.outcome(series)


def delete_series(*, user: User, series_id: int) -> Outcome[Series]:
    with recording(user) as log:
        series = find(queries.visible_series(user), series_id)
        log.delete([series])
        log.say(_("Deleted the series “%(name)s”. Its tasks are kept."), name=series.name)
    return log.outcome(series)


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
        _say_where(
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
        _say_of_several(log, words, len(tasks), notes)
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


def pause_series(*, user: User, series_id: int, until: date | None = None) -> Outcome[Series]:
    """Stop asking, until it is resumed or until that day. A paused series takes the new day.

    What is owed stays owed; the dates that fall in the pause will not be.
    """
    if until:
        validate_day(until)
        if until <= user.today():
            raise ValidationError(_("Pick a day after today."))
    with recording(user) as log:
        standing = queries.standing_to_change(user, series_id)
        facts = replace(standing.facts, paused_until=until)
        if standing.state is State.ACTIVE:
            facts = replace(facts, state=State.PAUSED, paused_on=user.today())
        elif standing.state is State.ENDED or until in {None, standing.facts.paused_until}:
            raise Stale
        save_standing(log, user, standing.taken, replace(standing, facts=facts))
        if until:
            log.say(
                _("Paused “%(name)s” until %(day)s"), name=facts.name, day=lazy_day_words(until)
            )
        else:
            log.say(_("Paused “%(name)s”"), name=facts.name)
    return log.outcome(standing.series)


def keep_paused(*, user: User, series_id: int) -> Outcome[Series]:
    """Answer Today's mention of a long pause, which is then not made again."""
    with recording(user) as log:
        series = find(queries.visible_series(user), series_id)
        if series.state != State.PAUSED or series.pause_is_kept:
            raise Stale
        series.pause_is_kept = True
        log.save(series)
        log.say(_("“%(name)s” stays paused"), name=series.name)
    return log.outcome(series)


def resume_series(*, user: User, series_id: int) -> Outcome[Series]:
    """Resume a paused or ended series, and record the dates that went by as skipped."""
    with recording(user) as log:
        standing = queries.standing_to_change(user, series_id)
        if standing.state is State.ACTIVE:
            raise Stale
        course = schedule.after_changing_state(
            _readable_course(standing), State.ACTIVE, user.today()
        )
        resumed = standing.on(course)
        if resumed.state is State.ENDED and standing.state is State.ENDED:
            raise Refused(_("Its rule has no date left. Edit the rule first."))
        skipped = save_standing(log, user, standing.taken, resumed)
        _say_where(log, user, _("Resumed “%(name)s”."), skipped, resumed)
    return log.outcome(standing.series)


def end_series(*, user: User, series_id: int) -> Outcome[Series]:
    """Stop asking for good, and record the dates that were owed as skipped."""
    with recording(user) as log:
        standing = queries.standing_to_change(user, series_id)
        if standing.facts.state is State.ENDED:
            raise Stale
        ended = replace(standing, facts=replace(standing.facts, state=State.ENDED, paused_on=None))
        if standing.course:
            course = schedule.after_changing_state(standing.course, State.ENDED, user.today())
            ended = standing.on(course)
        words: StrOrPromise = _("Ended “%(name)s”")
        skipped = save_standing(log, user, standing.taken, ended)
        if skipped:
            words = in_turn(_("Ended “%(name)s”."), lazy_skipped_words(skipped))
        log.say(words, name=standing.series.name)
    return log.outcome(standing.series)


def change_several(
    *, user: User, series_ids: Iterable[int], action: Callable[..., Outcome[Series]]
) -> Outcome[list[Series]]:
    """Pause, resume or end several series as one action, passing over those that are already so."""
    changed, skipped = [], []
    with recording(user) as log:
        for series_id in series_ids:
            before = queries.standing_of(user, series_id)
            with suppress(Stale):
                changed.append(action(user=user, series_id=series_id).subject)
            entries = queries.standing_of(user, series_id).taken.not_in(before.taken)
            if entries:
                skipped.append((before.series.name, entries))
        if not changed:
            raise Stale
        words = ngettext_lazy("Changed %(count)d series", "Changed %(count)d series", len(changed))
        _say_of_several(log, words, len(changed), skipped)
    return log.outcome(changed)


def move_series_on(*, user: User, series_id: int) -> Outcome[Series]:
    """Move on a series that is stuck, because its next date is already answered or impossible."""
    with recording(user) as log:
        standing = queries.standing_to_change(user, series_id)
        course = schedule.freed(_readable_course(standing), user.today())
        facts = course.facts
        if standing.facts.state is not State.ACTIVE or facts == standing.facts:
            raise Stale
        save_standing(log, user, standing.taken, standing.on(course))
        if facts.cursor:
            words = _("Moved “%(name)s” on to %(day)s.")
            log.say(words, name=facts.name, day=lazy_day_words(facts.cursor))
        else:
            log.say(_("“%(name)s” has no date left, and has ended."), name=facts.name)
    return log.outcome(standing.series)


def _store(log: Log, user: User, series: Series, takers: Sequence[User] | None) -> None:
    check_plan(user=user, plan=series)
    stored = None if series._state.adding else queries.standing_to_change(user, series.pk)
    queries.check_last_done(user, series.last_done_on, stored)
    standing = queries.standing_if_saved(user, series, stored)
    skipped = save_standing(log, user, stored.taken if stored else Ledger(), standing)
    if takers is not None:
        save_takers(log, series, takers if series.turns else (), user.today())
    if stored is None and standing.next_on:
        choices = save_arrangements(log, user, series)
        words = in_turn(
            _("Added the series “%(name)s”. First date: %(day)s."),
            _("It is skipped while you are away.") if Choice.SKIP in choices else "",
            _("It is handed over while you are away.") if Choice.HAND_OVER in choices else "",
        )
        log.say(words, name=series.name, day=lazy_day_words(standing.next_on))
    else:
        _say_where(log, user, _("Saved “%(name)s”."), skipped, standing)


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


def _readable_course(standing: Standing) -> Course:
    if standing.course is None:
        raise Refused(_("Its rule cannot be used. Edit the rule first."))
    return standing.course


def _say_where(
    log: Log, user: User, opening: StrOrPromise, skipped: list[Entry], standing: Standing
) -> None:
    """Say what was done, which dates it skipped, how many are owed and which comes next."""
    day = standing.next_on
    owed = lazy_owed_words(standing.count_overdue(user.today()))
    if day:
        closing = _("Next date: %(day)s.")
    elif standing.state is State.ENDED:
        closing = _("The series has ended.")
    elif standing.state is State.PAUSED:
        closing = _("The series is paused.")
    else:
        closing = _("It waits until its task is done.")
    words = in_turn(opening, lazy_skipped_words(skipped), owed, closing)
    log.say(words, name=standing.series.name, day=lazy_day_words(day) if day else "")


def _say_of_several(
    log: Log, words: StrOrPromise, count: int, skipped: list[tuple[str, list[Entry]]]
) -> None:
    """Say what was done to `count` series, and name the dates that each of them skipped."""
    if skipped:
        words = format_lazy("{}. %(skipped)s", words)
    log.say(words, count=count, skipped=lazy_skipped_by_name_words(skipped))


def _ending_words(series: Series) -> StrOrPromise:
    return _("The series has ended.") if series.state == State.ENDED else ""
