"""Add, change and delete series. A change to the schedule says what became of its dates."""

from datetime import date, time
from typing import TypedDict, Unpack

from django.utils.translation import gettext_lazy as _

from assistant_site.core.history import Log, Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.web.dates import lazy_day_words
from series_app import queries
from series_app.actions.accounting import say_where, write
from series_app.ledger import Ledger
from series_app.models import Series
from tasks_app.actions import check_plan
from tasks_app.models import TaskList


class SeriesFields(TypedDict, total=False):
    name: str
    rule: str
    start_on: date
    from_completion: bool
    lead_days: int
    text: str
    due_time: time | None
    notes: str
    weight: int
    task_list: TaskList | None
    tags: list[str]
    assignee: User | None


def add_series(*, user: User, **fields: Unpack[SeriesFields]) -> Outcome[Series]:
    """`name` and `rule`, as RRULE text, are needed. The start is today unless it is given."""
    fields.setdefault("start_on", user.today())
    return store_series(user=user, series=Series(owner=user, **fields))


def edit_series(*, user: User, series_id: int, **changes: Unpack[SeriesFields]) -> Outcome[Series]:
    """Change the fields that are named, and no others."""
    with recording(user) as log:
        series = find(queries.visible_series(user), series_id)
        for name, value in changes.items():
            setattr(series, name, value)
        if "assignee" not in changes and not series.assignee_can_see():
            series.assignee = None
        _store(log, user, series)
    return log.outcome(series)


def store_series(*, user: User, series: Series) -> Outcome[Series]:
    """Validate and write a series, new or changed."""
    with recording(user) as log:
        _store(log, user, series)
    return log.outcome(series)


def delete_series(*, user: User, series_id: int) -> Outcome[Series]:
    with recording(user) as log:
        series = find(queries.visible_series(user), series_id)
        log.delete([series])
        log.say(_("Deleted the series “%(name)s”. Its tasks are kept."), name=series.name)
    return log.outcome(series)


def _store(log: Log, user: User, series: Series) -> None:
    check_plan(user=user, plan=series)
    stored = None if series._state.adding else queries.standing_of(user, series.pk)
    standing = queries.standing_if_saved(user, series, stored)
    skipped = write(log, user, stored.taken if stored else Ledger(), standing)
    if stored is None and standing.next_on:
        words = _("Added the series “%(name)s”. First date: %(day)s.")
        log.say(words, name=series.name, day=lazy_day_words(standing.next_on))
    else:
        say_where(log, user, _("Saved “%(name)s”."), skipped, standing)
