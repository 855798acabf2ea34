"""Decide, where a file and a stored row differ, which of them holds, and carry that out.

A file's value is taken in two cases. Either it is progress, such as a task being finished, that was
never taken back here; or the file is a newer export, and the stored value is still the one that an
earlier export brought. Any other difference is left, with a remark.
"""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from assistant_site.core.models import StoredFile
from assistant_site.core.models.files import fingerprint
from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.export_format import COMING, Aspect, if_from_a_clock
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.merging import matching
from assistant_site.transfer.importing.merging.drafts import Batch, RowDraft, Sheet
from assistant_site.transfer.importing.merging.past import EarlierExports, checksum
from assistant_site.transfer.models import Baseline, TaskImport
from assistant_site.transfer.report import KINDS
from mail_app.models import Group
from memory_app.models import Memory
from series_app.models import Absence, Series
from tasks_app.models import Task, TaskList


class Merge:
    """One sheet against its stored rows. Only Forenoon's own export has an `exported_at`."""

    def __init__(
        self, job: ImportJob, batch: Batch, sheet: Sheet, exported_at: datetime | None
    ) -> None:
        self.job, self.batch, self.sheet, self.exported_at = job, batch, sheet, exported_at
        self.earlier = EarlierExports(job.user, sheet.table)
        self.is_outdated = self.earlier.outdate(exported_at)

    def decide(self) -> None:
        """Sort each difference into its draft's `taken` or `left`."""
        self._omit_orphans()
        self._mind_deletions()
        self._omit_removed_files()
        self.batch.resolve(self.sheet.drafts.values())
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
        target = self.batch.target
        self.sheet.omit(d for d in self.sheet.new if not all(target(d, c) for c in needed))

    def _mind_deletions(self) -> None:
        """Leave out what was deleted here, if this is a newer export. Otherwise, remark on it."""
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

    def _omit_removed_files(self) -> None:
        """Leave out each file that was removed from a task or memory which is still here."""
        sheet, model = self.sheet, self.sheet.table.model
        if not (issubclass(model, StoredFile) and sheet.new):
            return
        removed = self.job.local_changes.removed_files(model)
        for draft in sheet.new:
            row, holder_id = draft.row, getattr(draft.row, f"{model.holder_field}_id")
            if (holder_id, fingerprint(row.digest, row.name)) in removed:
                sentence = _("“%(name)s” was deleted here, and stays deleted.")
                self.job.remark(draft.where, sentence, name=row.name)
                sheet.omit([draft])

    def _is_later(self, draft: RowDraft, aspect: Aspect) -> bool:
        model, row_id, local = self.sheet.table.model, draft.twin.pk, self.job.local_changes
        if self.is_outdated or self.earlier.said(row_id, aspect, draft.row):
            return False
        if self.exported_at and self.earlier.said(row_id, aspect, draft.twin):
            return not local.changed_since(model, row_id, aspect, self.exported_at)
        if not aspect.is_progress(draft.twin, draft.row):
            return False
        return row_id not in local.that_once_had(model, aspect.name, aspect.of(draft.row)[0])

    def update(self, drafts: Iterable[RowDraft], save: Callable[[Any], object]) -> None:
        """Write what was taken. Call this inside `exclusive`, once the new rows are stored."""
        by_id = {draft.twin.pk: draft for draft in drafts}
        self.batch.resolve(by_id.values())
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
        total = len(sheet.drafts)
        if self.job.dry_run:
            self._omit_the_previewed()
        added, updated = len(sheet.new), len(sheet.updated)
        unchanged = total - added - updated
        self.job.report.count(table.name, added=added, updated=updated, unchanged=unchanged)
        if self.exported_at and sheet.known and not self.is_outdated:
            for row_id, row in matching.unpaired(sheet).items():
                if row_id in self.earlier.rows:
                    sentence = _("“%(name)s” was in an earlier export but not in this. It stays.")
                    self.job.remark(file, sentence, name=one_line(getattr(row, table.title), 60))

    def _omit_the_previewed(self) -> None:
        """Leave out what an earlier file of this preview adds. An import would find it stored."""
        table, previewed = self.sheet.table, self.job.previewed
        marks = {draft: (table.name, table.signs[0].of(draft.row)) for draft in self.sheet.new}
        self.sheet.omit(draft for draft, mark in marks.items() if mark in previewed)
        previewed.update(marks.values())

    def keep_baseline(self, task_import: TaskImport | None = None) -> None:
        """Remember what the export said, if it brought anything or is newer than the last."""
        latest_at, table = self.earlier.latest_at, self.sheet.table
        if self.job.dry_run or not (self.exported_at and table.aspects):
            return
        is_newer = latest_at and self.exported_at > latest_at
        if not (is_newer or self.sheet.new or self.sheet.updated):
            return
        drafts = self.sheet.new if self.is_outdated else list(self.sheet.drafts.values())
        self.batch.resolve(drafts)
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

    def _title(self, draft: RowDraft) -> str:
        """Return the name that a row has here, after that of the row which it is part of."""
        table = self.batch[type(draft.row)].table
        needed = (self.batch.target(draft, c) for c, link in table.links.items() if not link.null)
        own = one_line(str(getattr(draft.twin or draft.row, table.title))[:500], 60)
        return ", ".join([*map(self._title, filter(None, needed)), own])

    def _in_words(self, draft: RowDraft, aspect: Aspect) -> str:
        """Return the file's values, such as "due date: 2027-03-06", where they differ."""
        fields = {field.attname: field for field in self.sheet.table.fields.values()}
        parts = []
        for column in draft.differs_in(aspect):
            field, value = fields[column], getattr(draft.row, column)
            if column in draft.people:
                value = draft.people[column]
            elif target := self.batch.target(draft, column, even_omitted=True):
                value = self._title(target)
            elif field.choices:
                value = dict(field.flatchoices).get(value, value)
            parts.append(f"{field.verbose_name}: {_shown(value)}")
        return "; ".join(parts)


def _take(row: Any, draft: RowDraft) -> bool:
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
        # Names can clash, chains can loop, and days can overlap.
        if isinstance(row, TaskList | Group | Memory | Absence):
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
