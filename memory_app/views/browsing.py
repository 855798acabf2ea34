"""The Memory page: search as you type. Looking records nothing."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from assistant_site.core.web import Request, paged, render_page
from assistant_site.core.web.paging import PAGE_SIZE
from memory_app import actions, panel, queries
from memory_app.forms import AddForm, SearchForm
from memory_app.models import Category, Kind
from memory_app.queries import Filters
from memory_app.views.repeats import is_first_time

_PROPOSALS_SHOWN = 2
_MOST_PAGES = 200


@require_safe
def index(request: Request) -> HttpResponse:
    user, (text, filters) = request.user, SearchForm(request.GET).asked()
    if request.htmx.target == "memory-found":
        return render(request, "memory/_found.html", panel.found(request, text))
    context = _results(request, text, filters)
    if request.htmx.target != "memory-results":
        context |= {
            "add_form": AddForm(user=user, initial={"project": filters.project}),
            "projects": queries.projects(user),
            "categories": Category.choices,
            "kinds": Kind.choices,
        }
    fragments = {"memory-results": "memory/_results.html"}
    return render_page(request, "memory/index.html", context, fragments=fragments)


@require_safe
def put_away(request: Request) -> HttpResponse:
    text, _filters = SearchForm(request.GET).asked()
    page = paged(request, queries.put_away_memories(request.user, text))
    context = {"page": page, "hits": map(queries.Hit, page), "words": text}
    return render_page(request, "memory/put_away.html", context)


@require_POST
def block(request: Request) -> HttpResponse:
    text, filters = SearchForm(request.GET).asked()
    written = actions.recall_block(
        user=request.user,
        text=text or None,
        filters=filters,
        typing=True,
        record=is_first_time(request),
    )
    fragments = {"memory-block": "memory/_block.html"}
    return render_page(request, "memory/block.html", {"written": written}, fragments=fragments)


def _results(request: Request, text: str, filters: Filters) -> dict[str, Any]:
    user = request.user
    number = min(paged(request, []).number, _MOST_PAGES)
    hits = queries.search(
        user, text or None, limit=number * PAGE_SIZE + 1, filters=filters, typing=True
    )
    is_narrowed = filters != Filters()
    is_front = not (text or is_narrowed or number > 1)
    proposals = queries.waiting_proposals(user)[:_PROPOSALS_SHOWN]
    return {
        "q": text,
        "filters": filters,
        "is_narrowed": is_narrowed,
        "page": paged(request, hits),
        "spelling": queries.nearest_spelling(user, text) if text and not hits else None,
        "offers": queries.offers(user, proposals) if is_front else [],
    }
