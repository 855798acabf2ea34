"""The box that adds a task, a series or a memory, and its preview."""

from dataclasses import replace
from datetime import date

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from assistant_site.capture import actions
from assistant_site.capture.forms import CaptureForm
from assistant_site.capture.grammar.absence import read_absence
from assistant_site.capture.names import completions
from assistant_site.capture.preview import chips
from assistant_site.core.lateness import acted_on
from assistant_site.core.queries import find
from assistant_site.core.web import Request, go_back, render_form, respond
from memory_app.models import Memory
from memory_app.views import offer_to_replace
from tasks_app.queries import visible_tasks

_LINES_PREVIEWED = 12


@require_POST
def add(request: Request) -> HttpResponse:
    user = request.user
    form = CaptureForm(request.POST, user=user)
    absence = _absence(request)
    if absence:
        return go_back(request, reverse("series:away", query=absence))
    if form.is_valid():
        try:
            outcome = actions.store_captures(
                user=user, captures=form.captures(), default_list=form.cleaned_data["list"]
            )
        except ValidationError as error:
            form.add_error("text", error)
        else:
            if form.list_is_gone:
                said = _("That list is gone, so this is not on it.")
                outcome = replace(outcome, message=f"{said} {outcome.message}")
            first, *others = outcome.subject
            if isinstance(first, Memory) and not others:
                return respond(request, outcome, offer_to_replace(request, first))
            return respond(request, outcome)
    typed = request.POST.get("text", "")
    task_list = form.cleaned_data.get("list")
    return render_form(
        request, "capture/_box.html", form, title=_("Add"), typed=typed, box_list=task_list
    )


@require_POST
def add_subtask(request: Request, task_id: int) -> HttpResponse:
    user = request.user
    parent = find(visible_tasks(user), task_id)
    form = CaptureForm(request.POST, user=user, auto_id="subtask-%s")
    if form.is_valid():
        captures = [line.capture for line in form.understood(parent.task_list, as_subtasks=True)]
        try:
            outcome = actions.store_captures(
                user=user, captures=captures, default_list=parent.task_list, parent=parent
            )
        except ValidationError as error:
            form.add_error("text", error)
        else:
            return respond(request, outcome)
    return render_form(request, "tasks/_subtask_form.html", form, title=parent.text, task=parent)


@require_POST
def preview(request: Request) -> HttpResponse:
    """Show what would be added. It takes a POST because a pasted list does not fit in a URL."""
    form = CaptureForm(request.POST, user=request.user)
    as_subtasks = "subtask" in request.POST
    if not form.is_valid():
        return HttpResponse()
    absence = None if as_subtasks else _absence(request)
    if absence:
        return render(request, "capture/_preview.html", {"absence": absence})
    task_list = form.cleaned_data["list"]
    lines = form.understood(task_list, most=_LINES_PREVIEWED, as_subtasks=as_subtasks)
    shown = [(line.capture, chips(request.user, line, task_list)) for line in lines]
    count = len(form.cleaned_data["text"])
    return render(request, "capture/_preview.html", {"lines": shown, "count": count})


@require_safe
def names(request: Request) -> HttpResponse:
    """List the words that the box can complete."""
    return render(request, "capture/_names.html", {"words": completions(request.user)})


def _absence(request: Request) -> dict[str, date] | None:
    """Return the days that the line announces an absence for, as the Away page takes them."""
    user, line = request.user, request.POST.get("text", "")
    days = read_absence(line, today=acted_on(user.zone), date_order=user.date_order)
    return {"first_on": days[0], "last_on": days[1]} if days else None
