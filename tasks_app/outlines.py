"""Tasks as a page lays them out: subtasks under their task, and what a list has had done."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.db.models import Count, QuerySet, Window
from django.db.models.functions import RowNumber

from assistant_site.core.models import User
from tasks_app import sharing
from tasks_app.models import Status, Task, TaskList
from tasks_app.queries import TaskRow, as_rows, visible_tasks

_MOST_UNDER_A_TASK = 20
_MOST_UNDER_A_PAGE = 500
_MOST_DONE = 50
_DAYS_RECALLED = 7


@dataclass(frozen=True)
class Deeds:
    """What was finished on a list in the last week, and how many whole tasks by each member."""

    today: list[TaskRow]
    earlier: list[TaskRow]
    counts: list[tuple[User, int]]


def outermost(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """Leave out the tasks that will be shown under another of these."""
    return tasks.exclude(parent__in=tasks.order_by().values("pk"))


def with_subtasks(user: User, rows: list[TaskRow], tasks: QuerySet[Task]) -> list[TaskRow]:
    """Return the rows, with the first few subtasks from `tasks` under each, at every depth."""
    level, room = rows, _MOST_UNDER_A_PAGE
    while room and any(row.subtask_statuses for row in level):
        above: dict[int | None, TaskRow] = {row.task.pk: row for row in level}
        below = tasks.filter(parent__in=above).order_by("pk")
        below = below.alias(place=Window(RowNumber(), partition_by="parent", order_by="pk"))
        level = as_rows(user, below.filter(place__lte=_MOST_UNDER_A_TASK)[:room])
        for row in level:
            above[row.task.parent_id].subtasks.append(row)
        room -= len(level)
    return rows


def late_for_others(user: User, tasks: QuerySet[Task]) -> QuerySet[Task]:
    late = tasks.filter(status=Status.OPEN, due_on__lt=user.today())
    return late.filter(~sharing.not_left_to_others(user)).order_by("due_on", "pk")


def deeds(user: User, task_list: TaskList) -> Deeds:
    midnight = datetime.combine(user.today(), time(), user.zone)
    since = midnight - timedelta(_DAYS_RECALLED - 1)
    done = visible_tasks(user).filter(task_list=task_list, status=Status.DONE, closed_at__gte=since)
    rows = as_rows(user, outermost(done).order_by("-closed_at", "-pk")[:_MOST_DONE])
    counts = Counter(dict(done.filter(parent=None).values_list("closed_by").annotate(Count("pk"))))
    today = [row for row in rows if row.task.closed_at and row.task.closed_at >= midnight]
    people = [(one, counts[one.pk]) for one in sharing.people_on(task_list) if counts[one.pk]]
    return Deeds(today, rows[len(today) :], people)
