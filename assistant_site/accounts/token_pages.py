"""The settings page on which a person makes and revokes their programs' tokens."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from assistant_site.api import tokens
from assistant_site.api.models import Token
from assistant_site.core.web import Request, posted, render_page, respond


class TokenForm(forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["name", "scope"]
        widgets = {"scope": forms.RadioSelect}


@require_http_methods(["GET", "POST"])
def token_list(request: Request) -> HttpResponse:
    """List and make tokens. A new secret is shown at once, as a redirect would have to store it."""
    form, made, secret = TokenForm(posted(request), label_suffix=""), None, ""
    if form.is_valid():
        try:
            made, secret = tokens.add_token(user=request.user, **form.cleaned_data)
            form = TokenForm(label_suffix="")
        except ValidationError as error:
            form.add_error(None, error)
    context = {
        "form": form,
        "made": made,
        "secret": secret,
        "tokens": tokens.visible_tokens(request.user),
        "api_address": request.build_absolute_uri(reverse("api:v1")),
        "mcp_address": request.build_absolute_uri(reverse("api:mcp")),
    }
    return render_page(request, "accounts/tokens.html", context)


@require_POST
def revoke(request: Request, token_id: int) -> HttpResponse:
    outcome = tokens.revoke_token(user=request.user, token_id=token_id)
    return respond(request, outcome, to=reverse("tokens"))
