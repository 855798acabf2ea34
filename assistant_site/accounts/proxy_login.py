"""Log in the member whom a trusted proxy names in FORENOON_USER_HEADER. It makes no accounts."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse

from assistant_site.accounts.logins import log_in
from assistant_site.core.models import User

FROM_PROXY = "forenoon.from_proxy"  # A key of `request.META`, which HostMiddleware sets.

_VOUCHED_NAME = "vouched_name"


class ProxyLoginMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if settings.USER_HEADER and request.META[FROM_PROXY]:
            _follow_header(request, request.headers.get(settings.USER_HEADER, ""))
        return self.get_response(request)


def _follow_header(request: HttpRequest, header: str) -> None:
    name = header.encode("latin-1").decode(errors="replace")  # WSGI reads all headers as Latin-1.
    # Logging in changes the CSRF token, so doing it again would break the page that is open.
    if not name or (request.user.is_authenticated and request.user.get_username() == name):
        return
    member = User.objects.filter(username=name, is_active=True).first()
    if member:
        log_in(request, member)
        request.session[_VOUCHED_NAME] = name
    elif _VOUCHED_NAME in request.session:
        logout(request)
