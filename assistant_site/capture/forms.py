from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assistant_site.capture.understanding import (
    Understood,
    lines_of,
    understand,
    understand_subtask,
)
from assistant_site.core.models import User
from tasks_app import sharing


class CaptureForm(forms.Form):
    """One line or a pasted list, and the list that the page was showing."""

    text = forms.CharField(error_messages={"required": _("Type something to add first.")})
    list = forms.ModelChoiceField(  # type: ignore[var-annotated]
        None,
        required=False,
        error_messages={
            "invalid_choice": _(
                "That list is no longer yours to see. Add again to keep this on no list."
            )
        },
    )

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        self.fields["list"].queryset = sharing.visible_lists(user)  # type: ignore[attr-defined]

    def clean_text(self) -> Sequence[str]:
        if lines := lines_of(self.cleaned_data["text"]):
            return lines
        raise forms.ValidationError(self.fields["text"].error_messages["required"])

    def understood(
        self, most: int | None = None, *, as_subtasks: bool = False
    ) -> Sequence[Understood]:
        as_text = self.data.getlist("as_text")  # type: ignore[attr-defined]
        lines = self.cleaned_data["text"][:most]
        read = understand_subtask if as_subtasks else understand
        return [read(self.user, line, as_text=as_text) for line in lines]
