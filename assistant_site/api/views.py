"""Recognise a program's token, and pass its request to the JSON API or to MCP.

django-ninja and the MCP SDK are large, so each is imported by the first request that needs it.
"""

import hashlib
from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from threading import Lock

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.urls import Resolver404, resolve, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from assistant_site.api.callers import Call, Caller
from assistant_site.api.models import Scope
from assistant_site.api.problems import Code, as_response, problem_of, refusal
from assistant_site.api.reference import description, page_context
from assistant_site.api.tokens import use_token
from assistant_site.core.snapshot import snapshot
from assistant_site.core.web import Request, render_page

_View = Callable[..., HttpResponse]

# Both libraries import pydantic, whose modules import each other. Two threads must not at once.
_importing = Lock()


def token_required(view: _View) -> _View:
    """Run a view for the bearer of a token, and answer whatever goes wrong as a Problem.

    The view looks at no cookie, so it needs no CSRF check.
    """

    @wraps(view)
    def guarded(request: Call, **arguments: object) -> HttpResponse:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        token = use_token(secret.strip()) if scheme.lower() == "bearer" else None
        if token is None:
            return _unauthorised(was_sent=scheme.lower() == "bearer")
        request.caller = Caller(token.owner, Scope(token.scope), token.name)
        with request.caller.at_work(_request_key(request, token.pk)):
            try:
                response = view(request, **arguments)
            except Exception as error:  # noqa: BLE001
                response = as_response(problem_of(error))
            if isinstance(response, HttpResponseNotAllowed):
                response = _wrong_method(response["Allow"])
        response["Content-Language"] = token.owner.language
        return response

    return login_not_required(csrf_exempt(never_cache(guarded)))


@token_required
def v1(request: Call) -> HttpResponse:
    with _importing:
        from assistant_site.api.v1 import urls
    # A closing slash is passed over, since a redirect would lose a POST's body.
    route = request.path_info.removeprefix("/api/v1").removesuffix("/")
    try:
        match = resolve(route, urls.__name__)
    except Resolver404:
        words = _("There is no such route. They are listed at %(address)s.")
        return refusal(Code.MISSING, words % {"address": reverse("api:reference")})
    with snapshot() if request.method == "GET" else nullcontext():
        response: HttpResponse = match.func(request, **match.kwargs)
    return response


@token_required
def mcp(request: Call) -> HttpResponse:
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    if request.headers.get("Origin") not in (None, f"{request.scheme}://{request.get_host()}"):
        return refusal(Code.FORBIDDEN, _("A page on another site may not call this."))
    with _importing:
        from assistant_site.api.mcp.transports import answer_request
    return answer_request(request)


@require_safe
def reference(request: Request) -> HttpResponse:
    address = request.build_absolute_uri(reverse("api:v1"))
    return render_page(request, "api/reference.html", {**page_context(), "api_address": address})


@login_not_required
@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    """Serve the description to a person who is logged in, or to a program with any token."""
    view = _openapi if request.user.is_authenticated else token_required(_openapi)
    return view(request)


def _openapi(request: HttpRequest) -> HttpResponse:
    return JsonResponse(description())


def _request_key(request: HttpRequest, token_id: int) -> str:
    key = request.headers.get("Idempotency-Key")
    return hashlib.sha256(f"{token_id} {key}".encode()).hexdigest() if key else ""


def _unauthorised(*, was_sent: bool) -> HttpResponse:
    if was_sent:
        words = _("That token is unknown or revoked, or its owner is disabled.")
    else:
        words = _("Send the header “Authorization: Bearer TOKEN”. Make a token under Settings.")
    return refusal(Code.UNAUTHORISED, words, **{"WWW-Authenticate": "Bearer"})


def _wrong_method(allowed: str) -> HttpResponse:
    words = _("This route takes only %(methods)s.") % {"methods": allowed}
    return refusal(Code.WRONG_METHOD, words, Allow=allowed)
