"""Plan and store the tasks and series that were read from other tools' files, or from a table."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.models import User
from assistant_site.core.models.fields import LONGEST_TAG, MOST_TAGS, clean_tags
from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.export_format import (
    POSITION,
    SAME_SECOND,
    TASK_TABLES,
    Sign,
    if_from_a_clock,
)
from assistant_site.transfer.formats.entries import Skipped, TaskEntry
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.keys import STEM_LENGTH, with_keys
from assistant_site.transfer.importing.merging import matching
from assistant_site.transfer.importing.merging.drafts import Batch, RowDraft, Sheet, depths
from assistant_site.transfer.importing.merging.transaction import TaskTransaction
from assistant_site.transfer.importing.preview import series_example, show_examples
from assistant_site.transfer.importing.series import PlannedSeries, plan_series
from assistant_site.transfer.report import Stage
from series_app.detection import State
from series_app.models import Occurrence, OccurrenceStatus, Series
from tasks_app.models import CLOSED, LONGEST_NOTES, LONGEST_TEXT, Source, Task, TaskList
from tasks_app.models.lists import name_key
from tasks_app.models.task import DEEPEST_NESTING

_LONGEST_LIST_NAME = 100
_UNSAID = frozenset({"assignee_id", "start_on", *POSITION})

_SAME_KEY = (Sign(("import_key",)),)
_SAME_STEM = (
    Sign(("import_key", "notes"), lambda key, notes: (key[:STEM_LENGTH], notes)),
    Sign(("import_key",), lambda key: key[:STEM_LENGTH]),
)
_SAME_ORIGIN = (
    Sign(("created_at", "text")),
    SAME_SECOND,
    Sign(("created_at",), if_from_a_clock, is_weak=True),
    Sign(("created_at", "due_on", "notes", "weight"), is_weak=True),
)


@dataclass
class ImportPlan:
    """Each entry's `identity` is now its import key, and so are its `parent` and `series`."""

    tasks: list[TaskEntry] = field(default_factory=list)
    series: list[PlannedSeries] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    repeated: int = 0  # Rows that another file of the same import has too.


def plan_tasks(files: list[list[TaskEntry]], today: date) -> ImportPlan:
    """Sort the entries of each file into tasks and series, with their keys and parents."""
    result = ImportPlan()
    entries: dict[str, TaskEntry] = {}
    for file in files:
        result.skipped += [Skipped(e.where, _("It has no title.")) for e in file if not e.text]
        for entry in with_keys([entry for entry in file if entry.text], entries):
            result.repeated += entries.setdefault(entry.identity, entry) is not entry
    answered = defaultdict(set)
    for entry in entries.values():
        if entry.series and (day := entry.occurs_on or entry.due_on):
            answered[entry.series].add(day)
    for key, entry in entries.items():
        if entry.repeat and (series := plan_series(entry, entry.repeat, answered[key], today)):
            result.series.append(series)
        else:
            entry.repeat = None
            result.tasks.append(entry)
    _settle_parents(entries)
    return result


def store_tasks(job: ImportJob, plan: ImportPlan) -> None:
    job.report.skipped += plan.skipped
    if not (plan.tasks or plan.series):
        return
    batch = _drafts(job, plan)
    _PlanTransaction(job, batch, plan).store()
    job.report.unchanged["tasks"] += plan.repeated
    _describe(job, plan, batch)


def _settle_parents(entries: dict[str, TaskEntry]) -> None:
    """Keep each subtask under a task, on the same list, not too deep and never in a ring."""
    named = {entry.uid: entry for entry in entries.values() if entry.uid} | entries
    parents = {key: named.get(entry.parent) for key, entry in entries.items()}
    depth = depths({key: parent.identity if parent else None for key, parent in parents.items()})
    for key, level in depth.items():  # Parents come before their subtasks.
        entry, parent = entries[key], parents[key]
        entry.parent = ""
        if parent and 0 < level < DEEPEST_NESTING and not (parent.repeat or entry.repeat):
            if entry.list_name != parent.list_name:
                entry.keep(_("List"), entry.list_name)
            entry.parent, entry.list_name = parent.identity, parent.list_name
        elif parent:
            entry.keep(_("Part of"), parent.text)


