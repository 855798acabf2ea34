"""Obey a request once, however often it is sent: by a double press, or after a lost answer.

A request has a key, made from a form's `once` field or a program's Idempotency-Key header. Its
action stores the key in its history entry, and a later action with the same key is refused.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import get_script_prefix
from django.utils import timezone

from assistant_site.core.errors import Stale
from assistant_site.core.models import HistoryEntry, User

_RECEIPT_COOKIE = "forenoon_saved"
_BOOKKEEPING = {"csrfmiddlewaretoken", "next", "once", "again", "waited"}

# A list, so that taking the key also shows in a copy of the context, as in another thread.
_unused_keys: ContextVar[list[str]] = ContextVar("unused_keys")


@contextmanager
def only_once(request_key: str) -> Iterator[None]:
    """Give the first action of a block this key. With an empty key, it is always obeyed."""
    token = _unused_keys.set([request_key] if request_key else [])
    try:
        yield
    finally:
        _unused_keys.reset(token)


def refuse_repeat(user: User) -> None:
    """Raise Stale if the request in hand has been obeyed before."""
    if any(was_obeyed(user, key) for key in _unused_keys.get([])):
        raise Stale


def take_request_key() -> str:
    """Return the key for a new history entry. A second action of the same request gets none."""
    keys = _unused_keys.get([])
    return keys.pop() if keys else ""


def was_obeyed(user: User, request_key: str) -> bool:
    return HistoryEntry.objects.filter(actor=user, request_key=request_key).exists()


def form_key(path: str, once: str) -> str:
    """Return what the request keys of every sending of one form begin with."""
    return _digest([path, once])


@dataclass(frozen=True)
class Sending:
    """One sending of a form. Each rendering of a page gives its forms a new `once`."""

    once: str
    form_key: str
    content_key: str
    is_again: bool  # The browser sent this form before, and means this sending to replace that.
    made_at: datetime | None  # If it has waited in the browser's outbox.

    @classmethod
    def of(cls, request: HttpRequest) -> "Sending | None":
        """Return the sending that a request is, or None if it comes from no form of ours."""
        if request.content_type != "application/x-www-form-urlencoded":
            return None
        try:
            fields = dict(request.POST.lists())
        except (BadRequest, SuspiciousOperation):
            # `curl -d` sends JSON under this type too. What needs the body will refuse a bad one.
            return None
        if "once" not in fields:
            return None
        once = fields["once"][-1]
        content = sorted(field for field in fields.items() if field[0] not in _BOOKKEEPING)
        made_at = None
        # In seconds, since a phone's clock may be set wrong.
        if re.fullmatch(r"[0-9]{1,8}", waited := request.POST.get("waited", "")):
            made_at = timezone.now() - timedelta(seconds=int(waited))
        return cls(once, form_key(request.path, once), _digest(content), "again" in fields, made_at)

    @property
    def key(self) -> str:
        """The `request_key` under which the history keeps what this sending did."""
        return self.form_key + self.content_key

    def add_receipt(self, response: HttpResponse) -> None:
        """Tell the script on the next page that the form was saved, so that it drops the draft."""
        if re.fullmatch(r"[\w-]{1,64}", self.once, re.ASCII):
            response.set_cookie(
                _RECEIPT_COOKIE,
                self.once,
                path=get_script_prefix(),
                secure=settings.SESSION_COOKIE_SECURE,
                samesite="Lax",
            )


class Refusal(HttpResponseRedirect):
    """The redirect back to the page from an action that was refused."""

    status_code = HTTPStatus.SEE_OTHER


def is_saved(response: HttpResponse) -> bool:
    """Return True if a form's view has acted, which it shows by a redirect."""
    return isinstance(response, HttpResponseRedirect) and not isinstance(response, Refusal)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
