"""Store lists, shares, tasks and series in one transaction, as one entry in the history."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant_site.core.history import Log, recording
from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.export_format import LISTS, TASK_TABLES
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.merging import matching
from assistant_site.transfer.importing.merging.differences import Merge
from assistant_site.transfer.importing.merging.drafts import Batch, RowDraft, depths
from assistant_site.transfer.importing.merging.occurrences import carry_on, pair_answers
from assistant_site.transfer.models import TaskImport
from series_app.models import Series
from tasks_app.models import Membership, Task, TaskList
from tasks_app.models.lists import least_used_colour
from tasks_app.models.task import DEEPEST_NESTING
from tasks_app.sharing import colours_in_use


class TaskTransaction:
    """The steps that every import of tasks takes. A subclass fills in what its source needs."""

    def __init__(
        self, job: ImportJob, batch: Batch, file: str, exported_at: datetime | None = None
    ) -> None:
        self.job, self.batch, self.file, self.exported_at = job, batch, file, exported_at
        self.lists, self.tasks, self.series = batch[TaskList], batch[Task], batch[Series]

    def pair_plans(self) -> None:
        """Find the tasks and series that are here already."""
        matching.pair(self.job, self.batch, self.tasks)
        matching.pair(self.job, self.batch, self.series)

    def after_pairing(self) -> None:
        """Adjust the drafts before they are compared with their twins."""

    def before_writing(self) -> None:
        """Adjust the drafts once it is known where each will be."""

    def store(self) -> None:
        job = self.job
        record = TaskImport(owner=job.user, name=one_line(job.name, 200))
        if job.dry_run:
            merges = self._decide()
        else:
            with recording(job.user) as log:
                merges = self._decide()
                self._write(merges, log, record)
                log.say(gettext_lazy("Imported tasks from “%(name)s”"), name=job.name)
            entry = log.outcome(record).entry
            if entry:
                job.report.history_entry = entry.pk
        for merge in merges:
            merge.report(self.file)
            merge.keep_baseline(record if record.pk else None)

    def _decide(self) -> list[Merge]:
        job, batch = self.job, self.batch
        self.pair_plans()
        pair_answers(job, batch)
        matching.pair(job, batch, self.lists)
        matching.pair_renamed(job, batch, self.lists, self._shows_to_nobody_else)
        self.after_pairing()
        merges = [Merge(job, batch, batch[table.model], self.exported_at) for table in TASK_TABLES]
        for merge in merges:
            merge.decide()
        self._move_only_between_own_lists()
        self._keep_families_together()
        carry_on(job, batch)
        matching.omit_the_emptied(batch, self.lists)
        self._colour_new_lists()
        self.before_writing()
        return merges

    def _colour_new_lists(self) -> None:
        """Give a colour of its own to each new list for which the file names none."""
        in_use = colours_in_use(self.job.user)
        for draft in self.lists.new:
            if "colour" in draft.unsaid:
                draft.set(colour=least_used_colour(in_use))
            in_use.append(draft.row.colour)

    def _shows_to_nobody_else(self, draft: RowDraft, list_id: int) -> bool:
        """Return True if the file shares its list with everyone who shares the stored one."""
        in_file = {
            share.row.member_id
            for share in self.batch[Membership].drafts.values()
            if self.batch.target(share, "task_list_id") is draft
        }
        here = Membership.objects.filter(task_list=list_id).values_list("member", flat=True)
        return in_file.issuperset(here)

    def _write(self, merges: Sequence[Merge], log: Log, record: TaskImport) -> None:
        for merge in merges:
            model: Any = merge.sheet.table.model
            updated = merge.sheet.updated
            record.note_made(model, self.batch.insert(model, merge.sheet.new))
            log.watch(model, (draft.twin.pk for draft in updated))
            merge.update(updated, log.save)
        if record.made or any(merge.sheet.updated for merge in merges):
            log.save(record)

    def _move_only_between_own_lists(self) -> None:
        """Keep the import from moving a stored row to or from another member."""
        user_id = self.job.user.pk
        for draft in self.lists.updated:
            if draft.twin.owner_id != user_id:
                for aspect in LISTS.aspects:
                    draft.leave(aspect.name)
        for draft in self.tasks.updated + self.series.updated:
            task_list = self.batch.target(draft, "task_list_id")
            if draft.twin.owner_id != user_id or (task_list and task_list.row.owner_id != user_id):
                draft.leave("task_list_id")
            draft.leave("parent_id")

    def _keep_families_together(self) -> None:
        """Leave every subtask on the list of the task that it is part of."""
        by_id = {draft.id: draft for draft in self.tasks.known}
        families = [
            (by_id.get(row.pk), by_id.get(row.parent_id))
            for row in self.tasks.stored.values()
            if row.parent_id
        ]
        while parted := [
            draft
            for family in families
            if len({self._move_of(member) for member in family}) > 1
            for draft in family
            if draft and draft.takes("task_list_id")
        ]:
            for draft in parted:
                draft.leave("task_list_id")
        depth = depths({key: one.links.get("parent_id") for key, one in self.tasks.drafts.items()})
        for draft in self.tasks.new:
            parent = self.batch.target(draft, "parent_id")
            if parent and not (
                self.list_of(parent) == self.list_of(draft) and depth[draft.key] < DEEPEST_NESTING
            ):
                self.detach(draft, parent)

    def detach(self, draft: RowDraft, parent: RowDraft) -> None:
        """Make a new subtask a task of its own."""
        draft.unlink("parent_id")
        sentence = _("“%(name)s” cannot be part of “%(parent)s” here, and is a task of its own.")
        self.job.remark(draft.where, sentence, name=draft.row.text, parent=parent.row.text)

    def list_of(self, draft: RowDraft) -> RowDraft | int | None:
        """Return the list that a task or series will be on: its id, or its draft if it is new."""
        if draft.twin and not draft.takes("task_list_id"):
            return int(draft.twin.task_list_id) if draft.twin.task_list_id else None
        task_list = self.batch.target(draft, "task_list_id")
        return (task_list.id or task_list) if task_list else None

    def _move_of(self, draft: RowDraft | None) -> tuple[RowDraft | int | None, ...]:
        return (self.list_of(draft),) if draft and draft.takes("task_list_id") else ()
