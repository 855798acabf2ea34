"""Store planned tasks and series. What an earlier import made is left as it is now."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.models import User
from assistant_site.core.models.fields import LONGEST_TAG, MOST_TAGS, clean_tags
from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.planning import Plan, PlannedSeries
from assistant_site.transfer.readers.shape import Entry, Remark
from assistant_site.transfer.report import Example, Stage
from assistant_site.transfer.storing.at_once import store_at_once
from assistant_site.transfer.storing.job import ImportJob
from assistant_site.transfer.storing.loading import Loader, Sheet
from series_app import rules
from series_app.detection import State
from series_app.models import Occurrence, OccurrenceStatus, Series
from tasks_app import sharing
from tasks_app.models import CLOSED, LONGEST_NOTES, LONGEST_TEXT, Source, Task, TaskList
from tasks_app.models.lists import name_key

_LONGEST_LIST_NAME = 100


def store(job: ImportJob, plan: Plan) -> None:
    job.report.skipped += plan.skipped
    if not (plan.tasks or plan.series):
        return
    user, now = job.user, timezone.now()
    tasks = Sheet(Task.objects.filter(owner=user).exclude(import_key=""), ["import_key"])
    series = Sheet(Series.objects.filter(owner=user).exclude(import_key=""), ["import_key"])
    arriving = _not_yet_stored(plan, tasks, series)
    for done, entry in enumerate(plan.tasks):
        job.progress(Stage.TASKS, done, len(plan.tasks))
        links = {"task_list_id": _list_key(entry), "parent_id": entry.parent}
        tasks.add(entry.identity, _task(user, entry, now), **links)
    for one in plan.series:
        series.add(one.entry.identity, _series(user, one, now), task_list_id=_list_key(one.entry))
    sheets = [_lists(user, arriving), tasks, series, _occurrences(user, arriving)]
    _lists_made, new_tasks, new_series, _dates_made = store_at_once(job, Loader(), sheets)
    old_tasks = len(plan.tasks) - len(new_tasks) + plan.repeated
    job.report.count("tasks", added=len(new_tasks), unchanged=old_tasks)
    job.report.count("series", added=len(new_series), unchanged=len(plan.series) - len(new_series))
    _describe(job, plan, {draft.key for draft in new_tasks + new_series})


def _list_key(entry: Entry) -> str:
    return name_key(one_line(entry.list_name, _LONGEST_LIST_NAME))


def _not_yet_stored(plan: Plan, tasks: Sheet, series: Sheet) -> Plan:
    """Only these bring lists and answered dates along. The others have had a life here since."""
    rows = tasks.stored.values_list("import_key", "text", "task_list__name")
    old_tasks = {key: (text, name_key(list_name or "")) for key, text, list_name in rows}
    old_series = set(series.stored.values_list("import_key", flat=True))
    arriving = [entry for entry in plan.tasks if entry.identity not in old_tasks]
    for entry in arriving:
        parent_text, parent_list = old_tasks.get(entry.parent, ("", _list_key(entry)))
        if parent_list != _list_key(entry):  # A subtask must be on its parent's list.
            entry.keep(_("Part of"), parent_text)
            entry.parent = ""
    return Plan(arriving, [one for one in plan.series if one.entry.identity not in old_series])


def _lists(user: User, plan: Plan) -> Sheet:
    """Only a person's own: an import puts nothing on someone else's list."""
    sheet = Sheet(sharing.own_lists(user), ["name"])
    spellings = {name_key(name): name for name in sheet.stored.values_list("name", flat=True)}
    named: dict[str, str] = {}
    for entry in plan.tasks + [series.entry for series in plan.series]:
        if key := _list_key(entry):
            named.setdefault(key, one_line(entry.list_name, _LONGEST_LIST_NAME))
    for key, name in named.items():
        sheet.add(key, TaskList(owner=user, name=spellings.get(key, name)))
    return sheet


def _task(user: User, entry: Entry, now: datetime) -> Task:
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
    if entry.hidden_until != planned.start:
        entry.keep(_("Start"), str(entry.hidden_until or ""))
    return Series(
        **_shared_fields(user, entry, now),
        name=one_line(entry.text, LONGEST_TEXT),
        rule=planned.rule,
        start_on=planned.start,
        due_time=entry.due_time,
        from_completion=planned.from_completion,
        cursor=planned.cursor,
        state=(State.ACTIVE if planned.cursor else State.ENDED).value,
    )


def _shared_fields(user: User, entry: Entry, now: datetime) -> dict[str, Any]:
    """What is too long for its own field goes into the notes."""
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


def _occurrences(user: User, plan: Plan) -> Sheet:
    sheet = Sheet(Occurrence.objects.filter(series__owner=user), ["series_id", "due_on"])
    for (series, day), task in sorted(dict(_answered_dates(plan)).items()):  # Oldest first.
        status = OccurrenceStatus.GENERATED if task else OccurrenceStatus.SKIPPED
        occurrence = Occurrence(due_on=day, status=status)
        sheet.add((series, day), occurrence, series_id=series, task_id=task)
    return sheet


def _answered_dates(plan: Plan) -> Iterator[tuple[tuple[str, date], str]]:
    known = {series.entry.identity for series in plan.series}
    for series in plan.series:
        yield from (((series.entry.identity, day), "") for day in series.left_out)
    for task in plan.tasks:
        if task.series in known and (day := task.occurs_on or task.due_on):
            yield (task.series, day), task.identity


def _describe(job: ImportJob, plan: Plan, new: set[object]) -> None:
    series = [one for one in plan.series if one.entry.identity in new]
    tasks = [entry for entry in plan.tasks if entry.identity in new]
    for entry in tasks + [one.entry for one in series]:
        for doubt in entry.doubts:
            sentence = f"{one_line(entry.text, 60)}: {one_line(doubt, 300)}"
            job.report.remarks.append(Remark(entry.where, sentence))
    job.report.guessed += [_example(job.user, one) for one in series if one.is_guessed]
    for entry in tasks[:5]:
        job.report.show(Example(one_line(entry.text, 120), entry.due_on, one_line(entry.list_name)))
    for one in [one for one in series if not one.is_guessed][:3]:
        job.report.show(_example(job.user, one))


def _example(user: User, series: PlannedSeries) -> Example:
    rule = rules.parse(series.rule, series.start)
    words = rules.describe(rule, user.language, from_completion=series.from_completion)
    return Example(one_line(series.entry.text, 120), series.cursor, words)
