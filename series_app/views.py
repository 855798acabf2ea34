"""The Series page, the page and the form of one series, and the buttons that answer a date.

Close has no view: it is a link back to the same page (see `panel.py`).
"""

from dataclasses import dataclass, replace
from datetime import date

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.errors import Missing
from assistant_site.core.models import User
from assistant_site.core.queries import find, household
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web import (
    Request,
    paged,
    posted,
    render_form,
    render_page,
    respond,
    return_url,
)
from assistant_site.core.web.paging import PAGE_SIZE
from series_app import actions, panel, queries
from series_app.date_strip import answered_cells, coming_cells, unwritten_cells
from series_app.detection import Fault, Key, NoteKind
from series_app.explanations import diagnostic_words, in_turn, note_words, owed_words
from series_app.forms import AnswerForm, GenerateAllForm, LastDoneForm, PreviewForm, SeriesForm
from series_app.models import Series
from series_app.panel import GENERATED, question_of, whose_words, with_key
from series_app.standing import Standing
from tasks_app.queries import visible_tasks
from tasks_app.sharing import prepare_to_show


@dataclass(frozen=True)
class _Listed:
    """A series as a page lists it, with the reason why it is silent, if it is."""

    standing: Standing
    silence: str = ""
    can_move_on: bool = False
    is_stuck: bool = False
    whose: str = ""


@require_safe
def index(request: Request) -> HttpResponse:
    user, words = request.user, one_line(request.GET.get("q", ""))
    due = panel.context(request, most=PAGE_SIZE)
    page = paged(request, queries.search_series(user, words))
    stuck_ids = due["stuck_ids"][:PAGE_SIZE]
    stuck = list(queries.search_series(user).filter(pk__in=stuck_ids)) if stuck_ids else []
    context = {
        **due,
        "today": user.today(),
        "words": words,
        "page": page,
        "listed": _listed(user, page.items),
        "stuck": _listed(user, stuck),
    }
    return render_page(request, "series/index.html", context)


@require_safe
def detail(request: Request, series_id: int) -> HttpResponse:
    user = request.user
    [listed] = _listed(user, [find(queries.visible_series(user), series_id)])
    standing = listed.standing
    answers = standing.series.occurrences.select_related("answered_by").order_by("-due_on")
    page = paged(request, answers)
    cells = answered = answered_cells(user, page.items)
    if page.number == 1:
        cells = answered + unwritten_cells(standing) + coming_cells(standing.next_dates)
    context = {
        "series": standing.series,
        "standing": standing,
        "one": listed,
        "takers": household().filter(pk__in=standing.duty.takers),
        "question": question_of(standing, user.today()),
        "page": page,
        "answered": answered,
        "cells": sorted(cells, key=lambda cell: cell.day),
        "legend": list(dict.fromkeys(cell.mark for cell in cells)),
    }
    return render_page(request, "series/detail.html", context)


@require_safe
def of_task(request: Request, task_id: int) -> HttpResponse:
    """Redirect to the series that made a task. The tasks app knows no series, so it links here."""
    task = find(visible_tasks(request.user), task_id)
    for occurrence in queries.visible_occurrences(request.user).filter(task=task):
        return redirect("series:detail", occurrence.series_id)
    messages.warning(request, str(Missing()))
    return redirect(task)


@require_http_methods(["GET", "POST"])
def add(request: Request) -> HttpResponse:
    form = SeriesForm(posted(request), user=request.user)
    if form.is_valid():
        outcome = actions.add_series(user=request.user, **form.series_values)
        return respond(request, outcome, to=outcome.subject.get_absolute_url())
    return render_form(
        request, "series/_form.html", form, title=_("New series"), back="series:index"
    )


@require_http_methods(["GET", "POST"])
def edit(request: Request, series_id: int) -> HttpResponse:
    user = request.user
    series = find(queries.visible_series(user), series_id)
    form, page = SeriesForm(posted(request), instance=series, user=user), series.get_absolute_url()
    if form.is_valid():
        outcome = actions.edit_series(user=user, series_id=series_id, **form.series_values)
        return respond(request, outcome, to=page)
    return render_form(request, "series/_form.html", form, title=_("Edit series"), back=page)


