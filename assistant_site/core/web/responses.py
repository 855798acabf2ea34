"""An action answers with a redirect, and the page is read again: whole, or for HTMX its <main>.

Long lists, a page at a time. One row too many is read, so that nothing has to be counted.

What every template can rely on.
"""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Generic, TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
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


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def return_url(request: Request, default: str = settings.LOGIN_REDIRECT_URL) -> str:
    """The page from which a request was made. Never one on another site."""
    for url in (
        request.POST.get("next"),
        request.GET.get("next"),
        request.htmx.current_url_abs_path,
    ):
        if url and _is_local_path(url):
            return url
    return resolve_url(default)


def _is_local_path(url: str) -> bool:
    is_path = url.startswith("/") and url.isprintable()
    return is_path and url_has_allowed_host_and_scheme(url, allowed_hosts=None)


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
    """A page. `fragments` names the template for each element id that HTMX may ask for alone."""
    if not request.htmx:
        return render(request, template, context, status=status)
    if fragment := (fragments or {}).get(request.htmx.target or ""):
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
    """A template that is one <form>: on a page of its own, or for HTMX in its place.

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


Item = TypeVar("Item")

PAGE_SIZE = 25
_MOST_DIGITS = 6


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    number: int
    has_next: bool

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)


def paged(
    request: HttpRequest, rows: QuerySet[Any, Item] | Sequence[Item], size: int = PAGE_SIZE
) -> Page[Item]:
    """The page that `?page=` names, for `core/_pager.html`. Anything but a number is the first.

    When the last row of the last page has been dealt with, the page before takes its place.
    """
    asked = request.GET.get("page", "")
    wanted = max(int(asked), 1) if asked.isdecimal() and len(asked) <= _MOST_DIGITS else 1
    for number in dict.fromkeys([wanted, max(wanted - 1, 1), 1]):
        if items := list(rows[(number - 1) * size : number * size + 1]):
            break
    return Page(items[:size], number, has_next=len(items) > size)


def page(request: HttpRequest) -> dict[str, Any]:
    return {"here": request.get_full_path(), "once": secrets.token_urlsafe(12)}
