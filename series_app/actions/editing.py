"""Add, edit and delete a series, and pause, resume or end it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, time
from typing import TypedDict, Unpack

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django_stubs_ext import StrOrPromise

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Log, Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.web.dates import lazy_day_words
from series_app import queries, schedule
from series_app.actions.saving import (
    save_arrangements,
    save_standing,
    save_takers,
    say_of_several,
    say_where,
)
from series_app.detection import State
from series_app.duty import Choice
from series_app.explanations import in_turn, lazy_skipped_words
from series_app.models import Series
from series_app.schedule import Course, Ledger
from series_app.standing import Standing
from tasks_app.actions import check_plan
from tasks_app.models import TaskList, validate_day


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
        say_where(log, user, _("Resumed “%(name)s”."), skipped, resumed)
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
        say_of_several(log, words, len(changed), skipped)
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
        say_where(log, user, _("Saved “%(name)s”."), skipped, standing)


def _readable_course(standing: Standing) -> Course:
    if standing.course is None:
        raise Refused(_("Its rule cannot be used. Edit the rule first."))
    return standing.course
