"""What every request needs, so that views can stay short."""

from collections.abc import Callable
from contextlib import nullcontext
from copy import copy
from http import HTTPStatus
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.utils.cache import patch_cache_control, patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect

from assistant_site.core.errors import Missing, Refused, explain
from assistant_site.core.idempotency import Refusal, Sending, is_saved, only_once, was_obeyed
from assistant_site.core.lateness import as_of
from assistant_site.core.snapshot import snapshot
from assistant_site.core.web import Request, return_url
from assistant_site.core.web.responses import origin_of

_TYPED_FIELDS = ("name", "text", "notes")


class PersonMiddleware:
    """Serve a person in their language and time zone, and keep them logged in while they visit."""

    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        if not request.user.is_authenticated:
            return self._send_whole_page_to_login(request, self.get_response(request))
        request.user = copy(request.user)  # The member, not the proxy that slows every access.
        # Saving the session moves its expiry. Once a day is enough, and keeps pages from writing.
        today = request.user.today().isoformat()
        if request.session.get("renewed_on") != today:
            request.session["renewed_on"] = today
            request.session["origin"] = origin_of(request)  # For the links in their reminders.
        language = request.user.language  # The view may log them out.
        with request.user.localised(), snapshot() if request.method == "GET" else nullcontext():
            response = self.get_response(request)
        response.setdefault("Content-Language", language)
        if not response.has_header("Cache-Control"):
            patch_cache_control(response, private=True, no_store=True)
        return response

    def _send_whole_page_to_login(self, request: Request, response: HttpResponse) -> HttpResponse:
        """Make the login lead back to the open page, and not to the address of its button."""
        target = urlsplit(response.get("Location", "")).path
        if target != resolve_url(settings.LOGIN_URL) or not (
            request.htmx or "next" in request.POST
        ):
            return response
        login = redirect_to_login(return_url(request))
        if request.htmx:
            return HttpResponseClientRedirect(login.url)
        # Without JavaScript there is no draft, so this request holds the only copy.
        typed = [request.POST[name] for name in _TYPED_FIELDS if request.POST.get(name)]
        if not typed:
            return login
        context = {"typed": typed, "login_url": login.url}
        return render(request, "core/login_ended.html", context, status=HTTPStatus.FORBIDDEN)


class ActionMiddleware:
    """Obey a form once however often it is sent, and say so when an action is refused."""

    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        sending = Sending.of(request) if request.user.is_authenticated else None
        with only_once(sending.key if sending else ""), as_of(sending.made_at if sending else None):
            response = self.get_response(request)
        if sending and (
            is_saved(response)
            or (isinstance(response, Refusal) and was_obeyed(request.user, sending.key))
        ):
            sending.add_receipt(response)
        if request.htmx.boosted:
            # HTMX would put the address of every form and link that it follows into the history.
            response.setdefault("HX-Push-Url", "false")
        patch_vary_headers(response, ["HX-Request", "HX-Target"])
        return response

    def process_exception(self, request: Request, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refused | ValidationError):
            return None
        if request.method == "GET" and len(messages.get_messages(request)):
            # An action has led back to the page of the very thing that it removed.
            return redirect(settings.LOGIN_REDIRECT_URL)
        if isinstance(error, Missing) and not request.htmx:
            raise Http404 from error
        if request.method == "GET" and not request.htmx:
            return HttpResponse(explain(error), "text/plain", HTTPStatus.BAD_REQUEST)
        said = str(error) if isinstance(error, Refused) else " ".join(error.messages)
        messages.warning(request, said)  # Without the names of fields, which are for programs.
        return Refusal(return_url(request))
