"""One memory: its page, its forms and its buttons."""

from http import HTTPStatus
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.queries import find
from assistant_site.core.web import (
    Request,
    go_back,
    posted,
    render_form,
    render_page,
    respond,
    return_url,
)
from memory_app import actions, queries
from memory_app.forms import AddForm, MemoryForm, SearchForm, WordingForm
from memory_app.models import Memory
from memory_app.queries import Hit
from memory_app.views.repeats import is_first_time


@require_http_methods(["GET", "POST"])
def add(request: Request) -> HttpResponse:
    """Keep it first. If it is close to an older note, go on to the page that offers to replace."""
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


def offer_to_replace(request: Request, memory: Memory) -> str | None:
    """Return the page that offers to replace an older note with this new one, if there is one."""
    if not queries.older_overlap(request.user, memory):
        return None
    came_from = return_url(request, "memory:index")
    return f"{memory.get_absolute_url()}?{urlencode({'from': came_from})}"


@require_safe
def detail(request: Request, memory_id: int) -> HttpResponse:
    hit = _hit(request, memory_id)
    came_from = request.GET.get("from", "")
    context = {
        "hit": hit,
        "memory": hit.memory,
        "successors": list(hit.memory.successors())[::-1],
        "predecessors": queries.predecessors(hit.memory),
        "overlap": queries.older_overlap(request.user, hit.memory),
        "back": reverse("today:index" if came_from == reverse("today:index") else "memory:index"),
    }
    return render_page(request, "memory/detail.html", context)


@require_safe
def why(request: Request, memory_id: int) -> HttpResponse:
    return render(request, "memory/_why.html", {"hit": _hit(request, memory_id)})


@require_POST
def open_hit(request: Request, memory_id: int) -> HttpResponse:
    memory = _record(request, memory_id)
    return go_back(request, f"{memory.get_absolute_url()}?{request.GET.urlencode()}")


@require_POST
def copied(request: Request, memory_id: int) -> HttpResponse:
    _record(request, memory_id)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@require_http_methods(["GET", "POST"])
def edit(request: Request, memory_id: int) -> HttpResponse:
    user, memory = request.user, _find(request, memory_id)
    form, page = MemoryForm(posted(request), instance=memory, user=user), memory.get_absolute_url()
    if form.is_valid():
        outcome = actions.edit_memory(user=user, memory_id=memory_id, **form.cleaned_data)
        return respond(request, outcome, page)
    context = {"memory": memory, "projects": queries.projects(user)}
    return render_form(request, "memory/_form.html", form, title=_("Edit"), back=page, **context)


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


def _find(request: Request, memory_id: int) -> Memory:
    return find(queries.visible_memories(request.user), memory_id)


def _hit(request: Request, memory_id: int) -> Hit:
    """The memory as the query in the address scores it, if there is one."""
    memory, (text, _filters) = _find(request, memory_id), SearchForm(request.GET).asked()
    if text and memory.is_active:
        return queries.hit_for(request.user, memory, text, typing=True)
    return Hit(memory)


def _record(request: Request, memory_id: int) -> Memory:
    hit = _hit(request, memory_id)
    if is_first_time(request):
        actions.record_recall(user=request.user, hits=[hit])
    return hit.memory
