"""The Memory section of Today."""

from typing import Any

from assistant_site.core.models import User
from assistant_site.core.web import Request
from memory_app import queries
from memory_app.dated.queries import offered_dates
from memory_app.search.related import bearing_on_any
from tasks_app.models import Status
from tasks_app.queries import live_tasks

FIRST_ROWS = 2
FIRST_HITS = 5
_TASKS_LOOKED_AT = 8


def context(request: Request) -> dict[str, Any]:
    """Return the section's template context. `count` is the number of waiting proposals."""
    return {**found(request, ""), "count": queries.waiting_proposals(request.user).count()}


def found(request: Request, text: str) -> dict[str, Any]:
    """Return the context of the rows under the search box when it holds `text`."""
    if not text:
        return _for_today(request.user)
    hits = queries.search(request.user, text, limit=FIRST_HITS, typing=True, at_once=True)
    spelling = None if hits else queries.nearest_spelling(request.user, text)
    return {"q": text, "hits": hits, "spelling": spelling, "clamped": True}


def _for_today(user: User) -> dict[str, Any]:
    """Return the dates that notes offer and, where room is left, notes that bear on due tasks."""
    dates = offered_dates(user)
    hits = []
    if len(dates) < FIRST_ROWS:
        due = live_tasks(user).filter(status=Status.OPEN, due_on__lte=user.today())
        texts = due.order_by("-due_on", "pk").values_list("text", flat=True)[:_TASKS_LOOKED_AT]
        offering = {dated.memory_id for dated in dates}
        hits = [hit for hit in bearing_on_any(user, list(texts)) if hit.memory.pk not in offering]
    return {
        "q": "",
        "is_unasked": True,
        "dates": dates[:FIRST_ROWS],
        "more_dates": dates[FIRST_ROWS:],
        "hits": hits[: FIRST_ROWS - len(dates)],
        "clamped": True,
    }
