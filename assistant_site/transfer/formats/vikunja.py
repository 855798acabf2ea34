"""Read data.json of a Vikunja export. Year 1 means no date, and any list may be null."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from django.utils.translation import gettext as _

from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.formats.dates import read_as_written, read_day, read_instant, set_due
from assistant_site.transfer.formats.document import Document, Record
from assistant_site.transfer.formats.entries import (
    DateHabits,
    Found,
    Remark,
    TaskEntry,
    WrittenRepeat,
    refuse_too_many,
)
from assistant_site.transfer.formats.repeats import every
from assistant_site.transfer.formats.values import without_markup

_WEIGHTS = {1: 1, 2: 1, 3: 2, 4: 3, 5: 3}
_NESTED = ("child_projects", "projects", "lists")  # Before 0.21, namespaces held the projects.
_MONTHLY, _FROM_COMPLETION = 1, 2


def recognises(document: Document) -> bool:
    return any(
        "title" in project and ("hex_color" in project or "tasks" in project or "lists" in project)
        for project in document.first_records
    )


def read(document: Document, habits: DateHabits) -> Iterator[Found]:
    tasks = {}  # By id, since a favourite is listed twice.
    projects = list(_projects(document))
    archived = _archived(projects)
    for _outer, project in projects:
        if _name(project) in archived and project.records("tasks"):
            yield Remark(
                project.text("title"), _("It is archived, so its open tasks come in as dropped.")
            )
        about = without_markup(project.text("description"))
        if about:
            sentence = _("A list has no description, so this was left out: %(text)s")
            yield Remark(project.text("title"), sentence % {"text": one_line(about, 300)})
        for number, task in enumerate(project.records("tasks"), 1):
            where = _("%(list)s, task %(number)d") % {
                "list": project.text("title"),
                "number": number,
            }
            if project.number("id") >= 0 or _identity(task) not in tasks:
                tasks[_identity(task)] = where, project, task
    refuse_too_many(len(tasks))
    parents = {
        _identity(child): identity
        for identity, (_where, _project, task) in tasks.items()
        for child in task.record("related_tasks").records("subtask")
    }
    for identity, (where, project, task) in tasks.items():
        entry = _entry(where, task, habits)
        entry.list_name = project.text("title")
        named = task.record("related_tasks").records("parenttask")
        entry.parent = _identity(named[0]) if named else parents.get(identity, "")
        _keep_the_rest(entry, task, habits)
        if _name(project) in archived and entry.status == "open":
            entry.status = "dropped"
            entry.notes.append(_("Its project was archived."))
        yield entry


def _projects(document: Document) -> Iterator[tuple[Record | None, Record]]:
    """Yield each project, after the one that it is written inside."""
    waiting: list[tuple[Record | None, Record]] = [
        (None, row[1]) for row in reversed(document.rows) if isinstance(row, tuple)
    ]
    while waiting:
        outer, project = waiting.pop()
        yield outer, project
        for key in _NESTED:
            waiting.extend((project, inner) for inner in reversed(project.records(key)))


def _archived(projects: list[tuple[Record | None, Record]]) -> set[str]:
    """Return the names of the archived projects, and of all those under them."""
    by_id = {project.number("id"): project for _outer, project in projects if project.number("id")}
    below = defaultdict(list)
    for outer, project in projects:
        parent = outer or by_id.get(project.number("parent_project_id"))
        below[_name(parent) if parent else ""].append(_name(project))
    waiting = [_name(project) for _outer, project in projects if project.flag("is_archived")]
    archived = set()
    while waiting:
        archived.add(waiting[-1])
        waiting += below.pop(waiting.pop(), [])
    return archived


def _name(project: Record) -> str:
    """Return a project's id and title, since a namespace may have the same id."""
    return f"{project.text('id')} {project.text('title')}"


def _identity(task: Record) -> str:
    return f"{task.text('id')} {task.text('title')}"


def _entry(where: str, task: Record, habits: DateHabits) -> TaskEntry:
    comments = [comment.text("comment") for comment in task.records("comments")]
    entry = TaskEntry(
        where=where,
        identity=_identity(task),
        text=task.text("title"),
        notes=[without_markup(text) for text in [task.text("description"), *comments]],
        status="done" if task.flag("done") else "open",
        weight=_WEIGHTS.get(task.number("priority"), 0),
        tags=[label.text("title") for label in task.records("labels")],
        created_at=read_instant(task.text("created"), habits),
        closed_at=read_instant(task.text("done_at"), habits),
    )
    set_due(entry, task.text("due_date"), habits)
    entry.starts_on = read_day(task.text("start_date"), habits)
    start = entry.due_on or entry.starts_on
    entry.repeat = _ruled_repeat(task, start, habits) or _counted_repeat(task, start)
    return entry


def _ruled_repeat(task: Record, start: date | None, habits: DateHabits) -> WrittenRepeat | None:
    """Return the RRULE that newer releases write. One given in parts counts as unread."""
    rule = task.text("repeats_rrule")
    written = rule or task.record("repeat").summary()
    if not written:
        return None
    due = read_as_written(task.text("due_date"), habits)
    return WrittenRepeat(
        written,
        rule,
        start=start,
        counted_from=(start, due.date()) if start and due else (),
        from_completion=task.flag("repeats_from_current_date"),
    )


def _counted_repeat(task: Record, start: date | None) -> WrittenRepeat | None:
    mode, seconds = task.number("repeat_mode"), task.number("repeat_after")
    if mode == _MONTHLY:
        return every("monthly", start)
    if seconds <= 0:
        return None
    period = f"{seconds // 3600} hours" if seconds % 3600 == 0 else f"{seconds} s"
    from_completion = mode == _FROM_COMPLETION or task.flag("repeat_from_current_date")
    return replace(every(period, start), from_completion=from_completion)


def _keep_the_rest(entry: TaskEntry, task: Record, habits: DateHabits) -> None:
    entry.keep(_("Start"), str(entry.starts_on or ""))
    entry.keep(_("End"), str(read_day(task.text("end_date"), habits) or ""))
    if isinstance(share := task.fields.get("percent_done"), float) and 0 < share < 1:
        entry.keep(_("Progress"), f"{share:.0%}")
    reminders = [reminder.text("reminder") for reminder in task.records("reminders")]
    for reminder in reminders + task.texts("reminder_dates"):
        entry.keep(_("Reminder"), str(read_day(reminder, habits) or ""))
    for person in task.records("assignees"):
        entry.keep(_("Assigned to"), person.text("name", "username"))
    for attachment in task.records("attachments"):
        entry.keep(_("Attachment"), attachment.record("file").text("name"))
    related = task.record("related_tasks")
    for relation in sorted(related.fields.keys() - {"subtask", "parenttask"}):
        entry.keep(relation, ", ".join(other.text("title") for other in related.records(relation)))
