"""The Memory pages: search, a single memory, proposals and options.

Searching records nothing. Opening or copying a hit counts as a recall, so those views take a POST.
"""

import dataclasses
import hashlib
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.db.models import Prefetch, prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core import llm
from assistant_site.core.errors import Missing
from assistant_site.core.queries import find
from assistant_site.core.text import markup
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web import (
    Request,
    go_back,
    paged,
    posted,
    render_form,
    render_page,
    respond,
    return_url,
)
from assistant_site.core.web.markdown import as_typed, render_markdown, render_tokens
from assistant_site.core.web.paging import PAGE_SIZE
from memory_app import actions, links, panel, queries
from memory_app.dated.queries import dates_of, quotes_of
from memory_app.forms import AcceptForm, AddForm, MemoryForm, OptionsForm, SearchForm, WordingForm
from memory_app.models import Category, Kind, Memory
from memory_app.queries import Filters, Hit
from memory_app.search import meaning

_PROPOSALS_PER_PAGE = 10
_MOST_PAGES = 200


@require_safe
def index(request: Request) -> HttpResponse:
    user = request.user
    text, filters = SearchForm(request.GET).asked()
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
    context = {"page": page, "hits": map(Hit, page), "words": text}
    return render_page(request, "memory/put_away.html", context)


@require_POST
def block(request: Request) -> HttpResponse:
    text, filters = SearchForm(request.GET).asked()
    written = actions.recall_block(
        user=request.user,
        text=text or None,
        filters=filters,
        typing=True,
        record=_is_first_time(request),
    )
    fragments = {"memory-block": "memory/_block.html"}
    return render_page(request, "memory/block.html", {"written": written}, fragments=fragments)


@require_http_methods(["GET", "POST"])
def add(request: Request) -> HttpResponse:
    """Add a memory. If it is close to an older note, go to the page that offers to replace it."""
    form = AddForm(posted(request), user=request.user)
    if not form.is_valid():
        form.fields["text"].widget.attrs["autofocus"] = True
        return render_form(
            request,
            "memory/_add.html",
            form,
            title=_("New memory"),
            back="memory:index",
            projects=queries.projects(request.user),
        )
    outcome = actions.add_memory(user=request.user, **form.cleaned_data)
    offer = offer_to_replace(request, outcome.subject)
    return respond(request, outcome, offer or return_url(request, "memory:index"))


@require_http_methods(["GET", "POST"])
def write(request: Request) -> HttpResponse:
    """Write a new note in the editor. A link to a missing note gives its title."""
    title = one_line(request.GET.get("title", ""), 300)
    form = MemoryForm(posted(request), user=request.user)
    if form.is_valid():
        form.cleaned_data["text"] = f"{title}\n\n{form.cleaned_data['text']}"
        outcome = actions.add_memory(user=request.user, **form.cleaned_data)
        return respond(request, outcome, outcome.subject.get_absolute_url())
    return _editor(request, form, title=title or _("New note"), back=reverse("memory:index"))


@require_safe
def detail(request: Request, memory_id: int) -> HttpResponse:
    hit = _hit(request, memory_id)
    came_from = request.GET.get("from", "")
    quotes = quotes_of(request.user, hit.memory)
    dates = dates_of(request.user, hit.memory) if quotes else []
    predecessors = queries.visible_among(request.user, queries.predecessors(hit.memory))
    context = {
        **_shown(request, hit.memory, quotes),
        "dates": [(dated, answer) for dated, answer in dates if not (answer and answer.task_id)],
        "backlinks": [
            Hit(note) for note in links.backlinks(request.user, hit.memory, predecessors)
        ],
        "hit": hit,
        "memory": hit.memory,
        "successors": queries.visible_among(request.user, hit.memory.successors())[::-1],
        "predecessors": predecessors,
        "overlap": queries.older_overlap(request.user, hit.memory),
        "back": reverse("today:index" if came_from == reverse("today:index") else "memory:index"),
    }
    return render_page(request, "memory/detail.html", context)


@require_safe
def why(request: Request, memory_id: int) -> HttpResponse:
    return render(request, "memory/_why.html", {"hit": _hit(request, memory_id)})


