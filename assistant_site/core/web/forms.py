"""What the forms of the pages and the admin have in common."""

from typing import Any, TypeVar

from django import forms
from django.forms.renderers import TemplatesSetting
from django.utils.translation import gettext as _

from assistant_site.core.history import fingerprint
from assistant_site.core.models import Owned, Recorded, User

Row = TypeVar("Row", bound=Recorded)


class Renderer(TemplatesSetting):
    form_template_name = "core/_form.html"
    field_template_name = "core/_field.html"


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")


class TimeInput(forms.TimeInput):
    input_type = "time"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%H:%M")


class ButtonsForm(forms.Form):
    def sent(self) -> dict[str, Any]:
        """Buttons have no field to put a message beside, so this raises ValidationError."""
        if not self.is_valid():
            raise forms.ValidationError([text for field in self.errors.values() for text in field])
        return self.cleaned_data


class OwnedForm(forms.ModelForm[Row]):
    """Validates a row as one person's, and notices when it changed while the form was open."""

    version = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **{"label_suffix": "", **kwargs})
        self.user = user
        for field in self.fields.values():
            field.widget.attrs.pop("maxlength", None)  # With it, a browser cuts a paste in silence.
        if not self.instance._state.adding:
            self.initial["version"] = fingerprint(self.instance)
        elif isinstance(self.instance, Owned):
            self.instance.owner = user

    def clean(self) -> dict[str, Any]:
        super().clean()
        seen, current = self.cleaned_data.pop("version", ""), self.initial.get("version")
        if seen and seen != current:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data[self.add_prefix("version")] = current
            raise forms.ValidationError(
                _("This changed while you were editing. Save again to overwrite that change.")
            )
        return self.cleaned_data

    def _get_validation_exclusions(self) -> set[str]:
        """The owner is no field of the form, but constraints that name it must be checked."""
        return set(super()._get_validation_exclusions()) - {"owner"}  # type: ignore[misc]
