"""The writes of going away and coming back. Each is one transaction, with one Undo."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from assistant_site.core.errors import Missing, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find, household
from assistant_site.core.web.dates import lazy_day_words
from series_app import actions, queries
from series_app.away.queries import MOST_TASKS_AT_ONCE, CatchUp, Move, Wish, affected_by, late_tasks
from series_app.detection import Key
from series_app.models import Absence, Arrangement
from series_app.people import own_absences
from series_app.schedule import DAY
from tasks_app.actions import drop_task, edit_task, finish_task
from tasks_app.models import Status
from tasks_app.queries import visible_tasks


def set_absence(
    *,
    user: User,
    first_on: date,
    last_on: date,
    wishes: Mapping[int, Wish] | None = None,
    put_off: Collection[int] = (),
    handed_over: Mapping[int, int] | None = None,
    absence_id: int | None = None,
) -> Outcome[Absence]:
    """Add or change an absence. A series whose id `wishes` lacks gets the suggested choice.

    The tasks in `put_off` move to the first day back. `handed_over` has a member's id by task id.
    """
    with recording(user) as log:
        absence = find(own_absences(user), absence_id) if absence_id else Absence(owner=user)
        absence.first_on, absence.last_on = first_on, last_on
        absence.full_clean()
        log.save(absence)
        stored = {one.series_id: one for one in absence.arrangements.all()}
        for one in affected_by(user, absence):
            series = one.standing.series
            wish = (wishes or {}).get(series.pk, one.wish)
            if wish.cover_id not in {None, *one.others}:
                message = _("“%(name)s” can be handed over only to someone who shares its list.")
                raise ValidationError(message, params={"name": series.name})
            arrangement = stored.get(series.pk, Arrangement(absence=absence, series=series))
            arrangement.choice, arrangement.cover_id = wish.choice.value, wish.cover_id
            log.save(arrangement)
        for task_id in put_off:
            edit_task(user=user, task_id=task_id, due_on=last_on + DAY)
        for task_id, member_id in (handed_over or {}).items():
            _hand_over(user, task_id, find(household(), member_id))
        first, last = lazy_day_words(first_on, last_on), lazy_day_words(last_on, first_on)
        log.say(_("Away from %(first)s to %(last)s"), first=first, last=last)
    return log.outcome(absence)


def cancel_absence(*, user: User, absence_id: int) -> Outcome[Absence]:
    with recording(user) as log:
        absence = find(own_absences(user), absence_id)
        log.delete([absence])
        log.say(_("Cancelled the absence from %(day)s"), day=lazy_day_words(absence.first_on))
    return log.outcome(absence)


def come_back(*, user: User, absence_id: int) -> Outcome[Absence]:
    """End an absence early, so that today is the first day at home."""
    with recording(user) as log:
        absence, today = find(own_absences(user), absence_id), user.today()
        if not absence.first_on < today <= absence.last_on:
            raise Stale
        absence.last_on = today - DAY
        log.save(absence)
        log.say(_("Welcome back"))
    return log.outcome(absence)


def catch_up(
    *, user: User, series: Mapping[Key, CatchUp], tasks: Mapping[int, Move]
) -> Outcome[None]:
    """Answer the missed dates of several series and deal with late tasks, as one action.

    Whatever someone has dealt with meanwhile is passed over.
    """
    has_answered = False
    with recording(user) as log:
        late = list(late_tasks(user).filter(pk__in=tasks).values_list("pk", flat=True))
        for task_id in late:
            with suppress(Stale):  # It was closed together with the task that it is part of.
                _move(user, task_id, tasks[task_id])
        for key, how in series.items():
            with suppress(Stale, Missing):
                _catch_up(user, key, how)
                has_answered = True
        if not (has_answered or late):
            raise Stale
        log.say(_("Caught up on what was waiting"))
    return log.outcome(None)


def _hand_over(user: User, task_id: int, member: User) -> None:
    """Assign a task to a member, with those of its open subtasks that were this person's."""
    steps = visible_tasks(user).filter(parent=task_id, assignee=user, status=Status.OPEN)
    for one in [task_id, *steps.values_list("pk", flat=True)]:
        edit_task(user=user, task_id=one, assignee=member)


def _move(user: User, task_id: int, move: Move) -> None:
    if move is Move.DONE:
        finish_task(user=user, task_id=task_id)
    elif move is Move.DROP:
        drop_task(user=user, task_id=task_id)
    else:
        days = 7 if move is Move.NEXT_WEEK else 0
        edit_task(user=user, task_id=task_id, due_on=user.today() + timedelta(days))


def _catch_up(user: User, key: Key, how: CatchUp) -> None:
    today = user.today()
    if how is CatchUp.SKIP:
        actions.ignore_occurrence(user=user, key=key, catch_up=True)
    elif how is CatchUp.DONE:
        actions.finish_occurrence(user=user, key=key, catch_up=True)
    elif how is CatchUp.LATEST:
        task = actions.generate_occurrence(user=user, key=key, catch_up=True).subject
        if task.due_on and task.due_on < today:
            edit_task(user=user, task_id=task.pk, due_on=today)
    else:
        later = queries.standing_of(user, key.series_id).coming(key.day + DAY, today)
        for day in [key.day, *islice(later, MOST_TASKS_AT_ONCE - 1)]:
            actions.generate_occurrence(user=user, key=Key(key.series_id, day))
