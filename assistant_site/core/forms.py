"""Forms for accounts."""

from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from assistant_site.core import actions
from assistant_site.core.history import Outcome
from assistant_site.core.models import User


class PreferencesForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ("first_name", "time_zone", "language", "date_order", "uses_keys")


class NewMemberForm(BaseUserCreationForm[User]):
    """For the first account too. The script fills in the browser's time zone."""

    class Meta:
        model = User
        fields = ("username", "time_zone", "language", "date_order")
        help_texts = {"username": ""}
        widgets = {"time_zone": forms.Select({"data-browser-zone": True})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.order_fields(["username", "password1", "password2"])
        self.fields["password1"].help_text = self.fields["password2"].help_text = ""

    def add_member(self) -> Outcome[User]:
        values = {name: self.cleaned_data[name] for name in self.Meta.fields}
        return actions.add_member(password=self.cleaned_data["password1"], **values)
