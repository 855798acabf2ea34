"""Store lists, shares, tasks and series in one transaction, as one entry in the history."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant_site.core.history import Log, recording
from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.export_format import AT_ONCE
from assistant_site.transfer.families import depths
from assistant_site.transfer.importing import known_rows
from assistant_site.transfer.importing.bulk import Draft, Loader
from assistant_site.transfer.importing.differences import Merge, carry_on, pair_answers
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.models import TaskImport
from series_app.models import Series
from tasks_app.models import Membership, Task, TaskList
from tasks_app.models.task import DEEPEST_NESTING


class AtOnce:
    """The steps that every import of tasks takes. A subclass fills in what its source needs."""

    def __init__(
        self, job: ImportJob, loader: Loader, file: str, exported_at: datetime | None = None
    ) -> None:
        self.job, self.loader, self.file, self.exported_at = job, loader, file, exported_at
        self.lists, self.tasks, self.series = loader[TaskList], loader[Task], loader[Series]

    def pair_plans(self) -> None:
        """Find the tasks and series that are here already."""
        known_rows.pair(self.job, self.loader, self.tasks)
        known_rows.pair(self.job, self.loader, self.series)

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
            if entry := log.outcome(record).entry:
                job.report.history_entry = entry.pk
        for merge in merges:
            merge.report(self.file)
            merge.keep_baseline(record if record.pk else None)

    def _decide(self) -> list[Merge]:
        job, loader = self.job, self.loader
        self.pair_plans()
        pair_answers(job, loader)
        known_rows.pair(job, loader, self.lists)
        known_rows.pair_renamed(job, loader, self.lists, self._shows_to_nobody_else)
        self.after_pairing()
        merges = [Merge(job, loader, loader[table.model], self.exported_at) for table in AT_ONCE]
        for merge in merges:
            merge.decide()
        self._move_only_between_own_lists()
        self._keep_families_together()
        carry_on(job, loader)
        known_rows.omit_the_emptied(loader, self.lists)
        self.before_writing()
        return merges

    def _shows_to_nobody_else(self, draft: Draft, list_id: int) -> bool:
        """Return True if the file shares its list with everyone who shares the stored one."""
        in_file = {
            share.row.member_id
            for share in self.loader[Membership].drafts.values()
            if self.loader.target(share, "task_list_id") is draft
        }
        here = Membership.objects.filter(task_list=list_id).values_list("member", flat=True)
        return in_file.issuperset(here)

    def _write(self, merges: Sequence[Merge], log: Log, record: TaskImport) -> None:
        for merge in merges:
            model: Any = merge.sheet.table.model
            updated = merge.sheet.updated
            record.note_made(model, self.loader.insert(model, merge.sheet.new))
            log.watch(model, (draft.twin.pk for draft in updated))
            merge.update(updated, log.save)
        if record.made or any(merge.sheet.updated for merge in merges):
            log.save(record)

    def _move_only_between_own_lists(self) -> None:
        """An import hands no stored row over to another member, and takes none from them."""
        user_id = self.job.user.pk
        for draft in self.lists.updated:
            if draft.twin.owner_id != user_id:
                draft.leave("name")
        for draft in self.tasks.updated + self.series.updated:
            task_list = self.loader.target(draft, "task_list_id")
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
            parent = self.loader.target(draft, "parent_id")
            if parent and not (
                self.list_of(parent) == self.list_of(draft) and depth[draft.key] < DEEPEST_NESTING
            ):
                self.detach(draft, parent)

    def detach(self, draft: Draft, parent: Draft) -> None:
        """Make a new subtask a task of its own."""
        draft.unlink("parent_id")
        sentence = _("“%(name)s” cannot be part of “%(parent)s” here, and is a task of its own.")
        self.job.remark(draft.where, sentence, name=draft.row.text, parent=parent.row.text)

    def list_of(self, draft: Draft) -> Draft | int | None:
        """Return the list that a task or series will be on: its id, or its draft if it is new."""
        if draft.twin and not draft.takes("task_list_id"):
            return int(draft.twin.task_list_id) if draft.twin.task_list_id else None
        task_list = self.loader.target(draft, "task_list_id")
        return (task_list.id or task_list) if task_list else None

    def _move_of(self, draft: Draft | None) -> tuple[Draft | int | None, ...]:
        return (self.list_of(draft),) if draft and draft.takes("task_list_id") else ()
