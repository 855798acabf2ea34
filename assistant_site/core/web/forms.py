"""What the forms of the pages and the admin have in common."""

from typing import Any, TypeVar

from django import forms
from django.forms.renderers import TemplatesSetting

from assistant_site.core.models import Owned, Recorded, User
from assistant_site.core.web.versioned import VersionedForm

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


class OwnedForm(VersionedForm[Row]):
    """Validates a row as one person's, and notices when it changed while the form was open."""

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **{"label_suffix": "", **kwargs})
        self.user = user
        for field in self.fields.values():
            field.widget.attrs.pop("maxlength", None)  # With it, a browser cuts a paste in silence.
        if self.instance._state.adding and isinstance(self.instance, Owned):
            self.instance.owner = user

    def _get_validation_exclusions(self) -> set[str]:
        """The owner is no field of the form, but constraints that name it must be checked."""
        return set(super()._get_validation_exclusions()) - {"owner"}  # type: ignore[misc]
