"""The search page, which looks through tasks, series, memories and mail."""

from typing import Any

from django.http import HttpResponse
from django.views.decorators.http import require_safe

import mail_app.queries
import memory_app.queries
import series_app.queries
import tasks_app.queries
from assistant_site.core.web import Request, render_page
from series_app.queries import standings
from tasks_app.queries import as_rows

_SHOWN_OF_EACH = 6


@require_safe
def index(request: Request) -> HttpResponse:
    words = request.GET.get("q", "").strip()
    context = {"q": words, **(_found(request, words) if words else {})}
    return render_page(
        request, "dashboard/search.html", context, fragments={"found": "dashboard/_found.html"}
    )


def _found(request: Request, words: str) -> dict[str, Any]:
    user, at_once = request.user, request.htmx.target == "found"
    tasks = tasks_app.queries.search_tasks(user, words)
    found = {
        "rows": as_rows(user, tasks[:_SHOWN_OF_EACH]),
        "series": standings(series_app.queries.search_series(user, words)[:_SHOWN_OF_EACH]),
        "hits": memory_app.queries.search(
            user, words, limit=_SHOWN_OF_EACH, typing=True, at_once=at_once
        ),
        "mails": list(mail_app.queries.listed_mails(user, words=words)[:_SHOWN_OF_EACH]),
    }
    if any(found.values()):
        return found
    return {"is_unmatched": True, "spelling": memory_app.queries.nearest_spelling(user, words)}