class _PlanTransaction(TaskTransaction):
    """Stores other tools' tasks, which are matched by their import keys."""

    def __init__(self, job: ImportJob, batch: Batch, plan: ImportPlan) -> None:
        super().__init__(job, batch, job.name)
        self.own_keys = {entry.identity for entry in plan.tasks if entry.is_own}

    def pair_plans(self) -> None:
        for sheet in (self.tasks, self.series):
            self._pair_by_key(sheet)
        own = self.own_keys
        matching.pair_the_rest(self.tasks, _SAME_ORIGIN, arriving=lambda row: row.import_key in own)
        sentence = _("“%(name)s” is here as a series, and stays one. The file has it as a task.")
        self._omit_those_among(self.series, self.tasks, sentence)
        sentence = _("“%(name)s” is here as a task, and stays one. The file has it as a series.")
        self._omit_those_among(self.tasks, self.series, sentence)
        answers = self.batch[Occurrence]
        answers.omit(
            answer
            for answer in answers.new
            if not all(self.batch.target(answer, column) for column in answer.links)
        )

    def _pair_by_key(self, sheet: Sheet) -> None:
        """Pair among the importer's rows. Another member's file may well have had the same line."""

        def is_theirs(row: Any) -> bool:
            return self.job.user.pk in (row.owner_id, row.added_by_id)

        matching.read_stored(self.job, self.batch, sheet)
        pair = partial(matching.pair_the_rest, sheet)
        pair(_SAME_KEY, stored=is_theirs)
        pair(_SAME_STEM, arriving=_is_scoped, stored=lambda r: is_theirs(r) and _is_unscoped(r))
        pair(_SAME_STEM, arriving=_is_unscoped, stored=lambda r: is_theirs(r) and _is_scoped(r))

    def _omit_those_among(self, other: Sheet, sheet: Sheet, sentence: str) -> None:
        """Leave out the sheet's new rows that an earlier import stored in the other table."""
        user = self.job.user
        rows = other.table.visible_to(user).filter(Q(owner=user) | Q(added_by=user))
        rows = rows.exclude(import_key="")
        keys = {key[:STEM_LENGTH]: key for key in rows.values_list("import_key", flat=True)}
        for draft in sheet.new:
            key = draft.row.import_key
            stored = keys.get(key[:STEM_LENGTH])
            if stored and (stored == key or "-" not in stored or "-" not in key):
                sheet.omit([draft])
                self.job.remark(draft.where, sentence, name=draft.row)
                self.job.report.unchanged[sheet.table.name] += 1

    def after_pairing(self) -> None:
        """Take lists of the same name to agree, since these files give nothing but the name."""
        names = {pk: name_key(row.name) for pk, row in self.lists.stored.items()}
        for draft in self.tasks.known + self.series.known:
            if names.get(draft.twin.task_list_id, "") == draft.links.get("task_list_id"):
                draft.unsaid |= {"task_list_id"}
        for draft in self.lists.known:
            if name_key(draft.twin.name) == draft.key:
                draft.unsaid |= {"name"}

    def detach(self, draft: RowDraft, parent: RowDraft) -> None:
        super().detach(draft, parent)
        lines = [draft.row.notes, f"{_('Part of')}: {parent.final('text')}"]
        draft.set(notes="\n\n".join(filter(None, lines))[:LONGEST_NOTES])

    def before_writing(self) -> None:
        used = {d.links.get("task_list_id") for d in self.tasks.new + self.series.new}
        self.lists.omit(draft for draft in self.lists.new if draft.key not in used)


def _is_scoped(row: Any) -> bool:
    return "-" in row.import_key


def _is_unscoped(row: Any) -> bool:
    return "-" not in row.import_key


def _drafts(job: ImportJob, plan: ImportPlan) -> Batch:
    user, batch = job.user, Batch([Sheet(table) for table in TASK_TABLES])
    # Each task gets an instant of its own, by which an export of it can be known again.
    first = timezone.now() - timedelta(microseconds=len(plan.tasks))
    for done, entry in enumerate(plan.tasks):
        job.progress(Stage.TASKS, done, len(plan.tasks))
        task = _task(user, entry, first + timedelta(microseconds=done + 1))
        _add(user, batch, entry, task, parent_id=entry.parent)
    for one in plan.series:
        draft = _add(user, batch, one.entry, _series(user, one, timezone.now()))
        draft.next_on = None if one.is_guessed else one.cursor
    for (series, day), task_key in sorted(dict(_answered_dates(plan)).items()):  # Oldest first.
        status = OccurrenceStatus.GENERATED if task_key else OccurrenceStatus.SKIPPED
        answer, where = Occurrence(due_on=day, status=status), batch[Series].drafts[series].where
        batch[Occurrence].add((series, day), answer, where, series_id=series, task_id=task_key)
    return batch


