"""The pages about programs: a person's tokens, and the description of the API."""

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.api import tokens
from assistant_site.api.models import Token
from assistant_site.api.views import token_required
from assistant_site.core.web import Request, posted, render_page, respond


class TokenForm(forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["name", "scope"]
        widgets = {"scope": forms.RadioSelect}


@require_http_methods(["GET", "POST"])
def token_list(request: Request) -> HttpResponse:
    """A new secret is shown in the answer itself: a redirect would have to store it somewhere."""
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
        "api_address": _api_address(request),
        "mcp_address": request.build_absolute_uri(reverse("api:mcp")),
    }
    return render_page(request, "api/tokens.html", context)


@require_POST
def revoke(request: Request, token_id: int) -> HttpResponse:
    outcome = tokens.revoke_token(user=request.user, token_id=token_id)
    return respond(request, outcome, to=reverse("api:tokens"))


@require_safe
def reference(request: Request) -> HttpResponse:
    from assistant_site.api.v1 import openapi as description
    from assistant_site.api.v1 import reference as outline

    described = description.openapi()
    context = {
        "sections": outline.sections(described),
        "shapes": outline.shapes(described),
        "api_address": _api_address(request),
    }
    return render_page(request, "api/reference.html", context)


@login_not_required
@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    """For a person who is logged in, or for a program with any token."""
    view = _openapi if request.user.is_authenticated else token_required(_openapi)
    return view(request)


def _openapi(request: HttpRequest) -> HttpResponse:
    from assistant_site.api.v1 import openapi as description

    return JsonResponse(description.openapi())


def _api_address(request: HttpRequest) -> str:
    return request.build_absolute_uri(reverse("api:v1", args=[""]))
