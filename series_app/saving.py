"""The rows that the actions write: a series with its ledger, its takers and its tasks."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date

from assistant_site.core.history import Log
from assistant_site.core.models import User
from series_app import people
from series_app.away.queries import affected_by
from series_app.duty import Choice
from series_app.models import (
    ENTRY_COLUMNS,
    Arrangement,
    Occurrence,
    OccurrenceStatus,
    Series,
    Taker,
    ledger_of,
)
from series_app.schedule import Entry, Ledger, Reason
from series_app.standing import Standing
from tasks_app.actions import add_task
from tasks_app.models import Source, Task


def save_standing(
    log: Log, user: User, before: Ledger, after: Standing, task: Task | None = None
) -> list[Entry]:
    """Save the series and the changes to its ledger, and return the entries that `before` lacks.

    `task` is what Generate made for the answered date. Every other new entry is a skipped one.
    """
    series = after.series
    series.place(after.facts)
    log.save(series)
    stored = ledger_of(series.occurrences.values_list(*ENTRY_COLUMNS))
    reopened = [entry.due_on for entry in stored.not_in(after.taken)]
    if reopened:
        log.delete(list(series.occurrences.filter(due_on__in=reopened)))
    rows = []
    for entry in after.taken.not_in(stored):
        made = task if entry.reason is Reason.ANSWERED else None
        status = OccurrenceStatus.GENERATED if made else OccurrenceStatus.SKIPPED
        values = {**asdict(entry), "reason": entry.reason.value}
        rows.append(Occurrence(series=series, status=status, task=made, answered_by=user, **values))
    log.note_created(Occurrence.objects.bulk_create(rows))
    return after.taken.not_in(before)


def save_takers(log: Log, series: Series, members: Sequence[User], today: date) -> None:
    """Make these members take turns, in this order. One who joins later is dated `today`."""
    if series.turns:
        series.check_takers(members)
    stored = {taker.member_id: taker for taker in series.takers.all()}
    joined_on = today if stored else None
    for position, member in enumerate(dict.fromkeys(members)):
        taker = stored.pop(member.pk, Taker(series=series, member=member, joined_on=joined_on))
        taker.position = position
        log.save(taker)
    log.delete(list(stored.values()))


def save_arrangements(log: Log, user: User, series: Series) -> set[Choice]:
    """Give a new series the suggested choice in each coming absence, and return the choices.

    One that begins during an absence is meant for it, and is left to ask.
    """
    choices = set()
    for absence in people.own_absences(user).filter(
        first_on__gt=max(user.today(), series.start_on)
    ):
        for one in affected_by(user, absence):
            if one.standing.series == series:
                log.save(Arrangement(absence=absence, series=series, choice=one.wish.choice.value))
                choices.add(one.wish.choice)
    return choices


def make_task(user: User, standing: Standing, due_on: date, moved_from: date | None) -> Task:
    """Add a date's task and its subtasks, for the member whose job that date is."""
    series = standing.series
    holder = people.duties([series])[series.pk].holder(max(due_on, user.today()))
    assignee = User.objects.get(pk=holder) if holder else None
    task = add_task(
        user=user,
        source=Source.SERIES,
        text=series.text or series.name,
        notes=series.notes,
        weight=series.weight,
        task_list=series.task_list,
        tags=series.tags,
        assignee=assignee,
        due_on=due_on,
        due_time=series.due_time,
        remind_before=series.remind_before,
        reminder_set_by=series.reminder_set_by,
        moved_from=moved_from,
        phone_name=f"{standing.date_uid}.ics",
        phone_uid=standing.date_uid,
        phone_text=standing.date_phone_text,
    ).subject
    for text in series.subtask_texts:
        add_task(user=user, source=Source.SERIES, text=text, parent=task, assignee=assignee)
    return task
