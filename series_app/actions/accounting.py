"""Write down where a series stands and what became of its dates. Every action ends here."""

from dataclasses import asdict

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from assistant_site.core.history import Log
from assistant_site.core.models import User
from assistant_site.core.web.dates import lazy_day_words
from series_app.detection import State
from series_app.ledger import Entry, Ledger, Reason
from series_app.models import Occurrence, OccurrenceStatus
from series_app.standing import Standing
from series_app.wording import (
    in_turn,
    lazy_owed_words,
    lazy_skipped_by_name_words,
    lazy_skipped_words,
)
from tasks_app.models import Task


def write(
    log: Log, user: User, before: Ledger, after: Standing, task: Task | None = None
) -> list[Entry]:
    """Save the series and the changes to its ledger, and return the new entries.

    `task` is what Generate made for the answered date. Every other new entry is a skipped one.
    """
    series = after.series
    series.place(after.facts)
    log.save(series)
    if reopened := [entry.due_on for entry in before.not_in(after.taken)]:
        log.delete(list(series.occurrences.filter(due_on__in=reopened)))
    entries, rows = after.taken.not_in(before), []
    for entry in entries:
        made = task if entry.reason is Reason.ANSWERED else None
        status = OccurrenceStatus.GENERATED if made else OccurrenceStatus.SKIPPED
        values = {**asdict(entry), "reason": entry.reason.value}
        rows.append(Occurrence(series=series, status=status, task=made, answered_by=user, **values))
    log.note_created(Occurrence.objects.bulk_create(rows))
    return entries


def say_of_several(
    log: Log, words: StrOrPromise, count: int, skipped: list[tuple[str, list[Entry]]]
) -> None:
    """Say what was done to `count` series, and name the dates that each of them skipped."""
    if skipped:
        words = format_lazy("{}. %(skipped)s", words)
    log.say(words, count=count, skipped=lazy_skipped_by_name_words(skipped))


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
