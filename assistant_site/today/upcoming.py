"""The weeks ahead: dated tasks, and the dates on which series will ask."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import NamedTuple

from assistant_site.core.models import User
from series_app.detection import SeriesFacts
from series_app.queries import asking_by_day
from tasks_app.queries import due_between

WEEKS = 5
_SHOWN_PER_DAY = 4


class DatedTask(NamedTuple):
    id: int
    text: str
    due_time: time | None


@dataclass(frozen=True)
class Day:
    date: date
    tasks: list[DatedTask]
    series: list[SeriesFacts]
    more: int


def weeks_from(user: User, monday: date) -> list[Day]:
    days = [monday + timedelta(offset) for offset in range(7 * WEEKS)]
    tasks: dict[date | None, list[DatedTask]] = defaultdict(list)
    dated = due_between(user, days[0], days[-1]).values_list("due_on", "pk", "text", "due_time")
    for due_on, task_id, text, due_time in dated:
        tasks[due_on].append(DatedTask(task_id, text, due_time))
    series = asking_by_day(user, days[0], days[-1])
    return [_day(day, tasks[day], series.get(day, [])) for day in days]


def _day(day: date, tasks: list[DatedTask], series: list[SeriesFacts]) -> Day:
    shown = tasks[:_SHOWN_PER_DAY]
    asking = series[: _SHOWN_PER_DAY - len(shown)]
    return Day(day, shown, asking, more=len(tasks) + len(series) - len(shown) - len(asking))
