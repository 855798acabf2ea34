"""Pages that keep themselves up to date.

Such a page carries a stamp of what it showed. The browser asks for the page again every few
seconds with that stamp, and gets an empty answer for as long as the stamp holds.
"""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from django.http import HttpResponse
from django.utils.crypto import salted_hmac

from assistant_site.core.models import User
from assistant_site.core.web.responses import Request

_View = Callable[..., HttpResponse]


def live(*states: Callable[[User], object]) -> Callable[[_View], _View]:
    """Return a decorator for a page that is read again when the day or one of `states` changes.

    Each of them must be cheap, and must depend only on what the person may see.
    """

    def decorate(view: _View) -> _View:
        @wraps(view)
        def stamped(request: Request, **arguments: Any) -> HttpResponse:
            # Read before the page is, so that a change in between shows at the next check.
            seen = repr([request.user.today(), *(state(request.user) for state in states)])
            request.stamp = salted_hmac("live", seen, algorithm="sha256").hexdigest()[:16]
            shown = request.headers.get("Forenoon-Stamp")
            if shown == request.stamp:
                return HttpResponse(status=HTTPStatus.NO_CONTENT)
            is_same_page = urlsplit(request.htmx.current_url or "").path == request.path
            request.is_refresh = shown is not None and is_same_page
            return view(request, **arguments)

        return stamped

    return decorate
