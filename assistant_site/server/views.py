"""Views that need no login: the demo's link, and what a phone installs."""

from csp.utils import build_policy
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from assistant_site.accounts.logins import log_in
from assistant_site.core.models import User
from assistant_site.core.web import Request
from assistant_site.server import demo

_PAGE_COLOUR = "#F7F5F0"


@login_not_required
@never_cache
@require_safe
def enter_demo(request: Request, token: str) -> HttpResponse:
    if not demo.admits(token):
        raise Http404
    log_in(request, get_object_or_404(User, username=demo.VISITOR))
    return redirect("today:index")


@login_not_required
@require_safe
def manifest(request: Request) -> HttpResponse:
    """Let a phone install the site, and share text or a link into the box on Today."""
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


@login_not_required
@never_cache
@require_safe
def service_worker(request: Request) -> HttpResponse:
    """Serve the worker from the site's root, since it may act only at or below its own address."""
    context = {"policy": build_policy(), "offline_page": render_to_string("server/offline.html")}
    return render(request, "server/service-worker.js", context, content_type="text/javascript")
