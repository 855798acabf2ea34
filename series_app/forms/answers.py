"""What the buttons of a warning send."""

from django import forms
from django.utils.translation import gettext as _

from assistant_site.core.web.forms import ButtonsForm
from series_app.detection import Key


class AnswerForm(ButtonsForm):
    catch_up = forms.BooleanField(required=False)
    until = forms.DateField(required=False)


class GenerateAllForm(ButtonsForm):
    keys = forms.CharField()

    def clean_keys(self) -> list[Key]:
        try:
            return [Key.parse(text) for text in self.cleaned_data["keys"].split(",")]
        except ValueError:
            raise forms.ValidationError(_("That names no date of a series.")) from None
