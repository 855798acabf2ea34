"""The Memory section of Today."""

from typing import Any

from assistant_site.core.web import Request
from memory_app import queries

FIRST_ROWS = 2
FIRST_HITS = 5


def context(request: Request) -> dict[str, Any]:
    """Return the section's template context. `count` is the number of waiting proposals."""
    return {**found(request, ""), "count": queries.waiting_proposals(request.user).count()}


def found(request: Request, text: str) -> dict[str, Any]:
    """Return the context of the rows under the search box when it holds `text`."""
    limit = FIRST_HITS if text else FIRST_ROWS
    hits = queries.search(request.user, text or None, limit=limit, typing=True, at_once=True)
    spelling = queries.nearest_spelling(request.user, text) if text and not hits else None
    return {"q": text, "hits": hits, "spelling": spelling, "clamped": True}
