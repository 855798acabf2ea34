"""Move a series that is already here past the dates that a file has answered."""

from collections import defaultdict
from dataclasses import replace
from datetime import date

from django.utils.translation import gettext as _

from assistant_site.transfer.export_format import POSITION, SCHEDULE
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.merging import matching
from assistant_site.transfer.importing.merging.drafts import Batch, RowDraft
from series_app import schedule
from series_app.detection import State
from series_app.models import ENTRY_COLUMNS, Occurrence, OccurrenceStatus, Series, ledger_of
from series_app.queries import stored_standing
from series_app.schedule import Course, Entry, Ledger
from tasks_app.models import Task


def pair_answers(job: ImportJob, batch: Batch) -> None:
    """Pair the occurrences, and the two tasks of a date that was generated both here and there."""
    answers = batch[Occurrence]
    matching.pair(job, batch, answers)
    free = matching.unpaired(batch[Task])
    for answer in answers.known:
        task = batch.target(answer, "task_id")
        if task and not task.twin and answer.twin.task_id in free:
            matching.join(task, free.pop(answer.twin.task_id))
    batch.resolve(answers.drafts.values())
    answering = {row.task_id for row in answers.stored.values() if row.task_id}
    answers.omit(answer for answer in answers.new if answer.row.task_id in answering)


def carry_on(job: ImportJob, batch: Batch) -> None:
    answers: defaultdict[RowDraft | None, list[RowDraft]] = defaultdict(list)
    for answer in batch[Occurrence].drafts.values():
        answers[batch.target(answer, "series_id")].append(answer)
    for draft in batch[Series].known:
        has_answers = any(not answer.twin for answer in answers[draft])
        if has_answers or draft.takes("cursor") or _next_date_elsewhere(draft):
            _carry_on(job, batch, draft, answers[draft])


def _carry_on(job: ImportJob, batch: Batch, draft: RowDraft, answers: list[RowDraft]) -> None:
    standing = stored_standing(job.user, draft.twin.pk)
    facts, new = standing.facts, [answer for answer in answers if not answer.twin]
    has_every_answer = len(answers) - len(new) == len(standing.taken.entries)
    is_ahead = has_every_answer and any(not _entry(answer).is_set_aside for answer in new)
    is_followed = draft.takes("cursor") or (
        is_ahead and "cursor" not in draft.unsaid and _runs_alike(draft)
    )
    if is_followed:
        facts = replace(draft.row.facts(), id=facts.id)
    else:  # What another rule set aside says nothing about this one.
        batch[Occurrence].omit(answer for answer in new if _entry(answer).is_set_aside)
        new = [answer for answer in new if not _entry(answer).is_set_aside]
    course = replace(standing, facts=facts, taken=standing.taken.plus(map(_entry, new))).course
    if course is None:
        return
    if not is_followed:
        course = _past_the_answers(course, new)
    today = job.user.today()
    if course.facts.cursor or not course.facts.from_completion:  # Else its latest task decides.
        course = schedule.freed(course, today)
    day = _next_date_elsewhere(draft)
    if day and course.next_on and course.next_on < day:
        moved = schedule.freed(schedule.after_moving_by_hand(course, day, today), today)
        _record_as_skipped(job, batch, draft, moved.taken.not_in(course.taken), day)
        course = moved
    standing.series.place(course.facts)
    position = {column: getattr(standing.series, column) for column in POSITION}
    if draft.takes("cursor") or any(position[c] != getattr(draft.twin, c) for c in POSITION):
        draft.changes = position
    if _runs_alike(draft) and all(position[c] == getattr(draft.row, c) for c in POSITION):
        draft.left = tuple(aspect for aspect in draft.left if aspect is not SCHEDULE)


def _runs_alike(draft: RowDraft) -> bool:
    """Return True if the series is active here, by the rule that it has in the file."""
    columns = {"rule", "from_completion", "start_on"} - draft.unsaid
    is_alike = all(getattr(draft.row, column) == getattr(draft.twin, column) for column in columns)
    return is_alike and draft.twin.state == State.ACTIVE


def _next_date_elsewhere(draft: RowDraft) -> date | None:
    """Return the date that another tool says is next, if the series may not have reached it."""
    day: date | None = draft.next_on
    return day if day and day != draft.twin.cursor and _runs_alike(draft) else None


def _past_the_answers(course: Course, new: list[RowDraft]) -> Course:
    facts, arriving = course.facts, Ledger(tuple(map(_entry, new)))
    if facts.from_completion and any(answer.row.task_id for answer in new):
        return course.unplaced()  # It counts from the latest task.
    if facts.moved_from and arriving.has(facts.moved_from):
        return course.moved_on(facts.moved_from)  # What was deferred here is answered there.
    return course


def _record_as_skipped(
    job: ImportJob, batch: Batch, draft: RowDraft, entries: list[Entry], day: date
) -> None:
    for entry in entries:
        columns = {column: getattr(entry, column) for column in ENTRY_COLUMNS}
        skipped = Occurrence(status=OccurrenceStatus.SKIPPED, **columns)
        batch[Occurrence].add((draft.key, entry.due_on), skipped, series_id=draft.key)
    sentence = _("“%(name)s” moves on to %(day)s, as in the file. Earlier dates count as skipped.")
    job.remark(draft.where, sentence, name=draft.row.name, day=day)


def _entry(answer: RowDraft) -> Entry:
    return ledger_of([[getattr(answer.row, column) for column in ENTRY_COLUMNS]]).entries[0]