@require_safe
def preview(request: Request, series_id: int | None = None) -> HttpResponse:
    """Render the next dates of the rule that is being typed."""
    series = None if series_id is None else find(queries.visible_series(request.user), series_id)
    form = PreviewForm(request.GET, instance=series, user=request.user)
    return render(request, "series/_preview.html", {"form": form, "with_errors": True})


@require_POST
def pause(request: Request, series_id: int) -> HttpResponse:
    until = AnswerForm(request.POST).sent()["until"]
    return respond(
        request, actions.pause_series(user=request.user, series_id=series_id, until=until)
    )


@require_POST
def keep_paused(request: Request, series_id: int) -> HttpResponse:
    return respond(request, actions.keep_paused(user=request.user, series_id=series_id))


@require_POST
def last_done(request: Request, series_id: int) -> HttpResponse:
    day = LastDoneForm(request.POST).sent()["day"]
    return respond(
        request, actions.edit_series(user=request.user, series_id=series_id, last_done_on=day)
    )


@require_POST
def resume(request: Request, series_id: int) -> HttpResponse:
    return respond(request, actions.resume_series(user=request.user, series_id=series_id))


@require_POST
def end(request: Request, series_id: int) -> HttpResponse:
    return respond(request, actions.end_series(user=request.user, series_id=series_id))


@require_POST
def move_on(request: Request, series_id: int) -> HttpResponse:
    return respond(request, actions.move_series_on(user=request.user, series_id=series_id))


@require_POST
def delete(request: Request, series_id: int) -> HttpResponse:
    outcome = actions.delete_series(user=request.user, series_id=series_id)
    return respond(request, outcome, to=reverse("series:index"))


@require_POST
def generate(request: Request, key: Key) -> HttpResponse:
    catch_up = AnswerForm(request.POST).sent()["catch_up"]
    outcome = actions.generate_occurrence(user=request.user, key=key, catch_up=catch_up)
    return respond(request, outcome, to=with_key(return_url(request), GENERATED, key))


@require_POST
def finish(request: Request, key: Key) -> HttpResponse:
    return respond(request, actions.finish_occurrence(user=request.user, key=key))


@require_POST
def generate_all(request: Request) -> HttpResponse:
    keys = GenerateAllForm(request.POST).sent()["keys"]
    return respond(request, actions.generate_all(user=request.user, keys=keys))


@require_safe
def defer_choices(request: Request, key: Key) -> HttpResponse:
    """Show what Defer opens. A date that has been answered meanwhile gets no choices."""
    user = request.user
    [standing] = queries.standings([find(queries.visible_series(user), key.series_id)])
    context = {
        "question": question_of(standing, user.today()) if standing.key == key else None,
        "here": return_url(request, "series:index"),
        "takes_focus": True,
    }
    return render(request, "series/_defer.html", context)


@require_POST
def defer(request: Request, key: Key) -> HttpResponse:
    until = AnswerForm(request.POST).sent()["until"]
    return respond(request, actions.defer_occurrence(user=request.user, key=key, until=until))


@require_POST
def ignore(request: Request, key: Key) -> HttpResponse:
    catch_up = AnswerForm(request.POST).sent()["catch_up"]
    return respond(
        request, actions.ignore_occurrence(user=request.user, key=key, catch_up=catch_up)
    )


def _listed(user: User, rows: list[Series]) -> list[_Listed]:
    prepare_to_show(rows)
    today = user.today()
    found = queries.standings(rows)
    whose = whose_words(user, found)
    return [replace(_explained(one, today), whose=whose[one.facts.id]) for one in found]


def _explained(standing: Standing, today: date) -> _Listed:
    detected = queries.detect([standing], today)
    for note in detected.notes:
        taken = note.kind is NoteKind.TAKEN
        owed = "" if taken else owed_words(standing.count_overdue(today))
        why = note_words(note, standing.facts.paused_until)
        return _Listed(standing, str(in_turn(why, owed)), can_move_on=taken, is_stuck=taken)
    for diagnostic in detected.diagnostics:
        movable = diagnostic.fault is not Fault.INVALID_RULE
        return _Listed(standing, diagnostic_words(diagnostic), can_move_on=movable, is_stuck=True)
    return _Listed(standing)
