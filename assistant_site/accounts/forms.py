"""Forms for accounts."""

from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm, PasswordChangeForm
from django.utils.translation import gettext as _

from assistant_site.accounts import actions, logins
from assistant_site.core.history import Outcome
from assistant_site.core.models import User
from assistant_site.core.models.user import time_zone_choices
from assistant_site.core.web import Request
from assistant_site.core.web.forms import VersionedForm


class LoginForm(AuthenticationForm):
    """Takes a name in any case, since no two names differ in that alone."""

    def clean_username(self) -> str:
        return logins.stored_name(self.cleaned_data["username"])


class PasswordForm(PasswordChangeForm):
    """Counts a wrong old password as a failed login, and offers to revoke the member's keys."""

    def __init__(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().__init__(request.user, *args, **kwargs)
        self.request = request
        keys = logins.keys_of(request.user)
        if keys:
            self.fields["revoke_keys"] = forms.BooleanField(
                label=_("Also revoke: %(keys)s") % {"keys": keys},
                label_suffix="",
                required=False,
                help_text=_(
                    "These work without a password. Revoke them if somebody else may have been in "
                    "your account."
                ),
            )

    def clean_old_password(self) -> str:
        password: str = self.cleaned_data["old_password"]
        if not authenticate(self.request, username=self.request.user.username, password=password):
            raise forms.ValidationError(self.error_messages["password_incorrect"])
        return password

    def set_password(self) -> Outcome[User]:
        return actions.set_password(
            member=self.request.user,
            password=self.cleaned_data["new_password1"],
            revoke_keys=self.cleaned_data.get("revoke_keys", False),
        )


class PreferencesForm(VersionedForm[User]):
    class Meta:
        model = User
        fields = ("first_name", "time_zone", "language", "date_order", "uses_keys")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _offer_places(self)


class NewMemberForm(BaseUserCreationForm[User]):
    """Makes any account, the first one too. A script fills in the browser's time zone."""

    class Meta:
        model = User
        fields = ("username", "time_zone", "language", "date_order")
        help_texts = {"username": ""}
        widgets = {"time_zone": forms.Select({"data-browser-zone": True})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _offer_places(self)
        self.order_fields(["username", "password1", "password2"])
        self.fields["password1"].help_text = self.fields["password2"].help_text = ""

    def add_member(self) -> Outcome[User]:
        values = {name: self.cleaned_data[name] for name in self.Meta.fields}
        return actions.add_member(password=self.cleaned_data["password1"], **values)


def _offer_places(form: forms.ModelForm[User]) -> None:
    """Leave out the time zones that name no place, unless the member already has one of them."""
    unwanted = {"Factory", "localtime"} - {form.instance.time_zone}
    places = [choice for choice in time_zone_choices() if choice[0] not in unwanted]
    form.fields["time_zone"].widget.choices = places
