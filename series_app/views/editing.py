"""The form of a series, its live preview, and the buttons that change its state."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.queries import find
from assistant_site.core.web import Request, posted, render_form, respond
from series_app import actions, queries
from series_app.forms import PreviewForm, SeriesForm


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
    series = None if series_id is None else find(queries.visible_series(request.user), series_id)
    form = PreviewForm(request.GET, instance=series, user=request.user)
    return render(request, "series/_preview.html", {"form": form, "with_errors": True})


@require_POST
def pause(request: Request, series_id: int) -> HttpResponse:
    return respond(request, actions.pause_series(user=request.user, series_id=series_id))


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
