from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.db.models import BigIntegerField
from django.utils.translation import gettext_lazy as _

from assistant_site.core.text.clipping import printable
from assistant_site.core.web.forms import OwnedForm
from memory_app.models import LONGEST_PATH, MAX_TEXT_LENGTH, Category, Kind, Memory
from memory_app.queries import Filters


class MemoryForm(OwnedForm[Memory]):
    class Meta:
        model = Memory
        fields = ("text", "kind", "category", "project", "tags", "source")
        widgets = {
            "text": forms.Textarea({"rows": 20, "autofocus": True, "class": "sheet"}),
            "project": forms.TextInput({"list": "projects"}),
        }
        error_messages = {"text": {"required": _("Write something to remember.")}}


class AddForm(OwnedForm[Memory]):
    """Only the text is needed. The button that is pressed gives the kind."""

    class Meta:
        model = Memory
        fields = ("text", "kind", "category", "project", "tags")
        widgets = {
            "text": forms.Textarea({"rows": 1, "placeholder": _("Something to remember")}),
            "project": forms.TextInput({"list": "projects"}),
        }
        error_messages = {"text": {"required": _("Write something to remember.")}}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, auto_id="new-memory-%s", **kwargs)
        self.fields["kind"].required = self.fields["category"].required = False

    def clean_kind(self) -> str:
        return str(self.cleaned_data["kind"] or Kind.NOTE)

    def clean_category(self) -> str:
        return str(self.cleaned_data["category"] or Category.FACT)


class WordingForm(forms.Form):
    """The words of a note that is about to be made from others."""

    text = forms.CharField(
        label=_("Text"),
        validators=[MaxLengthValidator(MAX_TEXT_LENGTH)],
        widget=forms.Textarea({"rows": 12, "autofocus": True}),
    )
    category = forms.ChoiceField(label=_("Category"), choices=Category.choices)


class AcceptForm(WordingForm):
    supersedes_id = forms.IntegerField(required=False)


class _QueryField(forms.Field):
    """Keeps a final space, which says that the last word is whole."""

    def to_python(self, value: Any) -> str:
        return printable(value or "").lstrip()


class SearchForm(forms.Form):
    """The query and filters in a query string. An invalid filter is ignored."""

    q = _QueryField(required=False)
    category = forms.ChoiceField(choices=Category.choices, required=False)
    kind = forms.ChoiceField(choices=Kind.choices, required=False)
    project = forms.CharField(required=False)
    tag = forms.CharField(required=False, max_length=LONGEST_PATH)
    folder = forms.CharField(required=False, max_length=LONGEST_PATH, strip=False)
    list_id = forms.IntegerField(required=False, min_value=1, max_value=BigIntegerField.MAX_BIGINT)

    def asked(self) -> tuple[str, Filters]:
        self.full_clean()
        chosen = dict(self.cleaned_data)
        return chosen.pop("q"), Filters(**chosen)


class OptionsForm(forms.Form):
    by_meaning = forms.BooleanField(required=False)
    model_host = forms.CharField(required=False)
