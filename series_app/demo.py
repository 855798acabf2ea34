"""The invented household's series."""

from datetime import timedelta
from typing import Any

from assistant_site.core.models import User
from assistant_site.core.queries import household
from series_app import actions, queries
from series_app.away.actions import set_absence
from series_app.duty import Turns
from series_app.models import Occurrence, Series
from series_app.rrule import Frequency, Repeat
from tasks_app.actions import finish_task, list_named
from tasks_app.models import Task

_QUARTER_DAYS = 91
_SKIPPED_WEEK = 4


def fill(user: User) -> None:
    today, home = user.today(), list_named(user=user, name="Home")
    other = household().exclude(pk=user.pk).first()

    def add(name: str, repeat: Repeat, starts_in: int, **fields: Any) -> Series:
        start = today + timedelta(starts_in)
        return actions.add_series(
            user=user,
            name=name,
            rule=repeat.text(start),
            start_on=start,
            from_completion=repeat.from_completion,
            task_list=home,
            **fields,
        ).subject

    add("Change the water filter", Repeat(Frequency.MONTHLY, 3), -2)
    add("Read the gas meter", Repeat(Frequency.MONTHLY, month_days=(-1,)), 1)
    add("Renew the home insurance", Repeat(Frequency.YEARLY), _QUARTER_DAYS, lead_days=21)
    ferns = Repeat(Frequency.DAILY, 4, from_completion=True)
    add("Water the ferns", ferns, 0, last_done_on=today - timedelta(2))
    add("Mow the lawn", Repeat(Frequency.WEEKLY, 2), 3, season_from=4, season_to=10)
    steps = "Scrub the bath\nWipe the mirror\nMop the floor"
    add("Clean the bathroom", Repeat(Frequency.WEEKLY), 4, subtasks=steps)
    windows = add("Wash the windows", Repeat(Frequency.MONTHLY, 2), 3)
    actions.pause_series(user=user, series_id=windows.pk, until=today + timedelta(40))
    takers = [user, other] if other and home.is_visible_to(other.pk) else [user]
    turns = Turns.IN_ORDER if len(takers) > 1 else Turns.NONE
    bins = add("Put the bins out", Repeat(Frequency.WEEKLY), -9 * 7, turns=turns, takers=takers)
    _answer_past_weeks(bins, user)
    set_absence(user=user, first_on=today + timedelta(13), last_on=today + timedelta(20))


def _answer_past_weeks(series: Series, user: User) -> None:
    """Each member takes their turn, and each answer is dated back to its own week."""
    for week in range(9):
        key = queries.standing_of(user, series.pk).key
        if key is None:
            return
        if week == _SKIPPED_WEEK:
            actions.ignore_occurrence(user=user, key=key)
            continue
        task = actions.generate_occurrence(user=user, key=key).subject
        finish_task(user=task.assignee or user, task_id=task.pk)
        then = task.created_at - (user.today() - key.day)
        Task.objects.filter(pk=task.pk).update(created_at=then, closed_at=then)
        Occurrence.objects.filter(task=task).update(answered_at=then)
