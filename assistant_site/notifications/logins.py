"""A browser's subscription lasts while its owner is the one logged in there.

A cookie names it, since a session may end and be followed by another.
"""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from assistant_site.core.models import User
from assistant_site.notifications.models import Channel

_COOKIE = "forenoon_push"


def browser_key(request: HttpRequest) -> str:
    """Return the address key of this browser's channel, or "" if it has none."""
    return request.get_signed_cookie(_COOKIE, default="") or ""


def mark_browser(response: HttpResponse, channel: Channel) -> None:
    response.set_signed_cookie(
        _COOKIE,
        channel.address_key,
        max_age=timedelta(days=400),  # The most that a browser allows.
        path=settings.SESSION_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def end_subscription(request: HttpRequest, **signal: object) -> None:
    Channel.objects.filter(address_key=browser_key(request)).delete()


def end_subscription_of_others(request: HttpRequest, user: User, **signal: object) -> None:
    key = browser_key(request)
    if key:
        Channel.objects.filter(address_key=key).exclude(owner=user).delete()
