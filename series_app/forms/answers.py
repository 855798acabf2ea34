"""What the buttons of a warning send."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from series_app.detection import Key


class _Buttons(forms.Form):
    def sent(self) -> dict[str, Any]:
        """Buttons have no field to put a message beside, so this raises ValidationError."""
        if not self.is_valid():
            raise forms.ValidationError([text for field in self.errors.values() for text in field])
        return self.cleaned_data


class AnswerForm(_Buttons):
    catch_up = forms.BooleanField(required=False)
    until = forms.DateField(required=False)


class GenerateAllForm(_Buttons):
    keys = forms.CharField()

    def clean_keys(self) -> list[Key]:
        try:
            return [Key.parse(text) for text in self.cleaned_data["keys"].split(",")]
        except ValueError:
            raise forms.ValidationError(_("That names no date of a series.")) from None
