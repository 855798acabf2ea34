"""Upcoming: a calendar of the next weeks, and one day of it in full."""

from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.views.decorators.http import require_safe

from assistant_site.core.web import Request, paged, render_page
from assistant_site.today import upcoming
from series_app.queries import coming_between
from tasks_app.models import validate_day
from tasks_app.queries import due_between, ranked
from tasks_app.rows import as_rows


@require_safe
def weeks(request: Request) -> HttpResponse:
    start = _asked_day(request, "from")
    monday, span = start - timedelta(start.weekday()), timedelta(weeks=upcoming.WEEKS)
    context = {
        "today": request.user.today(),
        "days": upcoming.weeks_from(request.user, monday),
        "earlier": monday - span,
        "later": monday + span,
    }
    return render_page(request, "today/upcoming.html", context)


@require_safe
def day(request: Request) -> HttpResponse:
    user, chosen = request.user, _asked_day(request, "on")
    page = paged(request, ranked(user, due_between(user, chosen, chosen)))
    context = {
        "day": chosen,
        "page": page,
        "rows": as_rows(user, page),
        "asking": coming_between(user, chosen, chosen),
    }
    return render_page(request, "today/day.html", context)


def _asked_day(request: Request, name: str) -> date:
    try:
        validate_day(asked := date.fromisoformat(request.GET.get(name, "")))
    except (ValueError, ValidationError):
        return request.user.today()
    return asked
