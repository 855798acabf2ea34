"""The Tasks section of Today."""

from datetime import date, datetime, time
from typing import Any

from django.db.models import Count, Q, QuerySet

from assistant_site.core.models import User
from assistant_site.core.web import Request
from tasks_app import queries
from tasks_app.models import Source, Status, Task
from tasks_app.queries import as_rows

FIRST_ROWS = 8
FIRST_CANDIDATES = 3
FEWEST_ON_A_PHONE = 3
MOST_ON_A_PHONE = 5  # And beyond them whatever is due today.
MOST_DUE_TODAY = 200


def context(request: Request) -> dict[str, Any]:
    """Split the rows into Now, which ends with the last that is late or due today, and Next."""
    user = request.user
    values, today = contents(user), user.today()
    rows = values["rows"]
    is_pressing = [row.task.due_on is not None and row.task.due_on <= today for row in rows]
    split = max((place for place, pressing in enumerate(is_pressing, 1) if pressing), default=0)
    first = min(max(split, FEWEST_ON_A_PHONE), MOST_ON_A_PHONE)
    placed = [(row, place < first or row.task.due_on == today) for place, row in enumerate(rows)]
    return {
        **values,
        "now": placed[:split],
        "next": placed[split : FIRST_ROWS - bool(values["timed"])],  # The times take a row's room.
        "next_is_on_phone": split < first,
        "more_on_phone": values["count"] - sum(is_on_phone for _row, is_on_phone in placed),
        "done_today": 0 if split else _count_done_today(user),
    }


def contents(user: User) -> dict[str, Any]:
    """Return the rows and counts of the section. The API and MCP give the same ones."""
    today = user.today()
    live = queries.live_tasks(user)
    counts = _counts(live, today)
    in_order = queries.ranked(user, live)
    is_open = Q(status=Status.OPEN)
    first = list(in_order.filter(is_open)[:FIRST_ROWS])
    # A pile of late tasks must not hide what is due today.
    if sum(task.due_on == today for task in first) < counts["due_today"]:
        due_today = in_order.filter(is_open, due_on=today)[:MOST_DUE_TODAY]
        first += [task for task in due_today if task not in first]
    candidates: list[Task] = []
    due_candidates: list[Task] = []
    if counts["candidate_count"]:
        # The Mail section shows those that a mail suggests.
        candidates = list(in_order.filter(~is_open, ~Q(source=Source.MAIL))[:FIRST_CANDIDATES])
    if counts["candidates_today"]:
        due_candidates = list(live.filter(~is_open, due_on=today)[:MOST_DUE_TODAY])
    rows = as_rows(user, first + candidates)
    return {
        **counts,
        "rows": rows[: len(first)],
        "candidates": rows[len(first) :],
        "timed": [
            task
            for task in first + due_candidates
            if task.due_on == today and task.due_time is not None
        ],
        "is_new": not first and not queries.visible_tasks(user).exists(),
    }


def _count_done_today(user: User) -> int:
    midnight = datetime.combine(user.today(), time(), user.zone)
    done = queries.visible_tasks(user).filter(status=Status.DONE, closed_at__gte=midnight)
    return done.filter(closed_by=user).count()


def _counts(tasks: QuerySet[Task], today: date) -> dict[str, int]:
    counts = dict.fromkeys(("count", "late", "due_today", "candidate_count", "candidates_today"), 0)
    groups = tasks.values_list("status", "source", "due_on").annotate(Count("pk"))
    for status, source, due_on, count in groups:
        if status == Status.OPEN:
            counts["count"] += count
            if due_on and due_on <= today:
                counts["late" if due_on < today else "due_today"] += count
        else:
            counts["candidate_count"] += count if source != Source.MAIL else 0
            counts["candidates_today"] += count if due_on == today else 0
    return counts
