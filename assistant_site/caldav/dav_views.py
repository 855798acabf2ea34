"""The CalDAV address with its login, and the page that connects a phone to it."""

from http import HTTPStatus

from axes.handlers.proxy import AxesProxyHandler
from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from assistant_site.api import tokens
from assistant_site.api.models import DEVICE, Token
from assistant_site.core.history import acting
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web import Request, posted, render_page, respond

_LONGEST_NAME = 150


class DeviceForm(forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": _("Name of the device")}
        help_texts = {"name": _("History shows this beside what is done on it.")}


@require_http_methods(["GET", "POST"])
def connect(request: Request) -> HttpResponse:
    """List and add devices. A new secret is shown at once, as a redirect would have to store it."""
    form, made, secret = DeviceForm(posted(request), label_suffix=""), None, ""
    if form.is_valid():
        try:
            made, secret = tokens.add_token(user=request.user, scope=DEVICE, **form.cleaned_data)
            form = DeviceForm(label_suffix="")
        except ValidationError as error:
            form.add_error(None, error)
    context = {
        "form": form,
        "made": made,
        "secret": secret,
        "devices": tokens.visible_tokens(request.user).filter(scope=DEVICE),
        "address": request.build_absolute_uri(reverse("dav:root")),
    }
    return render_page(request, "caldav/connect.html", context)


@require_POST
def disconnect(request: Request, token_id: int) -> HttpResponse:
    outcome = tokens.revoke_token(user=request.user, token_id=token_id)
    return respond(request, outcome, to=reverse("dav:connect"))


@login_not_required
@csrf_exempt
def well_known(request: HttpRequest) -> HttpResponse:
    return redirect("dav:root", permanent=True)


@login_not_required
@csrf_exempt
@never_cache
def resource(request: HttpRequest, path: str = "") -> HttpResponse:
    """Answer for the member whose name and token are given. No cookie counts here."""
    name, secret = tokens.basic_credentials(request.headers.get("Authorization", ""))
    token = tokens.use_token(secret, tokens.CALDAV_SCOPES) if secret else None
    if token is None or token.owner.username.casefold() != name.casefold():
        return _turn_away(request, name, has_tried=bool(secret))
    from assistant_site.caldav.methods import answer  # lxml and icalendar are heavy.

    with token.owner.localised(), acting(via=token.name):
        return answer(request, token, path)


def _turn_away(request: HttpRequest, name: str, *, has_tried: bool) -> HttpResponse:
    """Ask for a login, and throttle wrong ones.

    They are counted apart from the login page's, and a good token is never held back, or a phone
    with a revoked one would lock its owner out of everything.
    """
    credentials = {"username": f"caldav {one_line(name, _LONGEST_NAME)}"}
    if has_tried and not AxesProxyHandler.is_allowed(request, credentials):
        wait = settings.AXES_COOLOFF_TIME.seconds
        return HttpResponse(status=HTTPStatus.TOO_MANY_REQUESTS, headers={"Retry-After": wait})
    if has_tried:
        AxesProxyHandler.user_login_failed(__name__, credentials, request)
    return HttpResponse(
        "Give your name, and a password from Settings → Phones.\n",
        "text/plain; charset=utf-8",
        HTTPStatus.UNAUTHORIZED,
        headers={"WWW-Authenticate": 'Basic realm="Forenoon", charset="UTF-8"'},
    )
