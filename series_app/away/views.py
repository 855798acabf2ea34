"""The Away page, which previews and saves an absence, and the review for coming back."""

from copy import copy
from http import HTTPStatus
from typing import Any

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from assistant_site.core.queries import find
from assistant_site.core.web import Request, posted, render_page, respond
from series_app.away import actions
from series_app.away.forms import DaysForm, ReviewForm, TasksForm, WishesForm
from series_app.models import Absence
from series_app.people import coming_absences, own_absences


@require_http_methods(["GET", "POST"])
def absence(request: Request, absence_id: int | None = None) -> HttpResponse:
    """Preview the days that are given, and save them once each series' choice has been seen."""
    user, sent = request.user, posted(request)
    stored = find(own_absences(user), absence_id) if absence_id else None
    given = sent or (request.GET if "first_on" in request.GET else None)
    days = DaysForm(given, instance=copy(stored) or Absence(owner=user), label_suffix="")
    context: dict[str, Any] = {
        "days": days,
        "stored": stored,
        "absences": coming_absences(user),
    }
    if days.is_valid() or (stored and not days.is_bound):
        form = WishesForm(given, user=user, absence=days.instance)
        tasks = TasksForm(given, user=user, absence=days.instance)
        is_ready = form.was_seen_whole and form.is_valid() and tasks.is_valid()
        if sent and "preview" not in sent and is_ready:
            outcome = actions.set_absence(
                user=user,
                first_on=days.instance.first_on,
                last_on=days.instance.last_on,
                wishes=form.wishes,
                put_off=tasks.put_off,
                handed_over=tasks.handed_over,
                absence_id=absence_id,
            )
            return respond(request, outcome, to=reverse("series:away"))
        context.update(form=form, tasks=tasks.rows)
    status = HTTPStatus.UNPROCESSABLE_ENTITY if sent and days.errors else HTTPStatus.OK
    fragments = {"falls-due": "series/_falls_due.html"}
    return render_page(request, "series/away.html", context, fragments=fragments, status=status)


@require_POST
def cancel(request: Request, absence_id: int) -> HttpResponse:
    outcome = actions.cancel_absence(user=request.user, absence_id=absence_id)
    return respond(request, outcome, to=reverse("series:away"))


@require_POST
def come_back(request: Request, absence_id: int) -> HttpResponse:
    outcome = actions.come_back(user=request.user, absence_id=absence_id)
    return respond(request, outcome, to=reverse("series:review"))


@require_http_methods(["GET", "POST"])
def review(request: Request) -> HttpResponse:
    form = ReviewForm(posted(request), user=request.user)
    if form.is_valid():
        outcome = actions.catch_up(user=request.user, series=form.catch_ups, tasks=form.moves)
        return respond(request, outcome, to=reverse("today:index"))
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
    return render_page(request, "series/review.html", {"form": form}, status=status)