@require_POST
def open_hit(request: Request, memory_id: int) -> HttpResponse:
    memory = _record_recall(request, memory_id)
    return go_back(request, f"{memory.get_absolute_url()}?{request.GET.urlencode()}")


@require_POST
def copied(request: Request, memory_id: int) -> HttpResponse:
    _record_recall(request, memory_id)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@require_http_methods(["GET", "POST"])
def edit(request: Request, memory_id: int) -> HttpResponse:
    user, memory = request.user, _find(request, memory_id)
    form = MemoryForm(posted(request), instance=memory, user=user)
    page = memory.get_absolute_url()
    if form.is_valid():
        outcome = actions.edit_memory(user=user, memory_id=memory_id, **form.cleaned_data)
        return respond(request, outcome, page)
    return _editor(request, form, title=_("Edit"), back=page)


@require_http_methods(["GET", "POST"])
def supersede(request: Request, memory_id: int) -> HttpResponse:
    old = _find(request, memory_id)
    form = WordingForm(posted(request), initial={"text": old.text, "category": old.category})
    if form.is_valid():
        outcome = actions.revise_note(user=request.user, old_id=memory_id, **form.cleaned_data)
        return respond(request, outcome, outcome.subject.get_absolute_url())
    return render_form(
        request,
        "memory/_supersede.html",
        form,
        title=_("Supersede"),
        back=old.get_absolute_url(),
        memory=old,
    )


@require_POST
def replace(request: Request, memory_id: int, old_id: int) -> HttpResponse:
    outcome = actions.supersede_note(user=request.user, old_id=old_id, new_id=memory_id)
    return respond(request, outcome)


@require_POST
def promote(request: Request, memory_id: int) -> HttpResponse:
    return respond(request, actions.promote_episode(user=request.user, memory_id=memory_id))


@require_POST
def archive(request: Request, memory_id: int) -> HttpResponse:
    return respond(request, actions.archive_memory(user=request.user, memory_id=memory_id))


@require_POST
def restore(request: Request, memory_id: int) -> HttpResponse:
    return respond(request, actions.restore_memory(user=request.user, memory_id=memory_id))


@require_POST
def delete(request: Request, memory_id: int) -> HttpResponse:
    outcome = actions.delete_memory(user=request.user, memory_id=memory_id)
    return respond(request, outcome, reverse("memory:index"))


@require_safe
def proposals(request: Request) -> HttpResponse:
    user = request.user
    page = paged(request, queries.waiting_proposals(user), _PROPOSALS_PER_PAGE)
    context = {
        "page": page,
        "offers": queries.offers(user, page),
        "options": queries.options_of(user),
        "model": queries.language_model_for(user),
    }
    return render_page(request, "memory/proposals.html", context)


@require_POST
def consolidate(request: Request) -> HttpResponse:
    outcome = actions.request_consolidation(user=request.user)
    return respond(request, outcome, reverse("memory:proposals"))


@require_safe
def consolidating(request: Request) -> HttpResponse:
    """Answer a page that polls while the worker asks the model, and reload it when that ends."""
    if queries.options_of(request.user).consolidation_requested:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return go_back(request, reverse("memory:proposals"))


@require_POST
def accept(request: Request, proposal_id: int) -> HttpResponse:
    old = request.POST.get("supersedes_id", "")
    if old and not (old.isdecimal() and len(old) < 19):
        raise Missing
    outcome = actions.accept_proposal(
        user=request.user, proposal_id=proposal_id, supersedes_id=int(old) if old else None
    )
    return respond(request, outcome)


@require_http_methods(["GET", "POST"])
def edit_proposal(request: Request, proposal_id: int) -> HttpResponse:
    user = request.user
    (offer,) = queries.offers(user, [find(queries.visible_proposals(user), proposal_id)])
    proposal = offer.proposal
    form = AcceptForm(
        posted(request), initial={"text": proposal.text, "category": proposal.category}
    )
    if form.is_valid():
        outcome = actions.accept_proposal(user=user, proposal_id=proposal_id, **form.cleaned_data)
        return respond(request, outcome)
    return render_form(
        request,
        "memory/_proposal_form.html",
        form,
        title=_("Edit the proposal"),
        back="memory:proposals",
        offer=offer,
    )


