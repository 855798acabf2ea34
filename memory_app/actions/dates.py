"""Answer the dates that notes offer."""

from datetime import date

from django.utils.translation import gettext_lazy as _

from assistant_site.core.errors import Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.web.dates import lazy_day_words
from memory_app.dated.models import DateAnswer, NoteDate, find_dates
from memory_app.dated.queries import dates_of
from memory_app.models import Memory
from memory_app.selection import visible_memories
from tasks_app.actions import add_task
from tasks_app.models import Source, Task


def make_task_of_date(*, user: User, memory_id: int, day: date) -> Outcome[Task]:
    """Add a task for a note's date, on the note's list. One that was declined can still be made.

    For a whole month, `day` is its last day, and the task is due on its first if that is ahead.
    """
    with recording(user) as log:
        note = find(visible_memories(user), memory_id)
        dated, answer = _standing(user, note, day)
        if answer and answer.task_id:
            raise Stale
        first = day.replace(day=1)
        is_listed = note.task_list and note.task_list.is_visible_to(user.pk)
        task = add_task(
            user=user,
            source=Source.MEMORY,
            text=dated.title,
            due_on=first if dated.is_month and first >= user.today() else day,
            due_time=dated.at,
            task_list=note.task_list if is_listed else None,
        ).subject
        if note.from_mail:
            task.from_mail = True
            log.save(task)
        answer = answer or DateAnswer(memory=note, day=day)
        answer.task, answer.is_declined = task, False
        log.save(answer)
    return log.outcome(task)


def decline_date(*, user: User, memory_id: int, day: date) -> Outcome[Memory]:
    with recording(user) as log:
        note = find(visible_memories(user), memory_id)
        _dated, answer = _standing(user, note, day)
        if answer:
            raise Stale
        log.save(DateAnswer(memory=note, day=day, is_declined=True))
        # The note is not quoted, since erasing its wording would not reach this entry.
        log.say(_("Declined a task for a note’s date: %(day)s"), day=lazy_day_words(day))
    return log.outcome(note)


def pass_on_answers(*, user: User, giver: Memory, heir: Memory) -> None:
    """Give a note the answers of the one that it supersedes, so that no date is offered twice."""
    with recording(user) as log:
        find_dates([heir], earlier_id=giver.pk)
        answered = DateAnswer.objects.filter(memory=heir).values("day")
        for old in DateAnswer.objects.filter(memory=giver).exclude(day__in=answered):
            log.save(
                DateAnswer(memory=heir, day=old.day, is_declined=old.is_declined, task=old.task)
            )


def _standing(user: User, note: Memory, day: date) -> tuple[NoteDate, DateAnswer | None]:
    """Return the note's date with its answer. Raise Stale if the note no longer names that day."""
    for dated, answer in dates_of(user, note):
        if dated.day == day:
            return dated, answer
    raise Stale
