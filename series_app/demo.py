"""The invented household's series."""

from datetime import timedelta

from assistant_site.core.models import User
from assistant_site.core.queries import household
from series_app import actions, queries
from series_app.models import Occurrence, Series
from series_app.rrule import Frequency, Repeat
from tasks_app.actions import finish_task, list_named
from tasks_app.models import Task

_QUARTER_DAYS = 91
_SKIPPED_WEEK = 4


def fill(user: User) -> None:
    today, home = user.today(), list_named(user=user, name="Home")
    other = household().exclude(pk=user.pk).first()

    def add(name: str, repeat: Repeat, starts_in: int, lead_days: int = 0) -> Series:
        start = today + timedelta(starts_in)
        return actions.add_series(
            user=user,
            name=name,
            rule=repeat.text(start),
            start_on=start,
            from_completion=repeat.from_completion,
            lead_days=lead_days,
            task_list=home,
        ).subject

    add("Change the water filter", Repeat(Frequency.MONTHLY, 3), -2)
    add("Read the gas meter", Repeat(Frequency.MONTHLY, month_days=(-1,)), 1)
    add("Renew the home insurance", Repeat(Frequency.YEARLY), _QUARTER_DAYS, lead_days=21)
    add("Water the ferns", Repeat(Frequency.DAILY, 4, from_completion=True), 2)
    lawn = add("Mow the lawn", Repeat(Frequency.WEEKLY, 2), 3)
    actions.pause_series(user=user, series_id=lawn.pk)
    bins = add("Put the bins out", Repeat(Frequency.WEEKLY), 3 - 9 * 7)
    shared_with = other if other and home.memberships.filter(member=other).exists() else user
    _answer_past_weeks(bins, [user, shared_with])


def _answer_past_weeks(series: Series, people: list[User]) -> None:
    """The people take turns, and each answer is dated back to its own week."""
    for week in range(9):
        person = people[week % len(people)]
        key = queries.standing_of(person, series.pk).key
        if key is None:
            return
        if week == _SKIPPED_WEEK:
            actions.ignore_occurrence(user=person, key=key)
            continue
        task = actions.generate_occurrence(user=person, key=key).subject
        finish_task(user=person, task_id=task.pk)
        then = task.created_at - (person.today() - key.day)
        Task.objects.filter(pk=task.pk).update(created_at=then, closed_at=then)
        Occurrence.objects.filter(task=task).update(answered_at=then)