@require_POST
def reject(request: Request, proposal_id: int) -> HttpResponse:
    return respond(request, actions.reject_proposal(user=request.user, proposal_id=proposal_id))


@require_http_methods(["GET", "POST"])
def options(request: Request) -> HttpResponse:
    user, form = request.user, OptionsForm(posted(request))
    if form.is_valid():
        outcome = actions.set_options(user=user, **form.cleaned_data)
        return respond(request, outcome, reverse("memory:options"))
    options = queries.options_of(user)
    context = {
        "options": options,
        "destination": settings.LANGUAGE_MODEL and llm.destination(settings.LANGUAGE_MODEL),
        "can_embed": meaning.is_installed(),
        "embedding_model": settings.EMBEDDING_MODEL,
        "unembedded": meaning.unembedded_memories(user).count() if options.by_meaning else 0,
    }
    return render_page(request, "memory/options.html", context)


def offer_to_replace(request: Request, memory: Memory) -> str | None:
    """Return the page that offers to replace an older note with this new one, if there is one."""
    if not queries.older_overlap(request.user, memory):
        return None
    came_from = return_url(request, "memory:index")
    return f"{memory.get_absolute_url()}?{urlencode({'from': came_from})}"


def _results(request: Request, text: str, filters: Filters) -> dict[str, Any]:
    user = request.user
    number = min(paged(request, []).number, _MOST_PAGES)
    hits = queries.search(
        user,
        text or None,
        limit=number * PAGE_SIZE + 1,
        filters=filters,
        typing=True,
        at_once=request.htmx.target == "memory-results",
    )
    is_narrowed = filters != Filters()
    is_front = not (text or is_narrowed or number > 1)
    page = paged(request, hits)
    prefetch_related_objects([hit.memory for hit in page], Prefetch("files", to_attr="held_files"))
    return {
        "q": text,
        "filters": filters,
        "is_narrowed": is_narrowed,
        "page": page,
        "spelling": queries.nearest_spelling(user, text) if text and not hits else None,
        "proposed": queries.waiting_proposals(user).count() if is_front else 0,
    }


def _shown(request: Request, memory: Memory, quotes: set[str]) -> dict[str, str]:
    """Return the title and the body as HTML. A memory of one line keeps every character."""
    around = dataclasses.replace(links.surroundings(request.user, memory), quotes=quotes)
    outline = memory.outline
    title = markup.parse(outline.title_line, as_typed=memory.is_one_line)
    render_body = as_typed if memory.is_one_line else render_markdown
    return {
        "title": render_tokens(title, around) or outline.title,
        "body": render_body(outline.body, around) if outline.body else "",
    }


def _editor(request: Request, form: MemoryForm, *, title: str, back: str) -> HttpResponse:
    context = {
        "form": form,
        "title": title,
        "here": return_url(request, back),
        "projects": queries.projects(request.user),
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
    return render_page(request, "memory/editor.html", context, status=status)


def _find(request: Request, memory_id: int) -> Memory:
    return find(queries.visible_memories(request.user), memory_id)


def _hit(request: Request, memory_id: int) -> Hit:
    """Return the memory, scored by the query in the address if there is one."""
    memory = _find(request, memory_id)
    text, _filters = SearchForm(request.GET).asked()
    if text and memory.is_active:
        return queries.hit_for(request.user, memory, text, typing=True)
    return Hit(memory)


def _record_recall(request: Request, memory_id: int) -> Memory:
    hit = _hit(request, memory_id)
    if _is_first_time(request):
        actions.record_recall(user=request.user, hits=[hit])
    return hit.memory


def _is_first_time(request: Request) -> bool:
    """Return False for a double click or a reload.

    Other requests are kept from being obeyed twice by their History entry, which a recall lacks.
    """
    once = request.POST.get("once")
    if not once:
        return True
    key = hashlib.sha256(f"{once} {request.get_full_path()}".encode()).hexdigest()
    repeated = request.session.get("last_recall") == key
    request.session["last_recall"] = key
    return not repeated
