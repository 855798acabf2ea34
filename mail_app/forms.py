"""The forms that the pages and the admin share."""

from copy import copy
from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant_site.core import llm
from assistant_site.core.web.forms import DateInput, OwnedForm
from mail_app.actions.accounts import set_or_keep_password
from mail_app.judge.llm import MAX_GROUP_LENGTH
from mail_app.labels import destination_words
from mail_app.models import MARKS, Account, Group, Mail
from mail_app.models.accounts import LONGEST_FOLDER
from mail_app.queries import current_groups, model_for
from mail_app.sources.imap.login import MICROSOFT, PROVIDERS, provider_of

_PROVIDERS = {provider.name: provider for provider in PROVIDERS}


class _FoldersField(forms.MultipleChoiceField):
    """The choices came from a server, which is not asked again just to check them."""

    def valid_value(self, value: str) -> bool:
        return len(value) <= LONGEST_FOLDER and value.isprintable()


class AccountForm(OwnedForm[Account]):
    provider = forms.ChoiceField(
        label=_("Provider"),
        required=False,
        choices=[("", _("Go by the address")), *((name, name) for name in _PROVIDERS)],
    )
    password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_(
            "Gmail, iCloud, Yahoo and most others want an app password, made in their security "
            "settings. It is stored encrypted and never shown."
        ),
    )
    folders = _FoldersField(
        label=_("Folders"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("With none ticked, the inbox and the junk folder are read."),
    )
    uses_model = forms.BooleanField(label=_("Let the language model judge it"), required=False)

    class Meta:
        model = Account
        fields = (
            *("username", "name", "host", "port", "security", "app_id", "tenant"),
            *("folders", "junk_folder", "is_paused"),
        )
        widgets = {"junk_folder": forms.Select}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("name", "host", "port", "security"):
            self.fields[name].required = False
        if self.instance.pk:
            self.fields["password"].help_text = _("Leave it empty to keep the saved one.")
        model = settings.LANGUAGE_MODEL
        if model:
            self.fields["uses_model"].help_text = destination_words(llm.destination(model))
            self.initial["uses_model"] = bool(
                self.instance.pk and model_for(self.user, self.instance)
            )
        else:
            del self.fields["uses_model"]
        self.offer_folders()

    def offer_folders(self) -> None:
        """Offer the folders that the server last listed, and any chosen ones it has lost."""
        listed = self.instance.server_folders
        posted = self["folders"].data if self.is_bound else None
        names = [each["name"] for each in listed] + self.instance.folders + (posted or [])
        choices = [
            (name, name) for name in dict.fromkeys([*names, self.instance.junk_folder]) if name
        ]
        junk = ", ".join(each["name"] for each in listed if each["is_junk"])
        automatic = gettext("As the server says: %(name)s") % {"name": junk} if junk else "—"
        self.fields["folders"].widget.choices = choices
        self.fields["junk_folder"].widget.choices = [("", automatic), *choices]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.errors:
            return data
        provider = _PROVIDERS.get(data["provider"])
        if not provider and not data["host"]:
            provider = MICROSOFT if data["app_id"] else provider_of(data["username"])
        if provider:
            host = settings.BRIDGE_HOST if provider.is_bridge else provider.host
            data.update(host=host, port=provider.port, security=provider.security.value)
        if not data["host"]:
            raise forms.ValidationError({"host": gettext("Choose a provider, or name the server.")})
        data["host"] = data["host"].lower()
        data["name"] = data["name"] or data["username"][:100]
        data["port"] = data["port"] or self.instance.port
        data["security"] = data["security"] or self.instance.security
        moved = copy(self.instance)
        moved.host, moved.app_id = data["host"], data["app_id"]
        set_or_keep_password(moved, data["password"])
        return data

    def _get_validation_exclusions(self) -> set[str]:
        """Validate the optional fields too, once `clean` has filled them in."""
        filled = {name for name in ("host", "port", "security") if self.cleaned_data.get(name)}
        return super()._get_validation_exclusions() - filled


class CorrectionForm(OwnedForm[Mail]):
    mark = forms.ChoiceField(
        label=_("Mark"), choices=list(MARKS.items()), required=False, widget=forms.RadioSelect
    )
    group_label = forms.CharField(
        label=_("Group"),
        required=False,
        max_length=MAX_GROUP_LENGTH,
        widget=forms.TextInput({"list": "groups"}),
        help_text=_("An existing group, a new one, or none."),
    )

    class Meta:
        model = Mail
        fields = ("mark", "due_on")
        widgets = {"due_on": DateInput}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["group_label"] = self.instance.group_label

    def corrections(self) -> dict[str, Any]:
        """Return the changed fields, as arguments for `correct_mail`."""
        changed = {name: self.cleaned_data[name] for name in self.changed_data if name != "version"}
        if "group_label" in changed:
            changed["group"] = changed.pop("group_label")
        if not changed.get("mark"):
            changed.pop("mark", None)
        return changed


class GroupForm(OwnedForm[Group]):
    into = forms.ModelChoiceField(
        Group.objects.none(), label=_("Or merge it into"), required=False, empty_label="—"
    )

    class Meta:
        model = Group
        fields = ("label",)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        others = current_groups(self.user).exclude(pk=self.instance.pk)
        self.fields["into"].queryset = others  # type: ignore[attr-defined]
