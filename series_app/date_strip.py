"""The strip of dates on a series' page: what became of each past one, and those to come."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from assistant_site.core.models import User
from series_app.models import Occurrence, OccurrenceStatus
from series_app.standing import Standing
from tasks_app.models import Status, Task
from tasks_app.queries import visible_tasks


@dataclass(frozen=True)
class Mark:
    """The sign and the words carry the meaning; the style only reinforces it."""

    style: str
    sign: str
    words: StrOrPromise


@dataclass(frozen=True)
class Cell:
    day: date
    mark: Mark
    task: Task | None = None
    occurrence: Occurrence | None = None


_DONE = Mark("is-done", "✓", pgettext_lazy("date of a series", "Done"))
_GENERATED = Mark("is-open", "○", pgettext_lazy("date of a series", "Generated"))
_DROPPED = Mark("", "×", pgettext_lazy("date of a series", "Dropped"))
_SKIPPED = Mark("", "–", OccurrenceStatus.SKIPPED.label)
_COMING = Mark("is-coming", "·", pgettext_lazy("date of a series", "Not answered yet"))
_BY_STATUS: dict[str, Mark] = {Status.DONE: _DONE, Status.DROPPED: _DROPPED}


def answered_cells(user: User, occurrences: list[Occurrence]) -> list[Cell]:
    """Return a cell for each occurrence. A task that this person cannot see shows as generated."""
    visible = visible_tasks(user).select_related("closed_by")
    tasks = visible.in_bulk([one.task_id for one in occurrences if one.task_id])
    return [_cell(one, tasks.get(one.task_id)) for one in occurrences]


def unwritten_cells(standing: Standing) -> list[Cell]:
    """Return a cell for each date that an absence or a pause skips, and no action has recorded."""
    days = {entry.due_on for entry in standing.taken.entries}
    if not days:
        return []
    written = standing.series.occurrences.filter(due_on__gte=min(days))
    return [Cell(day, _SKIPPED) for day in days - set(written.values_list("due_on", flat=True))]


def coming_cells(days: Iterable[date]) -> list[Cell]:
    return [Cell(day, _COMING) for day in days]


def _cell(occurrence: Occurrence, task: Task | None) -> Cell:
    if occurrence.status == OccurrenceStatus.SKIPPED:
        mark = _SKIPPED
    else:
        mark = _BY_STATUS.get(task.status, _GENERATED) if task else _GENERATED
    return Cell(occurrence.due_on, mark, task, occurrence)
