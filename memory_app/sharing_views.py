"""The page on which a note is put on a list or taken off it."""

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from assistant_site.core.queries import find
from assistant_site.core.web import Request, render_page, respond
from memory_app import actions
from memory_app.selection import own_memories
from tasks_app import sharing


@require_safe
def choose_list(request: Request, memory_id: int) -> HttpResponse:
    """Show each list with the other people who would see the note on it."""
    user = request.user
    memory = find(own_memories(user), memory_id)
    lists = [
        (task_list, [member for member in sharing.people_on(task_list) if member != user])
        for task_list in sharing.visible_lists(user).prefetch_related("memberships__member")
    ]
    lists.sort(key=lambda pair: not pair[1])
    return render_page(request, "memory/share.html", {"memory": memory, "lists": lists})


@require_POST
def share(request: Request, memory_id: int, list_id: int) -> HttpResponse:
    outcome = actions.share_note(user=request.user, memory_id=memory_id, list_id=list_id)
    return respond(request, outcome, outcome.subject.get_absolute_url())


@require_POST
def unshare(request: Request, memory_id: int) -> HttpResponse:
    outcome = actions.unshare_note(user=request.user, memory_id=memory_id)
    note = outcome.subject
    is_own = note.owner_id == request.user.pk
    return respond(request, outcome, note.get_absolute_url() if is_own else reverse("memory:index"))
