"""The form of the import page."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assistant_site.transfer.report import FORMAT_LABELS

MOST_UPLOAD_BYTES = 200 * 1024**2


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    widget = _FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        files = [clean_one(file, initial) for file in data or [None]]
        if sum(file.size for file in files) > MOST_UPLOAD_BYTES:
            raise forms.ValidationError(
                _("That is more than 200 MB. Import it in parts, or with “forenoon import”.")
            )
        return files


class UploadForm(forms.Form):
    file = _FilesField(
        label=_("Drop files here, or choose them"),
        help_text=_("Up to 200 MB. Zip a folder first. Nothing is stored until you confirm."),
    )
    format_name = forms.ChoiceField(
        label=_("Read as"),
        required=False,
        choices=[
            ("", _("Tell from the content")),
            *((name, label) for name, label in FORMAT_LABELS.items() if name != "mail"),
        ],
    )
    mail_folder = forms.CharField(
        label=_("Mail folder"),
        required=False,
        max_length=100,
        help_text=_("Where the provider had filed this mail, such as Junk."),
    )
