"""The Tasks section of Today."""

from typing import Any

from django.db.models import Count, Q

from assistant_site.core.models import User
from assistant_site.core.web import Request
from tasks_app import queries
from tasks_app.models import Source, Status
from tasks_app.rows import as_rows

FIRST_ROWS = 8
FIRST_CANDIDATES = 3


def context(request: Request) -> dict[str, Any]:
    return contents(request.user)


def contents(user: User) -> dict[str, Any]:
    """The API and MCP give these same rows and counts."""
    today = user.today()
    live = queries.live_tasks(user)
    is_open = Q(status=Status.OPEN)
    is_candidate = Q(status=Status.CANDIDATE) & ~Q(source=Source.MAIL)  # Those are under Mail.
    counts = live.aggregate(
        count=Count("pk", filter=is_open),
        late=Count("pk", filter=is_open & Q(due_on__lt=today)),
        due_today=Count("pk", filter=is_open & Q(due_on=today)),
        candidate_count=Count("pk", filter=is_candidate),
    )
    in_order = queries.ranked(user, live)
    first = list(in_order.filter(is_open)[:FIRST_ROWS])
    # A pile of late tasks must not hide what is due today.
    if sum(task.due_on == today for task in first) < counts["due_today"]:
        first += [task for task in in_order.filter(is_open, due_on=today) if task not in first]
    candidates = (
        in_order.filter(is_candidate)[:FIRST_CANDIDATES] if counts["candidate_count"] else []
    )
    return {
        **counts,
        "rows": as_rows(user, first),
        "candidates": as_rows(user, candidates),
        "is_new": not first and not queries.visible_tasks(user).exists(),
    }
