"""What was done and by whom, each with its Undo."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST, require_safe

from assistant_site.core.queries import attach
from assistant_site.core.web import Request, paged, render_page, respond
from assistant_site.today.actions import undo_entry
from assistant_site.today.queries import visible_history


@require_safe
def index(request: Request) -> HttpResponse:
    page = paged(request, visible_history(request.user))
    attach(page.items, "actor", "undone_by")
    return render_page(request, "today/history.html", {"page": page})


@require_POST
def undo(request: Request, entry_id: int) -> HttpResponse:
    return respond(request, undo_entry(user=request.user, entry_id=entry_id))
