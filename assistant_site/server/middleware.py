"""What happens to a request between the network and Django's own middleware."""

from collections.abc import Callable

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port, validate_host

from assistant_site.core.models import User
from assistant_site.server import addresses, errors, health

Handler = Callable[[HttpRequest], HttpResponseBase]

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"

_FROM_PROXY = "forenoon.from_proxy"
_VOUCHED_NAME = "vouched_name"


def front_door(get_response: Handler) -> Handler:
    """Answer the health check, refuse unknown hosts, and undo what a proxy did to the request."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        _remove_sub_path(request)
        if request.path_info.rstrip("/") == "/healthz":
            return health.report()
        host = request.META.get("HTTP_HOST") or request.META["SERVER_NAME"]
        name, port = split_domain_port(host)
        is_known = addresses.is_home_name(name) or validate_host(name, settings.NAMED_HOSTS)
        if not is_known and not request.path.startswith(settings.STATIC_URL):  # For the refusal.
            return errors.unknown_host(request, name)
        _restore_public_address(request, name, port)
        _restore_client(request)
        return get_response(request)

    return handle


def proxy_login(get_response: Handler) -> Handler:
    """Log in the member whom a listed proxy names in FORENOON_USER_HEADER. Makes no accounts."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        if settings.USER_HEADER and request.META[_FROM_PROXY]:
            _follow_header(request, request.headers.get(settings.USER_HEADER, ""))
        return get_response(request)

    return handle


def _remove_sub_path(request: HttpRequest) -> None:
    """Some proxies pass the sub-path on and some cut it off; both work."""
    prefix = settings.FORCE_SCRIPT_NAME
    if prefix and f"{request.path_info}/".startswith(f"{prefix}/"):
        request.path_info = request.path_info.removeprefix(prefix) or "/"
        request.path = prefix + request.path_info


def _restore_public_address(request: HttpRequest, name: str, port: str) -> None:
    """Take the scheme and port from FORENOON_URL, so that the proxy need not send them."""
    url = settings.PUBLIC_URL
    if url is None:
        return
    is_named = name == url.name and port in ("", str(url.port), "80", "443")
    if is_named or "HTTP_X_FORWARDED_FOR" in request.META:
        request.META.update({"wsgi.url_scheme": url.scheme, "HTTP_HOST": url.host})


def _restore_client(request: HttpRequest) -> None:
    peer = request.META.get("REMOTE_ADDR", "")
    request.META[_FROM_PROXY] = addresses.is_among(peer, settings.TRUSTED_PROXIES)
    request.META["REMOTE_ADDR"] = addresses.client_address(
        peer, request.META.get("HTTP_X_FORWARDED_FOR", ""), settings.TRUSTED_PROXIES
    )


def _follow_header(request: HttpRequest, header: str) -> None:
    name = header.encode("latin-1").decode(errors="replace")  # WSGI reads all headers as Latin-1.
    # Logging in changes the CSRF token, so doing it again would break the page that is open.
    if not name or (request.user.is_authenticated and request.user.get_username() == name):
        return
    if member := User.objects.filter(username=name, is_active=True).first():
        auth.login(request, member, backend=PASSWORD_BACKEND)
        request.session[_VOUCHED_NAME] = name
    elif _VOUCHED_NAME in request.session:
        auth.logout(request)
