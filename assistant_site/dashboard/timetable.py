"""The things on Today that have a time of day."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import time

from series_app.models import Series
from tasks_app.models import Status, Task


@dataclass(frozen=True)
class Slot:
    at: time
    title: str
    url: str
    is_past: bool
    is_unconfirmed: bool = False


def timetable(tasks: Iterable[Task], due_series: Iterable[Series], *, now: time) -> list[Slot]:
    """Return the tasks and series that have a time, in clock order."""
    timed = [
        (task.due_time, task.text, task.get_absolute_url(), task.status == Status.CANDIDATE)
        for task in tasks
    ]
    timed += [(one.due_time, one.name, one.get_absolute_url(), False) for one in due_series]
    slots = [
        Slot(at, title, url, at < now, is_unconfirmed)
        for at, title, url, is_unconfirmed in timed
        if at is not None
    ]
    return sorted(slots, key=lambda slot: slot.at)
