"""The Series page, and the page of one series."""

from dataclasses import dataclass
from datetime import date

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from assistant_site.core.errors import Missing
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web import Request, paged, render_page
from assistant_site.core.web.paging import PAGE_SIZE
from series_app import panel, queries, strip
from series_app.detection import Fault, NoteKind
from series_app.models import Series
from series_app.rows import question_of
from series_app.standing import Standing, detect, standings
from series_app.wording import NOTES, diagnostic_words, in_turn, owed_words
from tasks_app.queries import visible_tasks
from tasks_app.sharing import prepare_to_show


@dataclass(frozen=True)
class _Listed:
    """A series, and why it is silent if detection has something to say."""

    standing: Standing
    silence: str = ""
    can_move_on: bool = False
    is_stuck: bool = False


@require_safe
def index(request: Request) -> HttpResponse:
    user, words = request.user, one_line(request.GET.get("q", ""))
    due = panel.context(request, most=PAGE_SIZE)
    page = paged(request, queries.search_series(user, words))
    stuck_ids = due["stuck_ids"][:PAGE_SIZE]
    stuck = list(queries.search_series(user).filter(pk__in=stuck_ids)) if stuck_ids else []
    context = {
        **due,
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
    answered = strip.answered_cells(user, page.items)
    cells = answered + (strip.coming_cells(standing.next_dates) if page.number == 1 else [])
    context = {
        "series": standing.series,
        "standing": standing,
        "one": listed,
        "question": question_of(standing, user.today()),
        "page": page,
        "answered": answered,
        "cells": sorted(cells, key=lambda cell: cell.day),
        "legend": list({id(cell.mark): cell.mark for cell in cells}.values()),
    }
    return render_page(request, "series/detail.html", context)


@require_safe
def of_task(request: Request, task_id: int) -> HttpResponse:
    """A task cannot name its series, so its page links here."""
    task = find(visible_tasks(request.user), task_id)
    for occurrence in queries.visible_occurrences(request.user).filter(task=task):
        return redirect("series:detail", occurrence.series_id)
    messages.warning(request, str(Missing()))
    return redirect(task)


def _listed(user: User, rows: list[Series]) -> list[_Listed]:
    prepare_to_show(rows)
    today = user.today()
    return [_explained(standing, today) for standing in standings(rows)]


def _explained(standing: Standing, today: date) -> _Listed:
    detected = detect([standing], today)
    for note in detected.notes:
        taken = note.kind is NoteKind.TAKEN
        words = in_turn(
            NOTES[note.kind], "" if taken else owed_words(standing.count_overdue(today))
        )
        return _Listed(standing, str(words), can_move_on=taken, is_stuck=taken)
    for diagnostic in detected.diagnostics:
        movable = diagnostic.fault is not Fault.INVALID_RULE
        return _Listed(standing, diagnostic_words(diagnostic), can_move_on=movable, is_stuck=True)
    return _Listed(standing)
