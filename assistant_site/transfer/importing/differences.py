"""Carry a series that is already here past the dates that a file has answered.

Decide, where a file and a stored row differ, which of them holds, and carry that out.

A file's value is taken in two cases. Either it is progress, such as a task being finished, that was
never taken back here; or the file is a newer export, and the stored value is still the one that an
earlier export brought. Any other difference is left, with a remark.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.export_format import COMING, POSITION, SCHEDULE
from assistant_site.transfer.importing import known_rows
from assistant_site.transfer.importing.bulk import Draft, Loader, Sheet
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.known_rows import unpaired
from assistant_site.transfer.importing.past import EarlierExports, checksum
from assistant_site.transfer.matching import Aspect, if_from_a_clock
from assistant_site.transfer.models import Baseline, TaskImport
from assistant_site.transfer.schemas import KINDS
from mail_app.models import Group
from memory_app.models import Memory
from series_app import schedule
from series_app.detection import State
from series_app.models import ENTRY_COLUMNS, Occurrence, OccurrenceStatus, Series, ledger_of
from series_app.queries import standing_of
from series_app.schedule import Course, Entry, Ledger
from tasks_app.models import Task, TaskList


def pair_answers(job: ImportJob, loader: Loader) -> None:
    """Pair the occurrences, and the two tasks of a date that was generated both here and there."""
    answers = loader[Occurrence]
    known_rows.pair(job, loader, answers)
    free = known_rows.unpaired(loader[Task])
    for answer in answers.known:
        task = loader.target(answer, "task_id")
        if task and not task.twin and answer.twin.task_id in free:
            known_rows.join(task, free.pop(answer.twin.task_id))
    loader.resolve(answers.drafts.values())
    answering = {row.task_id for row in answers.stored.values() if row.task_id}
    answers.omit(answer for answer in answers.new if answer.row.task_id in answering)


def carry_on(job: ImportJob, loader: Loader) -> None:
    answers: defaultdict[Draft | None, list[Draft]] = defaultdict(list)
    for answer in loader[Occurrence].drafts.values():
        answers[loader.target(answer, "series_id")].append(answer)
    for draft in loader[Series].known:
        has_answers = any(not answer.twin for answer in answers[draft])
        if has_answers or draft.takes("cursor") or _next_date_elsewhere(draft):
            _carry_on(job, loader, draft, answers[draft])


def _carry_on(job: ImportJob, loader: Loader, draft: Draft, answers: list[Draft]) -> None:
    standing = standing_of(job.user, draft.twin.pk)
    facts, new = standing.facts, [answer for answer in answers if not answer.twin]
    has_every_answer = len(answers) - len(new) == len(standing.taken.entries)
    is_ahead = has_every_answer and any(not _entry(answer).is_set_aside for answer in new)
    is_followed = draft.takes("cursor") or (
        is_ahead and "cursor" not in draft.unsaid and _runs_alike(draft)
    )
    if is_followed:
        facts = replace(draft.row.facts(), id=facts.id)
    else:  # What another rule set aside says nothing about this one.
        loader[Occurrence].omit(answer for answer in new if _entry(answer).is_set_aside)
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
        _record_as_skipped(job, loader, draft, moved.taken.not_in(course.taken), day)
        course = moved
    standing.series.place(course.facts)
    position = {column: getattr(standing.series, column) for column in POSITION}
    if draft.takes("cursor") or any(position[c] != getattr(draft.twin, c) for c in POSITION):
        draft.changes = position
    if _runs_alike(draft) and all(position[c] == getattr(draft.row, c) for c in POSITION):
        draft.left = tuple(aspect for aspect in draft.left if aspect is not SCHEDULE)


def _runs_alike(draft: Draft) -> bool:
    """Return True if the series is active here, by the rule that it has in the file."""
    columns = {"rule", "from_completion", "start_on"} - draft.unsaid
    is_alike = all(getattr(draft.row, column) == getattr(draft.twin, column) for column in columns)
    return is_alike and draft.twin.state == State.ACTIVE


def _next_date_elsewhere(draft: Draft) -> date | None:
    """Return the date that another tool says is next, if the series may not have reached it."""
    day: date | None = draft.next_on
    return day if day and day != draft.twin.cursor and _runs_alike(draft) else None


def _past_the_answers(course: Course, new: list[Draft]) -> Course:
    facts, arriving = course.facts, Ledger(tuple(map(_entry, new)))
    if facts.from_completion and any(answer.row.task_id for answer in new):
        return course.unplaced()  # It counts from the latest task.
    if facts.moved_from and arriving.has(facts.moved_from):
        return course.moved_on(facts.moved_from)  # What was deferred here is answered there.
    return course


def _record_as_skipped(
    job: ImportJob, loader: Loader, draft: Draft, entries: list[Entry], day: date
) -> None:
    for entry in entries:
        columns = {column: getattr(entry, column) for column in ENTRY_COLUMNS}
        skipped = Occurrence(status=OccurrenceStatus.SKIPPED, **columns)
        loader[Occurrence].add((draft.key, entry.due_on), skipped, series_id=draft.key)
    sentence = _("“%(name)s” moves on to %(day)s, as in the file. Earlier dates count as skipped.")
    job.remark(draft.where, sentence, name=draft.row.name, day=day)


def _entry(answer: Draft) -> Entry:
    return ledger_of([[getattr(answer.row, column) for column in ENTRY_COLUMNS]]).entries[0]


class Merge:
    """One sheet against its stored rows. Only Forenoon's own export has an `exported_at`."""

    def __init__(
        self, job: ImportJob, loader: Loader, sheet: Sheet, exported_at: datetime | None
    ) -> None:
        self.job, self.loader, self.sheet, self.exported_at = job, loader, sheet, exported_at
        self.earlier = EarlierExports(job.user, sheet.table)
        self.is_outdated = self.earlier.outdate(exported_at)

    def decide(self) -> None:
        """Sort each difference into its draft's `taken` or `left`."""
        self._omit_orphans()
        self._mind_deletions()
        self.loader.resolve(self.sheet.drafts.values())
        for draft in self.sheet.known:
            for aspect in self.sheet.table.aspects:
                if not draft.differs_in(aspect):
                    continue
                if self._is_later(draft, aspect):
                    draft.taken += (aspect,)
                else:
                    draft.left += (aspect,)

    def _omit_orphans(self) -> None:
        """Leave out the rows that mean nothing without one that was left out."""
        needed = [column for column, link in self.sheet.table.links.items() if not link.null]
        target = self.loader.target
        self.sheet.omit(d for d in self.sheet.new if not all(target(d, c) for c in needed))

    def _mind_deletions(self) -> None:
        """A newer export respects what was deleted here. Any other file brings it back, openly."""
        sheet, model = self.sheet, self.sheet.table.model
        if model not in (Task, Series, Memory) or not sheet.new:
            return
        deleted = {
            values["import_key"] or values["created_at"]: row_id
            for row_id, values in self.job.local_changes.deleted(model).items()
            if values["owner_id"] == self.job.user.pk
        }
        for draft in sheet.new:
            made_at = if_from_a_clock(draft.row.created_at)
            origin = draft.row.import_key or (made_at and made_at.astimezone(UTC).isoformat())
            if not origin or origin not in deleted:
                continue
            if self.earlier.follows(deleted[origin], self.exported_at):
                sentence = _("“%(name)s” was deleted here, and stays deleted.")
                sheet.omit([draft])
            else:
                sentence = _("“%(name)s” was deleted here, and comes back.")
            self.job.remark(draft.where, sentence, name=self._title(draft))

    def _is_later(self, draft: Draft, aspect: Aspect) -> bool:
        model, row_id, local = self.sheet.table.model, draft.twin.pk, self.job.local_changes
        if self.is_outdated or self.earlier.said(row_id, aspect, draft.row):
            return False
        if self.exported_at and self.earlier.said(row_id, aspect, draft.twin):
            return not local.changed_since(model, row_id, aspect, self.exported_at)
        if not aspect.is_progress(draft.twin, draft.row):
            return False
        return row_id not in local.that_once_had(model, aspect.name, aspect.of(draft.row)[0])

    def update(self, drafts: Iterable[Draft], save: Callable[[Any], object]) -> None:
        """Write what was taken. Call this inside `exclusive`, once the new rows are stored."""
        by_id = {draft.twin.pk: draft for draft in drafts}
        self.loader.resolve(by_id.values())
        for row in self.sheet.table.visible_to(self.job.user).in_bulk(by_id).values():
            draft = by_id[row.pk]
            if _take(row, draft):
                save(row)
            else:
                draft.left, draft.taken, draft.changes = draft.left + draft.taken, (), None

    def report(self, file: str) -> None:
        """Count the sheet's rows, and remark on each that still differs from the file."""
        table, sheet = self.sheet.table, self.sheet
        for draft in sheet.known:
            if draft.left:
                sentence = _("“%(name)s” stays as it is here. The file has %(values)s.")
                values = "; ".join(self._in_words(draft, aspect) for aspect in draft.left)
                self.job.remark(draft.where, sentence, name=self._title(draft), values=values)
        if table.name not in KINDS:
            return
        added, updated = len(sheet.new), len(sheet.updated)
        unchanged = len(sheet.drafts) - added - updated
        self.job.report.count(table.name, added=added, updated=updated, unchanged=unchanged)
        if self.exported_at and sheet.known and not self.is_outdated:
            for row_id, row in unpaired(sheet).items():
                if row_id in self.earlier.rows:
                    sentence = _("“%(name)s” was in an earlier export but not in this. It stays.")
                    self.job.remark(file, sentence, name=one_line(getattr(row, table.title), 60))

    def keep_baseline(self, task_import: TaskImport | None = None) -> None:
        """Remember what the export said, if it brought anything or is newer than the last."""
        latest_at, table = self.earlier.latest_at, self.sheet.table
        if self.job.dry_run or not (self.exported_at and table.aspects):
            return
        is_newer = latest_at and self.exported_at > latest_at
        if not (is_newer or self.sheet.new or self.sheet.updated):
            return
        drafts = self.sheet.new if self.is_outdated else list(self.sheet.drafts.values())
        self.loader.resolve(drafts)
        checksums = {}
        for draft in drafts:
            said = {aspect.name: checksum(aspect.of(draft.row)) for aspect in table.aspects}
            if draft.id and said != self.earlier.rows.get(draft.id):
                checksums[draft.id] = list(said.values())
        Baseline.objects.create(
            owner=self.job.user,
            task_import=task_import,
            table=table.name,
            exported_at=self.exported_at,
            aspects=[aspect.name for aspect in table.aspects],
            checksums=checksums,
        )

    def _title(self, draft: Draft) -> str:
        """Return the name that a row has here, after that of the row which it is part of."""
        table = self.loader[type(draft.row)].table
        needed = (self.loader.target(draft, c) for c, link in table.links.items() if not link.null)
        own = one_line(str(getattr(draft.twin or draft.row, table.title))[:500], 60)
        return ", ".join([*map(self._title, filter(None, needed)), own])

    def _in_words(self, draft: Draft, aspect: Aspect) -> str:
        """Return the file's values, such as "due date: 2027-03-06", where they differ."""
        fields = {field.attname: field for field in self.sheet.table.fields.values()}
        parts = []
        for column in draft.differs_in(aspect):
            field, value = fields[column], getattr(draft.row, column)
            if column in draft.people:
                value = draft.people[column]
            elif target := self.loader.target(draft, column, even_omitted=True):
                value = self._title(target)
            elif field.choices:
                value = dict(field.flatchoices).get(value, value)
            parts.append(f"{field.verbose_name}: {_shown(value)}")
        return "; ".join(parts)


def _take(row: Any, draft: Draft) -> bool:
    """Give the stored row what was taken. Return False if that cannot be, or it has changed."""
    if any(aspect.of(row) != aspect.of(draft.twin) for aspect in draft.taken):
        return False
    columns = [column for aspect in draft.taken for column in (*aspect.columns, *aspect.along)]
    if any(getattr(draft.row, column) == COMING for column in columns if column in draft.links):
        return False
    for column in columns:
        setattr(row, column, getattr(draft.row, column))
    for column, value in (draft.changes or {}).items():
        setattr(row, column, value)
    try:
        if isinstance(row, TaskList | Group | Memory):  # Names can clash, and chains can loop.
            row.clean()
            row.check_restored()
    except ValidationError:
        return False
    return True


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    text = " ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return one_line(text[:500], 120) or "—"
