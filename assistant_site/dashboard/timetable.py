"""The things on Today that have a time of day."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import time

from django.utils import timezone

from assistant_site.core.models import User
from series_app.models import Series
from tasks_app.models import Status
from tasks_app.queries import live_tasks

MOST_TASKS = 24


@dataclass(frozen=True)
class Slot:
    at: time
    title: str
    url: str
    is_past: bool
    is_unconfirmed: bool = False


def timetable(user: User, due_series: Iterable[Series]) -> list[Slot]:
    """Return today's timed tasks, unconfirmed ones too, and the given series, in clock order."""
    now = timezone.localtime(timezone=user.zone)
    tasks = live_tasks(user).filter(due_on=now.date(), due_time__isnull=False)
    timed = [
        (task.due_time, task.text, task.get_absolute_url(), task.status == Status.CANDIDATE)
        for task in tasks.only("due_time", "text", "status").order_by("due_time", "pk")[:MOST_TASKS]
    ]
    timed += [(one.due_time, one.name, one.get_absolute_url(), False) for one in due_series]
    slots = [
        Slot(at, title, url, at < now.time(), is_unconfirmed)
        for at, title, url, is_unconfirmed in timed
        if at is not None
    ]
    return sorted(slots, key=lambda slot: slot.at)
