"""The digest's settings page."""

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from assistant_site.core.errors import Refused, explain
from assistant_site.core.web import Request, posted, render_page, respond
from assistant_site.core.web.forms import TimeInput, VersionedForm
from assistant_site.notifications import channels, digest
from assistant_site.notifications.models import Digest


class DigestForm(VersionedForm[Digest]):
    is_on = forms.BooleanField(label=_("Send me a digest each morning"), required=False)
    send_at = forms.TimeField(label=_("Time"), widget=TimeInput)
    address = forms.CharField(
        label=_("Address"),
        required=False,
        max_length=2000,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
        help_text=_(
            "An Apprise address, such as ntfys://ntfy.example/topic. That service will see your "
            "tasks and the subjects of your mail."
        ),
    )

    class Meta:
        model = Digest
        fields = ("is_on", "send_at")


@require_http_methods(["GET", "POST"])
@sensitive_post_parameters("address")
def digest_settings(request: Request) -> HttpResponse:
    stored = digest.digest_of(request.user)
    form = DigestForm(posted(request), instance=stored)
    if stored.sealed_address:
        form.fields["address"].widget.attrs["placeholder"] = _("Leave empty to keep the saved one")
    if form.is_valid():
        try:
            outcome = digest.set_digest(user=request.user, **form.cleaned_data)
            return respond(request, outcome, to=request.path)
        except Refused as refusal:
            form.add_error("address", explain(refusal))
    context = {"form": form, "digest": stored, "is_installed": channels.is_installed()}
    return render_page(request, "notifications/digest.html", context)


@require_POST
def send_trial(request: Request) -> HttpResponse:
    return respond(request, digest.send_trial(user=request.user))


@require_POST
def forget_address(request: Request) -> HttpResponse:
    return respond(request, digest.forget_address(user=request.user))
