"""What the actions write: a series with its ledger, takers and tasks, and the words for History."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from assistant_site.core.history import Log
from assistant_site.core.models import User
from assistant_site.core.web.dates import lazy_day_words
from series_app import people
from series_app.away.queries import affected_by
from series_app.detection import State
from series_app.duty import Choice
from series_app.explanations import (
    in_turn,
    lazy_owed_words,
    lazy_skipped_by_name_words,
    lazy_skipped_words,
)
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


def say_where(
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


def say_of_several(
    log: Log, words: StrOrPromise, count: int, skipped: list[tuple[str, list[Entry]]]
) -> None:
    """Say what was done to `count` series, and name the dates that each of them skipped."""
    if skipped:
        words = format_lazy("{}. %(skipped)s", words)
    log.say(words, count=count, skipped=lazy_skipped_by_name_words(skipped))
