"""The Upcoming pages: a calendar of dated tasks and series, and one day of it in full."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.views.decorators.http import require_safe

from assistant_site.core.models import User
from assistant_site.core.web import Request, paged, render_page
from series_app.detection import SeriesFacts
from series_app.queries import asking_by_day, coming_between
from tasks_app.models import validate_day
from tasks_app.queries import as_rows, due_between, ranked

WEEKS = 5
_SHOWN_PER_DAY = 4


class DatedTask(NamedTuple):
    id: int
    text: str
    due_time: time | None


@dataclass(frozen=True)
class CalendarDay:
    date: date
    tasks: list[DatedTask]
    series: list[SeriesFacts]
    more: int  # How many did not fit.


@require_safe
def weeks(request: Request) -> HttpResponse:
    start = _asked_day(request, "from")
    monday, span = start - timedelta(start.weekday()), timedelta(weeks=WEEKS)
    context = {
        "today": request.user.today(),
        "days": _calendar(request.user, monday),
        "earlier": monday - span,
        "later": monday + span,
    }
    return render_page(request, "dashboard/upcoming.html", context)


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
    return render_page(request, "dashboard/day.html", context)


def _calendar(user: User, monday: date) -> list[CalendarDay]:
    days = [monday + timedelta(offset) for offset in range(7 * WEEKS)]
    tasks: dict[date | None, list[DatedTask]] = defaultdict(list)
    dated = due_between(user, days[0], days[-1]).values_list("due_on", "pk", "text", "due_time")
    for due_on, task_id, text, due_time in dated:
        tasks[due_on].append(DatedTask(task_id, text, due_time))
    series = asking_by_day(user, days[0], days[-1])
    return [_calendar_day(day, tasks[day], series.get(day, [])) for day in days]


def _calendar_day(day: date, tasks: list[DatedTask], series: list[SeriesFacts]) -> CalendarDay:
    shown = tasks[:_SHOWN_PER_DAY]
    asking = series[: _SHOWN_PER_DAY - len(shown)]
    return CalendarDay(day, shown, asking, more=len(tasks) + len(series) - len(shown) - len(asking))


def _asked_day(request: Request, name: str) -> date:
    """Return the date in a query parameter, or today if it is missing or invalid."""
    try:
        asked = date.fromisoformat(request.GET.get(name, ""))
        validate_day(asked)
    except (ValueError, ValidationError):
        return request.user.today()
    return asked
