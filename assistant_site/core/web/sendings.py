"""A form that is sent more than once: by a double press, or again after its answer was lost."""

import hashlib
import json
import re
from dataclasses import dataclass
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import get_script_prefix

from assistant_site.core.models import HistoryEntry, User

_RECEIPT_COOKIE = "forenoon_saved"
_BOOKKEEPING = {"csrfmiddlewaretoken", "next", "once", "again"}


@dataclass(frozen=True)
class Sending:
    """One sending of a form. Each rendering of a page gives its forms a new `once`."""

    once: str
    form_key: str
    content_key: str
    is_again: bool  # The browser sent this form before, and means this sending to replace that.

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
        return cls(once, _digest([request.path, once]), _digest(content), "again" in fields)

    @property
    def key(self) -> str:
        """The `request_key` under which the history keeps what this sending did."""
        return self.form_key + self.content_key

    def was_obeyed(self, user: User) -> bool:
        """Return True if this form was saved before with the very same content."""
        return HistoryEntry.objects.filter(actor=user, request_key=self.key).exists()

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
    """The way back to the page from an action that was refused."""

    status_code = HTTPStatus.SEE_OTHER


def is_saved(response: HttpResponse) -> bool:
    """Return True if a form's view has acted, which it shows by a redirect."""
    return isinstance(response, HttpResponseRedirect) and not isinstance(response, Refusal)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
