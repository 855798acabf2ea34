from collections.abc import Sequence
from functools import partial
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assistant_site.capture.grammar import Capture
from assistant_site.capture.names import near_list
from assistant_site.capture.understanding import (
    Understood,
    lines_of,
    understand,
    understand_subtask,
)
from assistant_site.core.models import User
from tasks_app import sharing
from tasks_app.models import TaskList


class CaptureForm(forms.Form):
    """One line or a pasted list, and the list that the page was showing."""

    text = forms.CharField(error_messages={"required": _("Type something to add first.")})
    list = forms.ModelChoiceField(None, required=False)  # type: ignore[var-annotated]

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        self.list_is_gone = False
        self._meant: dict[str, str] = {}
        self.near_lists: dict[str, TaskList] = {}  # By the new name that is one letter off.
        self.fields["list"].queryset = sharing.visible_lists(user)  # type: ignore[attr-defined]

    def clean_text(self) -> Sequence[str]:
        if lines := lines_of(self.cleaned_data["text"]):
            return lines
        raise forms.ValidationError(self.fields["text"].error_messages["required"])

    def clean(self) -> None:
        """Keep the lines of a list that was deleted or unshared meanwhile: its page is gone too."""
        if self.errors.pop("list", None):
            self.list_is_gone, self.cleaned_data["list"] = True, None

    def understood(
        self, task_list: TaskList | None, *, most: int | None = None, as_subtasks: bool = False
    ) -> Sequence[Understood]:
        """Read the lines, which go on `task_list` unless they name another."""
        as_text = self.data.getlist("as_text")  # type: ignore[attr-defined]
        lines = self.cleaned_data["text"][:most]
        read = understand_subtask if as_subtasks else partial(understand, meant=self._meant)
        return [read(self.user, line, as_text=as_text, default_list=task_list) for line in lines]

    def captures(self) -> Sequence[Capture]:
        """Return the lines to store. Raise ValidationError to ask about a list's spelling.

        The buttons that answer send the names in doubt back, as `new_lists` or `misspelt`.
        """
        captures = [line.capture for line in self.understood(self.cleaned_data["list"])]
        names = dict.fromkeys(capture.list_name for capture in captures if capture.list_name)
        found = {name: near_list(self.user, name) for name in names}
        near = {name: task_list for name, task_list in found.items() if task_list}
        in_doubt = " ".join(near)
        if not near or self.data.get("new_lists") == in_doubt:
            return captures
        if self.data.get("misspelt") == in_doubt:
            self._meant = {name: sharing.name_with_owner(each) for name, each in near.items()}
            return [line.capture for line in self.understood(self.cleaned_data["list"])]
        self.near_lists = near
        question = _("There is no list #%(name)s. Did you mean %(list)s?")
        raise forms.ValidationError(
            [
                question % {"name": name, "list": each.label_for(self.user)}
                for name, each in near.items()
            ]
        )
