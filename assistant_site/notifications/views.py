"""The settings pages for reminders and the digest, and the address of a notification's buttons."""

from copy import copy
from http import HTTPStatus

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.errors import Missing, Refused, Stale, explain
from assistant_site.core.web import Request, posted, render_page, respond
from assistant_site.core.web.forms import ButtonsForm, TimeInput, VersionedForm
from assistant_site.core.web.responses import origin_of
from assistant_site.notifications import buttons, channels, digest, logins, push, services
from assistant_site.notifications.message import Line, Message
from assistant_site.notifications.models import Digest
from assistant_site.notifications.preferences import PreferencesForm, set_preferences


class AddressForm(forms.Form):
    address = forms.CharField(
        label=_("Address"),
        max_length=2000,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
        help_text=_(
            "An Apprise address, such as ntfys://ntfy.example/topic. That service will see your "
            "tasks and the subjects of your mail."
        ),
    )


class BrowserForm(ButtonsForm):
    subscription = forms.CharField(max_length=4000)


class DigestForm(VersionedForm[Digest]):
    is_on = forms.BooleanField(label=_("Send me a digest each morning"), required=False)
    send_at = forms.TimeField(label=_("Time"), widget=TimeInput)
    address = copy(AddressForm.base_fields["address"])
    address.required = False

    class Meta:
        model = Digest
        fields = ("is_on", "send_at")


@require_http_methods(["GET", "POST"])
@sensitive_post_parameters("address", "subscription")
def reminder_settings(request: Request) -> HttpResponse:
    form = PreferencesForm(posted(request), instance=copy(request.user))
    if form.is_valid():
        outcome = set_preferences(user=request.user, **form.cleaned_data)
        return respond(request, outcome, to=request.path)
    return _reminders_page(request, form, AddressForm())


@require_POST
@sensitive_post_parameters("address")
def add_address(request: Request) -> HttpResponse:
    form, user = AddressForm(request.POST), request.user
    if form.is_valid():
        try:
            added = channels.add_address(user=user, origin=origin_of(request), **form.cleaned_data)
            return respond(request, added, to=reverse("notifications:reminders"))
        except Refused as refusal:
            form.add_error("address", explain(refusal))
    return _reminders_page(request, PreferencesForm(instance=user), form)


@require_safe
def push_key(request: Request) -> HttpResponse:
    """Give a browser the key to subscribe with. In the page, it would load cryptography for all."""
    return HttpResponse(push.public_key(), "text/plain")


@require_POST
@sensitive_post_parameters("subscription")
def add_browser(request: Request) -> HttpResponse:
    sent = BrowserForm(request.POST).sent()
    added = channels.add_browser(user=request.user, origin=origin_of(request), **sent)
    response = respond(request, added, to=reverse("notifications:reminders"))
    logins.mark_browser(response, added.subject)
    return response


@require_POST
def try_channel(request: Request, channel_id: int) -> HttpResponse:
    path = reverse("notifications:reminders")
    message = Message("Forenoon", [Line(gettext("Your reminders will arrive here."), path)], path)
    sent = channels.send_trial(user=request.user, channel_id=channel_id, message=message)
    return respond(request, sent, to=path)


@require_POST
def remove_channel(request: Request, channel_id: int) -> HttpResponse:
    removed = channels.remove_channel(user=request.user, channel_id=channel_id)
    return respond(request, removed, to=reverse("notifications:reminders"))


@require_http_methods(["GET", "POST"])
@sensitive_post_parameters("address")
def digest_settings(request: Request) -> HttpResponse:
    user = request.user
    form = DigestForm(posted(request), instance=digest.digest_of(user))
    if form.is_valid():
        try:
            outcome = digest.set_digest(user=user, origin=origin_of(request), **form.cleaned_data)
            return respond(request, outcome, to=request.path)
        except Refused as refusal:
            form.add_error("address", explain(refusal))
    context = {
        "form": form,
        "channels": channels.visible_channels(user),
        "is_installed": services.is_installed(),
    }
    return render_page(request, "notifications/digest.html", context)


@require_POST
def try_digest(request: Request) -> HttpResponse:
    return respond(request, digest.send_trial(user=request.user))


@login_not_required
@csrf_exempt
@require_POST
def press(request: HttpRequest, token: str) -> HttpResponse:
    """Obey a notification's button. The token is the only credential, so any site may post it."""
    try:
        said, status = buttons.press(token).message, HTTPStatus.OK
    except Stale as refusal:
        said, status = str(refusal), HTTPStatus.OK
    except Refused as refusal:
        is_dead = isinstance(refusal, Missing)
        said, status = str(refusal), HTTPStatus.GONE if is_dead else HTTPStatus.CONFLICT
    headers = {"Access-Control-Allow-Origin": "*"}
    return HttpResponse(said, "text/plain; charset=utf-8", status, headers=headers)


def _reminders_page(request: Request, form: PreferencesForm, adding: AddressForm) -> HttpResponse:
    own, key = list(channels.visible_channels(request.user)), logins.browser_key(request)
    context = {
        "form": form,
        "adding": adding,
        "channels": own,
        "this_browser": next((channel for channel in own if channel.address_key == key), None),
        "is_installed": services.is_installed(),
    }
    return render_page(request, "notifications/reminders.html", context)
