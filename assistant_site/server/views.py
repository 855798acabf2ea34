"""The pages that need no login: the first account, the demo's door and the phone's manifest."""

from http import HTTPStatus

from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from assistant_site.accounts import first_account
from assistant_site.accounts.forms import NewMemberForm
from assistant_site.core.models import User
from assistant_site.core.web import Request, posted
from assistant_site.server import demo
from assistant_site.server.middleware import PASSWORD_BACKEND

_PAGE_COLOUR = "#F7F5F0"


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def setup(request: Request, token: str) -> HttpResponse:
    if not first_account.is_open(token):
        return _spent(request)
    form = NewMemberForm(posted(request), initial={"language": request.LANGUAGE_CODE})
    if not form.is_valid():
        return render(request, "server/setup.html", {"form": form})
    member = first_account.create(token=token, form=form)
    return _enter(request, member) if member else _spent(request)


@login_not_required
@never_cache
@require_safe
def enter_demo(request: Request, token: str) -> HttpResponse:
    if not demo.admits(token):
        raise Http404
    return _enter(request, get_object_or_404(User, username=demo.VISITOR))


@login_not_required
@require_safe
def manifest(request: Request) -> HttpResponse:
    """Lets a phone install the site, and share text or a link into the box on Today."""
    today = reverse("today:index")
    icons = [
        {"src": static(f"icons/icon-{side}.png"), "sizes": f"{side}x{side}", "purpose": purpose}
        for side in (192, 512)
        for purpose in ("any", "maskable")
    ]
    fields = {
        "id": today,
        "name": "Forenoon",
        "description": _("What needs you today"),
        "start_url": today,
        "scope": today,
        "display": "standalone",
        "background_color": _PAGE_COLOUR,
        "theme_color": _PAGE_COLOUR,
        "icons": [icon | {"type": "image/png"} for icon in icons],
        "share_target": {
            "action": today,
            "method": "GET",
            "enctype": "application/x-www-form-urlencoded",
            "params": {"title": "title", "text": "text", "url": "url"},
        },
    }
    return JsonResponse(fields, content_type="application/manifest+json")


def _enter(request: Request, member: User) -> HttpResponse:
    auth.login(request, member, backend=PASSWORD_BACKEND)
    return redirect("today:index")


def _spent(request: Request) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("today:index")
    return render(request, "server/spent_link.html", status=HTTPStatus.NOT_FOUND)
