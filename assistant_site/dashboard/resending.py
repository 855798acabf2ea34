"""Replace or withdraw a sending whose response was lost.

The browser cannot know whether the first request was obeyed. So it sends what is on the screen by
then, with the same `once` field and an `again` field.
"""

from collections.abc import Callable
from contextlib import suppress

from django.db import transaction
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from assistant_site.core.errors import Refused
from assistant_site.core.history import Outcome, undo
from assistant_site.core.idempotency import Sending, form_key, is_saved
from assistant_site.core.models import HistoryEntry, User
from assistant_site.core.transactions import exclusive
from assistant_site.core.web import Request, go_back, respond
from assistant_site.dashboard.actions import undo_entry
from assistant_site.dashboard.queries import visible_history


class ResendingMiddleware:
    """Undo what a form did before and obey it anew, in one transaction."""

    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        sending = Sending.of(request) if request.user.is_authenticated else None
        if sending is None or not sending.is_again:
            return self.get_response(request)
        earlier = _earlier_entry(request.user, sending.form_key)
        if earlier is None:
            return self.get_response(request)
        if earlier.request_key == sending.key:
            return respond(request, Outcome(None, str(earlier), earlier))
        with exclusive():
            _take_back(request.user, earlier)
            response = self.get_response(request)
            if not is_saved(response):
                transaction.set_rollback(True)
        return response


@require_POST
def withdraw(request: Request) -> HttpResponse:
    """Undo what was sent to `path` with the `once` in `sent`, if it arrived at all."""
    key = form_key(request.POST.get("path", ""), request.POST.get("sent", ""))
    earlier = _earlier_entry(request.user, key)
    if earlier is None:
        return go_back(request)
    return respond(request, undo_entry(user=request.user, entry_id=earlier.pk))


def _earlier_entry(user: User, key: str) -> HistoryEntry | None:
    """Return what an earlier sending of the form did, unless that has been undone."""
    entries = visible_history(user).filter(actor=user, undone_at=None)
    return entries.filter(request_key__startswith=key).first()


def _take_back(user: User, entry: HistoryEntry) -> None:
    """Undo an earlier sending. If a later change builds on it, it stays."""
    with suppress(Refused):
        undo(user=user, entries=visible_history(user), entry_id=entry.pk)
        # Its content may be sent once more, and must not count as a repeat then.
        HistoryEntry.objects.filter(pk=entry.pk).update(request_key="")
        user.refresh_from_db()  # The form may have been their settings.
