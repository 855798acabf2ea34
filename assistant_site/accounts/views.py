"""The settings pages for a person's account and the household."""

from copy import copy

from django.contrib.auth import update_session_auth_hash
from django.core.exceptions import PermissionDenied
from django.forms import model_to_dict
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from assistant_site.accounts import actions
from assistant_site.accounts.forms import NewMemberForm, PasswordForm, PreferencesForm
from assistant_site.core import private_addresses, queries
from assistant_site.core.history import Outcome
from assistant_site.core.web import Request, posted, render_page, respond


@require_http_methods(["GET", "POST"])
def preferences(request: Request) -> HttpResponse:
    form = PreferencesForm(posted(request), instance=copy(request.user))
    if form.is_valid():
        outcome = actions.set_preferences(user=request.user, **form.cleaned_data)
        return respond(request, outcome, to=request.path)
    return render_page(request, "accounts/preferences.html", {"form": form})


@require_http_methods(["GET", "POST"])
@sensitive_post_parameters()
def password(request: Request) -> HttpResponse:
    form = PasswordForm(request, posted(request))
    if form.is_valid():
        of_keys = form.set_password().message
        update_session_auth_hash(request, request.user)
        said = _("Changed your password. Your other devices are logged out.")
        return respond(request, Outcome(request.user, f"{said} {of_keys}".strip()), to=request.path)
    return render_page(request, "accounts/password.html", {"form": form})


@require_http_methods(["GET", "POST"])
def household(request: Request) -> HttpResponse:
    manages = request.user.is_superuser
    if request.method == "POST" and not manages:
        raise PermissionDenied
    alike = model_to_dict(request.user, ["time_zone", "language", "date_order"])
    form = NewMemberForm(posted(request), initial=alike)
    form.fields["username"].widget.attrs["autofocus"] = False
    if form.is_valid():
        return respond(request, form.add_member(), to=request.path)
    members = queries.manageable_users(request.user) if manages else queries.household()
    addresses = private_addresses.visible_addresses(request.user).select_related("member")
    context = {"form": form, "members": members, "addresses": addresses}
    return render_page(request, "accounts/household.html", context)


@require_POST
def set_member_active(request: Request, member_id: int, *, active: bool) -> HttpResponse:
    outcome = actions.set_member_active(user=request.user, member_id=member_id, active=active)
    return respond(request, outcome)


@require_POST
def set_address_allowed(request: Request, address_id: int, *, allowed: bool) -> HttpResponse:
    outcome = private_addresses.set_allowed(
        user=request.user, address_id=address_id, allowed=allowed
    )
    return respond(request, outcome)


@require_POST
def dismiss_address(request: Request, address_id: int) -> HttpResponse:
    return respond(request, private_addresses.dismiss(user=request.user, address_id=address_id))