def _add(user: User, batch: Batch, entry: TaskEntry, row: Task | Series, **links: str) -> RowDraft:
    """Add a draft, and one for its list. That is always the person's own, never someone else's."""
    name = one_line(entry.list_name, _LONGEST_LIST_NAME)
    list_key, lists = name_key(name), batch[TaskList]
    if list_key and list_key not in lists.drafts:
        added = lists.add(list_key, TaskList(owner=user, name=name), entry.where)
        added.unsaid = frozenset({"colour", "is_checklist"})
    draft = batch[type(row)].add(entry.identity, row, entry.where, task_list_id=list_key, **links)
    draft.unsaid = _UNSAID
    return draft


def _task(user: User, entry: TaskEntry, now: datetime) -> Task:
    return Task(
        **_shared_fields(user, entry, now),
        text=one_line(entry.text, LONGEST_TEXT),
        status=entry.status,
        due_on=entry.due_on,
        due_time=entry.due_time if entry.due_on else None,
        hidden_until=entry.hidden_until,
        closed_at=min(entry.closed_at or now, now) if entry.status in CLOSED else None,
        source=Source.IMPORT,
    )


def _series(user: User, planned: PlannedSeries, now: datetime) -> Series:
    entry = planned.entry
    return Series(
        **_shared_fields(user, entry, now),
        name=one_line(entry.text, LONGEST_TEXT),
        rule=planned.rule,
        start_on=planned.start,
        due_time=entry.due_time,
        from_completion=planned.from_completion,
        lead_days=planned.lead_days,
        cursor=planned.cursor,
        state=(State.ACTIVE if planned.cursor else State.ENDED).value,
    )


def _shared_fields(user: User, entry: TaskEntry, now: datetime) -> dict[str, Any]:
    """Return the fields that tasks and series share. What is too long goes into the notes."""
    if len(entry.text) > LONGEST_TEXT:
        entry.notes.insert(0, entry.text)
    tags = clean_tags(entry.tags)
    fitting = [tag for tag in tags if len(tag) <= LONGEST_TAG][:MOST_TAGS]
    if fitting != tags:
        entry.keep(_("Tags"), " ".join(tags))
    notes = "\n\n".join(filter(None, entry.notes))
    if len(notes) > LONGEST_NOTES:
        entry.doubts.append(_("Its notes were cut to 100,000 characters."))
    return {
        "owner_id": user.pk,
        "notes": notes[:LONGEST_NOTES],
        "tags": fitting,
        "weight": entry.weight,
        "import_key": entry.identity,
        "created_at": min(entry.created_at or entry.closed_at or now, now),
    }


def _answered_dates(plan: ImportPlan) -> Iterator[tuple[tuple[str, date], str]]:
    known = {series.entry.identity for series in plan.series}
    for series in plan.series:
        yield from (((series.entry.identity, day), "") for day in series.left_out)
    for task in plan.tasks:
        if task.series in known and (day := task.occurs_on or task.due_on):
            yield (task.series, day), task.identity


def _describe(job: ImportJob, plan: ImportPlan, batch: Batch) -> None:
    new = {draft.key: draft for draft in batch[Task].new + batch[Series].new}
    series = [one for one in plan.series if one.entry.identity in new]
    tasks = [entry for entry in plan.tasks if entry.identity in new]
    for entry in tasks + [one.entry for one in series]:
        for doubt in entry.doubts:
            job.remark(
                entry.where, "%(name)s: %(doubt)s", name=one_line(entry.text, 60), doubt=doubt
            )
    guessed = (new[one.entry.identity] for one in series if one.is_guessed)
    job.report.guessed += [series_example(draft) for draft in guessed]
    show_examples(job, batch)
