"""Proposed notes, and the answers to them."""

from http import HTTPStatus

from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.errors import Missing
from assistant_site.core.queries import find
from assistant_site.core.web import (
    Request,
    go_back,
    paged,
    posted,
    render_form,
    render_page,
    respond,
)
from memory_app import actions, queries
from memory_app.forms import AcceptForm

_PAGE_SIZE = 10


@require_safe
def index(request: Request) -> HttpResponse:
    user = request.user
    page = paged(request, queries.waiting_proposals(user), _PAGE_SIZE)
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
    """Polled while the worker asks the model; shows the proposals once it has answered."""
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
def edit(request: Request, proposal_id: int) -> HttpResponse:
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
