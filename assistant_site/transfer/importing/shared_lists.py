"""Bring back what an export says of other members: their lists, shares and assignees.

A name in a file is only a claim. Nothing goes on a list that is not shared with the importer, and
whatever another member would come to see is said in a remark, which the preview shows.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from functools import cached_property

from django.utils.translation import gettext as _

from assistant_site.core.models import User
from assistant_site.core.queries import household
from assistant_site.transfer.export_format import LISTS, SHARE, SHARES
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.merging import matching
from assistant_site.transfer.importing.merging.drafts import Batch, RowDraft
from assistant_site.transfer.importing.merging.past import EarlierExports, checksum
from assistant_site.transfer.importing.merging.transaction import TaskTransaction
from memory_app.models import Memory
from series_app.models import Absence, Arrangement, Taker
from tasks_app import sharing
from tasks_app.models import Membership, TaskFile
from tasks_app.models.lists import name_key


class Members:
    """The people of this household by the names in one export, whose author is the importer."""

    def __init__(self, user: User, author: str) -> None:
        self.is_author = author.casefold() == user.username.casefold()
        self._ids = {one.username.casefold(): one.pk for one in household()}
        if author:
            self._ids[author.casefold()] = user.pk

    def id_of(self, name: str) -> int | None:
        return self._ids.get(name.casefold())


def announce_shared_notes(job: ImportJob, batch: Batch) -> None:
    """Say how many notes go on each list that is shared here already."""
    shared = set(sharing.visible_memberships(job.user).values_list("task_list", flat=True))
    arrivals = Counter(
        batch.target(draft, "task_list_id")
        for draft in batch[Memory].drafts.values()
        if not draft.twin or draft.takes("task_list_id")
    )
    for task_list, count in arrivals.items():
        if task_list and task_list.twin and task_list.id in shared:
            sentence = _("Notes that go on the shared list “%(name)s”: %(count)s.")
            job.announce(task_list.where, sentence, name=task_list.twin.name, count=count)


class ExportTransaction(TaskTransaction):
    """Stores an export's lists, tasks and series, minding who may see them here."""

    def __init__(
        self,
        job: ImportJob,
        batch: Batch,
        file: str,
        exported_at: datetime | None,
        members: Members,
    ) -> None:
        super().__init__(job, batch, file, exported_at)
        self.members, self.shares = members, batch[Membership]

    def after_pairing(self) -> None:
        others = [draft for draft in self.lists.new if draft.row.owner_id != self.job.user.pk]
        if self.members.is_author:
            self._await_their_owners([draft for draft in others if draft.row.owner_id])
        self._copy([draft for draft in others if draft.key in self.lists.drafts])
        for task in self.tasks.known:
            if task.twin.owner_id != self.job.user.pk:  # Its parent need not be in the export.
                task.unsaid |= {"parent_id"}
        self._pair_turns_and_absences()
        matching.pair(self.job, self.batch, self.batch[TaskFile])

    def before_writing(self) -> None:
        self._settle_shares()
        audiences: defaultdict[RowDraft | int | None, set[int]] = defaultdict(set)
        for share in sharing.visible_memberships(self.job.user):
            audiences[share.task_list_id].add(share.member_id)
        for draft in self.shares.new:
            task_list = self.batch.target(draft, "task_list_id")
            if task_list:
                audiences[task_list.id or task_list].add(draft.row.member_id)
        arrivals: Counter[RowDraft] = Counter()
        for draft in self._plans():
            task_list = self.batch.target(draft, "task_list_id")
            audience = audiences[self.list_of(draft)]
            if not draft.twin:
                self._settle_owner(draft, task_list, audience)
            self._settle_assignee(draft, audience)
            is_arriving = not draft.twin or draft.takes("task_list_id")
            if is_arriving and task_list and task_list.twin and audience:
                arrivals[task_list] += 1
        for task_list, count in arrivals.items():
            sentence = _("Tasks and series that go on the shared list “%(name)s”: %(count)s.")
            self.job.announce(task_list.where, sentence, name=task_list.twin.name, count=count)

    def _pair_turns_and_absences(self) -> None:
        takers = self.batch[Taker]
        for draft in takers.new:
            if not draft.row.member_id:
                sentence = _("%(who)s is no member here, and takes no turns.")
                self.job.remark(draft.where, sentence, who=draft.people["member_id"])
                takers.omit([draft])
        for model in (Taker, Absence):
            matching.pair(self.job, self.batch, self.batch[model])
        self._omit_overlapping_absences()
        matching.pair(self.job, self.batch, self.batch[Arrangement])

    def _omit_overlapping_absences(self) -> None:
        absences = self.batch[Absence]
        last_day = date.min  # Of those that this file adds.
        for draft in sorted(absences.new, key=lambda each: each.row.first_on):
            row = draft.row
            if row.first_on <= last_day or row.overlapping().exists():
                sentence = _("%(days)s is left out: you are already away on some of those days.")
                self.job.remark(draft.where, sentence, days=row)
                absences.omit([draft])
            else:
                last_day = row.last_on

    def _plans(self) -> Iterator[RowDraft]:
        yield from self.tasks.drafts.values()
        yield from self.series.drafts.values()

    def _await_their_owners(self, lists: list[RowDraft]) -> None:
        """Leave out what the author put on lists of members who have yet to bring or share them."""
        awaited = {draft.key: draft for draft in lists}
        for sheet in (self.tasks, self.series):
            left_out = [draft for draft in sheet.new if draft.links.get("task_list_id") in awaited]
            sheet.omit(left_out)
            for draft in left_out:
                task_list = awaited[draft.links["task_list_id"]]
                self.job.remark(
                    draft.where,
                    _(
                        "“%(name)s” is left out, since %(owner)s does not share the list "
                        "“%(list)s” with you. Once they do, import this file again."
                    ),
                    name=draft.row,
                    list=task_list.row,
                    owner=task_list.people["owner_id"],
                )
        self.lists.omit(lists)
        for draft in [*self._plans(), *self.batch[Memory].drafts.values()]:
            if draft.links.get("task_list_id") in awaited:
                draft.unlink("task_list_id")  # So that importing again puts a note on its list.
                draft.unsaid |= {"task_list_id"}

    def _copy(self, lists: list[RowDraft]) -> None:
        """Make lists of the importer's own for what was on lists that are not to be had here."""
        names = {name_key(draft.row.name) for draft in self.lists.drafts.values()}
        for draft in lists:
            owner = draft.people["owner_id"]
            name = f"{draft.row.name[:50]} ({owner[:30]})"
            if name_key(name) in names:
                name += f" {len(names)}"
            names.add(name_key(name))
            sentence = _("What you put on %(owner)s’s list “%(list)s” goes on your own “%(name)s”.")
            self.job.remark(draft.where, sentence, owner=owner, list=draft.row, name=name)
            draft.set(name=name, owner_id=self.job.user.pk)
        matching.pair_the_rest(self.lists, LISTS.signs)

    def _settle_shares(self) -> None:
        """Keep those of the file's shares that may be made, and remark on every difference."""
        user_id = self.job.user.pk
        matching.pair(self.job, self.batch, self.shares)
        seen = set()
        for draft in list(self.shares.drafts.values()):
            task_list, who = self.batch.target(draft, "task_list_id"), draft.row.member_id
            is_possible = task_list and task_list.row.owner_id == user_id and who != user_id
            is_repeated = who and (task_list, who) in seen
            seen.add((task_list, who))
            if not task_list or not is_possible or is_repeated:
                self.shares.omit([draft])
            elif not draft.twin:
                self._settle_share(draft, task_list)
        lists = {draft.id: draft for draft in self.lists.known if draft.people["owner_id"]}
        for share in SHARES.rows_of(self.job.user).select_related("member", "task_list"):
            task_list = lists.get(share.task_list_id)
            if task_list and (task_list, share.member_id) not in seen:
                sentence = _("“%(name)s” stays shared with %(who)s, though it is not in the file.")
                name, who = share.task_list, share.member.username
                self.job.remark(task_list.where, sentence, name=name, who=who)

    def _settle_share(self, draft: RowDraft, task_list: RowDraft) -> None:
        if not draft.row.member_id:
            sentence = _("“%(name)s” is not shared with %(who)s, who is no member here.")
            self.shares.omit([draft])
        elif task_list.twin and not self._may_share(draft, task_list):
            sentence = _(
                "“%(name)s” is shared with %(who)s in the file, but not here. It stays so."
            )
            self.shares.omit([draft])
        else:
            sentence = _("The import shares “%(name)s”, and all that is on it, with %(who)s.")
        name, who = task_list.final("name"), draft.people["member_id"]
        self.job.announce(draft.where, sentence, name=name, who=who)

    def _may_share(self, draft: RowDraft, task_list: RowDraft) -> bool:
        """Return True for a list that an export brought, and that never had this share here."""
        lists = self._earlier_lists
        if task_list.id not in lists.rows or lists.outdate(self.exported_at):
            return False
        return checksum(SHARE.of(draft.row)) not in self._past_shares

    @cached_property
    def _earlier_lists(self) -> EarlierExports:
        return EarlierExports(self.job.user, LISTS)

    @cached_property
    def _past_shares(self) -> set[int]:
        """The checksums of the shares that an export brought, or that were ended here."""
        brought = EarlierExports(self.job.user, SHARES).rows.values()
        ended = self.job.local_changes.deleted(Membership)
        return {said[SHARE.name] for said in brought} | {
            checksum(values[column] for column in SHARE.columns) for values in ended.values()
        }

    def _settle_owner(
        self, draft: RowDraft, task_list: RowDraft | None, audience: set[int]
    ) -> None:
        """Give a row to the owner of its list. Only one who sees the list can have added it."""
        if task_list and task_list.row.owner_id != self.job.user.pk:
            draft.set(owner_id=task_list.row.owner_id, added_by_id=self.job.user.pk)
        elif draft.row.added_by_id and draft.row.added_by_id not in audience:
            draft.set(added_by_id=None)

    def _settle_assignee(self, draft: RowDraft, audience: set[int]) -> None:
        who = draft.people.get("assignee_id")
        able = audience | {(draft.twin or draft.row).owner_id}
        if not who or draft.row.assignee_id in able:
            return
        if not draft.row.assignee_id:
            sentence = _("“%(name)s” is not assigned to %(who)s, who is no member here.")
        elif draft.twin:
            draft.leave("assignee_id")
            return
        else:
            sentence = _("“%(name)s” is not assigned to %(who)s, who does not share its list.")
            draft.set(assignee_id=None)
        self.job.remark(draft.where, sentence, name=draft.row, who=who)
