"""The widgets and base forms that the pages and the admin share."""

import hashlib
from typing import Any, TypeVar, cast
from urllib.parse import parse_qs, urlencode

from django import forms
from django.db.models import Model
from django.forms.renderers import TemplatesSetting
from django.http import QueryDict
from django.utils.translation import gettext as _

from assistant_site.core.models import Owned, Recorded, User
from assistant_site.core.text.merging import MOST_LINES, line_marks, merge_lines

ModelT = TypeVar("ModelT", bound=Model)
RecordedT = TypeVar("RecordedT", bound=Recorded)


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
    """Checks the values that a row of buttons sends."""

    def sent(self) -> dict[str, Any]:
        """Return the cleaned data, or raise ValidationError: there is no field to show it by."""
        if not self.is_valid():
            raise forms.ValidationError([text for field in self.errors.values() for text in field])
        return self.cleaned_data


class VersionedForm(forms.ModelForm[ModelT]):
    """A form whose hidden `version` says what each field showed when it was opened.

    If any of those values has changed since, nothing is saved. The form comes back with the
    person's own edits on top of the stored values, and saving it again is safe. Where both
    changed a text area, it holds the lines of both. Where both changed a field of one line, the
    stored words are quoted beside it.
    """

    version = forms.CharField(widget=forms.HiddenInput, required=False)

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        """Work the version out late, when subclasses have set their fields and initial values."""
        if field_name != "version":
            return super().get_initial_for_field(field, field_name)
        if self.instance._state.adding:
            return None
        digests = {one.name: _digests(_stored(one)) or [""] for one in self._edited_fields()}
        for one in self._edited_fields():
            if isinstance(one.field.widget, forms.Textarea):
                marks = line_marks("".join(_stored(one)))
                digests[f"{one.name}.lines"] = [".".join(marks[:MOST_LINES])]
        return urlencode(digests, doseq=True)

    def full_clean(self) -> None:
        stale = self._merge() if self.is_bound else []
        super().full_clean()
        for field in stale:
            is_typed = field.widget_type == "text"
            stored = _stored(field)
            if is_typed and stored and stored != _texts(field, field.data):
                message = _("Meanwhile, this was saved as “%(text)s”.")
                self.add_error(field.name, message % {"text": stored[0]})
        if stale:
            message = _(
                "This changed while you were editing: %(fields)s. Your own edits are kept, and "
                "the other fields show what is stored. Check them and save again."
            )
            self.add_error(None, message % {"fields": ", ".join(str(one.label) for one in stale)})

    def clean(self) -> dict[str, Any]:
        super().clean()
        self.cleaned_data.pop("version", None)
        return self.cleaned_data

    def _edited_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name != "version"]

    def _merge(self) -> list[forms.BoundField]:
        """Bring the sent data up to date, and return the fields that were stale."""
        if self.instance._state.adding:
            return []
        opened = parse_qs(self["version"].data or "", keep_blank_values=True)
        stale = {}
        for field in self._edited_fields():
            seen = set(opened.get(field.name, ())) - {""}
            if field.name in opened and seen != set(_digests(_stored(field))):
                stale[field] = _merged(field, seen, opened.get(f"{field.name}.lines"))
        if stale:
            self.data = data = cast("QueryDict", self.data).copy()
            data[self["version"].html_name] = self["version"].initial
            for field, texts in stale.items():
                data.setlist(field.html_name, texts)
        return list(stale)


class OwnedForm(VersionedForm[RecordedT]):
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


def _merged(field: forms.BoundField, seen: set[str], lines: list[str] | None) -> list[str]:
    """Return the stored value unless the person changed it. A list of ticks goes tick by tick."""
    stored, sent = _stored(field), _texts(field, field.data)
    if getattr(field.field.widget, "allow_multiple_selected", False):
        kept = [text for text in stored if text in sent or _digest(text) not in seen]
        return kept + [text for text in sent if text not in kept and _digest(text) not in seen]
    if set(_digests(sent)) == seen:
        return stored or [""]
    if lines:
        return [merge_lines(lines[0].split(".", MOST_LINES), "".join(sent), "".join(stored))]
    return sent or [""]


def _stored(field: forms.BoundField) -> list[str]:
    return _texts(field, field.field.prepare_value(field.initial))


def _texts(field: forms.BoundField, value: Any) -> list[str]:
    """Return a value as a browser would send it, leaving out what is empty."""
    widget = field.field.widget
    if isinstance(widget, forms.CheckboxInput):
        return ["on"] if value else []
    shown: Any = widget.format_value(value)
    return [str(text) for text in (shown if isinstance(shown, list) else [shown]) if text]


def _digests(texts: list[str]) -> list[str]:
    return [_digest(text) for text in texts]


def _digest(text: str) -> str:
    """Browsers change line endings, and fields strip spaces, so neither counts as an edit."""
    plain = "\n".join(text.strip().splitlines())
    return hashlib.sha256(plain.encode(errors="replace")).hexdigest()[:12]
