"""What views answer with, with and without HTMX.

An action answers with a redirect, and the page is read again: whole, or for HTMX its <main>.
"""

import secrets
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import push_url, reswap, retarget
from django_htmx.middleware import HtmxDetails
from django_stubs_ext import StrOrPromise

from assistant_site.core.history import Outcome
from assistant_site.core.models import User


class Request(HttpRequest):
    """A request that has passed the middleware, for annotations."""

    user: User
    htmx: HtmxDetails
    stamp: str  # This and `is_refresh` are set for a page that is `live`.
    is_refresh: bool


def posted(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to, or None for a GET."""
    return request.POST if request.method == "POST" else None


def origin_of(request: HttpRequest) -> str:
    """Return the scheme and host by which a request reached the site."""
    return f"{request.scheme}://{request.get_host()}"


def return_url(request: Request, default: str = settings.LOGIN_REDIRECT_URL) -> str:
    """Return the page from which a request was made, but never one on another site."""
    for url in (
        request.POST.get("next"),
        request.GET.get("next"),
        request.htmx.current_url_abs_path,
    ):
        if url and _is_local_path(url):
            return url
    return resolve_url(default)


def go_back(request: Request, to: str | None = None) -> HttpResponse:
    return HttpResponseRedirect(to or return_url(request), status=HTTPStatus.SEE_OTHER)


def respond(request: Request, outcome: Outcome[object], to: str | None = None) -> HttpResponse:
    """Say what an action did, offer its Undo, and go back, or on to the path given."""
    undoable = str(outcome.entry.pk) if outcome.entry else ""
    messages.success(request, outcome.message, extra_tags=undoable)
    return go_back(request, to)


def render_page(
    request: Request,
    template: str,
    context: Mapping[str, Any] | None = None,
    *,
    fragments: Mapping[str, str] | None = None,
    status: int = HTTPStatus.OK,
) -> HttpResponse:
    """Render a page. `fragments` maps each element id that HTMX may ask for to its template."""
    if not request.htmx:
        return render(request, template, context, status=status)
    fragment = (fragments or {}).get(request.htmx.target or "")
    if fragment:
        return render(request, fragment, context, status=status)
    context = {**(context or {}), "layout": "layouts/main.html"}
    response = reswap(
        retarget(render(request, template, context, status=status), "#main"), "outerHTML"
    )
    shown = urlsplit(request.htmx.current_url or "").path
    if request.method == "GET" and shown != request.path:
        push_url(response, request.get_full_path())
    return response


def render_form(
    request: Request,
    template: str,
    form: BaseForm,
    *,
    title: StrOrPromise,
    back: str = settings.LOGIN_REDIRECT_URL,
    **context: Any,
) -> HttpResponse:
    """Render a template that is one <form>: on a page of its own, or for HTMX in its place.

    A form with errors comes back as 422, with what was typed.
    """
    context.update(form=form, title=title, here=return_url(request, back))
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
    if not request.htmx:
        return render(
            request, "core/form_page.html", {**context, "fragment": template}, status=status
        )
    response = render(request, template, context, status=status)
    return reswap(retarget(response, "closest form"), "outerHTML") if form.errors else response


def page_context(request: HttpRequest) -> dict[str, Any]:
    """A context processor: the page's own address, and the `once` that its forms carry."""
    return {"here": request.get_full_path(), "once": secrets.token_urlsafe(12)}


def _is_local_path(url: str) -> bool:
    is_path = url.startswith("/") and url.isprintable()
    return is_path and url_has_allowed_host_and_scheme(url, allowed_hosts=None)
