"""Pages for requests that are turned away. Each says why, and names the setting that would help."""

from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _


def page(status: int, title: str, advice: str) -> HttpResponse:
    html = render_to_string("server/refused.html", {"title": title, "advice": advice})
    return HttpResponse(html, status=status)


def unknown_host(request: HttpRequest, name: str) -> HttpResponse:
    with translation.override(translation.get_language_from_request(request)):
        advice = _(
            "Forenoon was asked for as “%(name)s”. If that is its address, set FORENOON_URL to it, "
            "or add the name to FORENOON_ALLOWED_HOSTS, and restart Forenoon."
        )
        return page(
            HTTPStatus.BAD_REQUEST,
            _("Forenoon does not know this address"),
            advice % {"name": name},
        )


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return page(HTTPStatus.FORBIDDEN, _("Nothing was changed"), _csrf_advice(request))


def _csrf_advice(request: HttpRequest) -> str:
    own = f"{request.scheme}://{request.get_host()}"
    seen = request.headers.get("Origin", own)
    if seen not in (own, *settings.CSRF_TRUSTED_ORIGINS):
        return _(
            "This form was sent from %(seen)s, but Forenoon takes its address to be %(own)s. "
            "If the first is right, set FORENOON_URL to it and restart Forenoon."
        ) % {"seen": seen, "own": own}
    if settings.CSRF_COOKIE_NAME in request.COOKIES:
        return _("The page was out of date. Go back, reload it and try again.")
    if settings.CSRF_COOKIE_SECURE and seen.startswith("http:"):
        return _(
            "FORENOON_URL is an https address, so logging in works only there. Open %(origin)s."
        ) % {"origin": settings.CSRF_TRUSTED_ORIGINS[0] + (settings.FORCE_SCRIPT_NAME or "")}
    return _(
        "Your browser sent no cookie. Allow cookies for this site and reload the page. Behind a "
        "proxy, check that FORENOON_URL is the address you see, with its path."
    )
