"""The one box that takes a task, a series or a memory."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from assistant_site.capture import actions
from assistant_site.capture.preview import (
    Understood,
    chips,
    lines_of,
    understand,
    understand_subtask,
)
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.web import Request, render_form, respond
from memory_app.models import Memory
from memory_app.views import offer_to_replace
from tasks_app import sharing
from tasks_app.queries import visible_tasks


class CaptureForm(forms.Form):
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


_LINES_PREVIEWED = 12


@require_POST
def add(request: Request) -> HttpResponse:
    user = request.user
    form = CaptureForm(request.POST, user=user)
    if form.is_valid():
        captures = [line.capture for line in form.understood()]
        try:
            outcome = actions.store_captures(
                user=user, captures=captures, default_list=form.cleaned_data["list"]
            )
        except ValidationError as error:
            form.add_error("text", error)
        else:
            first, *others = outcome.subject
            offer = (
                offer_to_replace(request, first)
                if isinstance(first, Memory) and not others
                else None
            )
            return respond(request, outcome, offer)
    typed = request.POST.get("text", "")
    list_id = None if form.has_error("list") else request.POST.get("list")
    return render_form(
        request, "capture/_box.html", form, title=gettext("Add"), typed=typed, list_id=list_id
    )


@require_POST
def add_subtask(request: Request, task_id: int) -> HttpResponse:
    user = request.user
    parent = find(visible_tasks(user), task_id)
    form = CaptureForm(request.POST, user=user, auto_id="subtask-%s")
    if form.is_valid():
        captures = [line.capture for line in form.understood(as_subtasks=True)]
        try:
            outcome = actions.store_captures(user=user, captures=captures, parent=parent)
        except ValidationError as error:
            form.add_error("text", error)
        else:
            return respond(request, outcome)
    return render_form(request, "tasks/_subtask_form.html", form, title=parent.text, task=parent)


@require_POST
def preview(request: Request) -> HttpResponse:
    """Changes nothing. It is a POST because a pasted list does not fit in an address."""
    form = CaptureForm(request.POST, user=request.user)
    as_subtasks = "subtask" in request.POST
    lines = form.understood(_LINES_PREVIEWED, as_subtasks=as_subtasks) if form.is_valid() else ()
    shown = [(line.capture.text, chips(request.user, line)) for line in lines]
    count = len(form.cleaned_data["text"]) if lines else 0
    return render(request, "capture/_preview.html", {"lines": shown, "count": count})
