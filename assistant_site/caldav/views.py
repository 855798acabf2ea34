"""The settings page of the calendar feed, and the feed itself."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from assistant_site.caldav import actions
from assistant_site.caldav.feed import calendar_of
from assistant_site.core.web import Request, render_page, respond
from assistant_site.transfer.queries import feed_owner, visible_feeds


@require_safe
def feed_page(request: Request) -> HttpResponse:
    feed = visible_feeds(request.user).first()
    address = request.build_absolute_uri(feed.path) if feed else ""
    context = {"feed": feed, "address": address, "subscribe": f"webcal:{address.partition(':')[2]}"}
    return render_page(request, "caldav/feed.html", context)


@require_POST
def open_feed(request: Request) -> HttpResponse:
    return respond(request, actions.open_feed(user=request.user))


@require_POST
def revoke_feed(request: Request, feed_id: int) -> HttpResponse:
    return respond(request, actions.revoke_feed(user=request.user, feed_id=feed_id))


@login_not_required
@never_cache
@require_safe
def calendar(request: HttpRequest, token: str) -> HttpResponse:
    owner = feed_owner(token)
    with owner.localised():
        content = calendar_of(owner, site=request.build_absolute_uri("/").rstrip("/"))
    return HttpResponse(content, "text/calendar; charset=utf-8")
