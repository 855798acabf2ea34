"""What happens to a request between the network and Django's own middleware."""

from collections.abc import Callable, Sequence

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port, validate_host

from assistant_site.accounts.proxy_login import FROM_PROXY
from assistant_site.core.addresses import is_home_name, parse_ip
from assistant_site.server import error_pages, health
from assistant_site.server.environment import Network


class HostMiddleware:
    """Answer the health check, refuse unknown hosts, and undo what a proxy did to the request."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        _remove_sub_path(request)
        if request.path_info.rstrip("/") == "/healthz":
            return health.report()
        host = request.META.get("HTTP_HOST") or request.META["SERVER_NAME"]
        name, port = split_domain_port(host)
        is_known = is_home_name(name) or validate_host(name, settings.NAMED_HOSTS)
        # Static files are let through, since the page that refuses needs its styles.
        if not is_known and not request.path.startswith(settings.STATIC_URL):
            return error_pages.unknown_host(request, name)
        _restore_public_address(request, name, port)
        _restore_client(request)
        return self.get_response(request)


def client_address(peer: str, forwarded_for: str, proxies: Sequence[Network]) -> str:
    """Return the nearest address that is not a listed proxy. Any beyond it may be made up."""
    client = peer
    for hop in reversed(forwarded_for.split(",")):
        address = parse_ip(hop.strip())
        if address is None or not _is_among(client, proxies):
            break
        client = str(address)
    return client


def _remove_sub_path(request: HttpRequest) -> None:
    """Cut the site's sub-path off, unless the proxy has done so."""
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
    peer, proxies = request.META.get("REMOTE_ADDR", ""), settings.TRUSTED_PROXIES
    forwarded_for = request.META.get("HTTP_X_FORWARDED_FOR", "")
    request.META[FROM_PROXY] = _is_among(peer, proxies)
    request.META["REMOTE_ADDR"] = client_address(peer, forwarded_for, proxies)


def _is_among(text: str, networks: Sequence[Network]) -> bool:
    address = parse_ip(text)
    return address is not None and any(address in network for network in networks)
