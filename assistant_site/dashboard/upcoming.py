"""The Upcoming pages: a calendar or agenda of dated tasks and series, and one day of it in full."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import F
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from assistant_site.core.models import User
from assistant_site.core.snapshot import read_once
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web import Request, paged, render_page
from series_app.detection import Key
from series_app.models import Series
from series_app.queries import coming_between, running_by
from tasks_app.live import live_tasks_page
from tasks_app.models import validate_day
from tasks_app.queries import as_rows, due_between

WEEKS = 5
_SHOWN_PER_DAY = 6
_LONGEST_TITLE = 60


class Entry(NamedTuple):
    """A dated task, or a date that a series will ask about."""

    id: int
    text: str
    due_time: time | None
    is_series: bool = False
    key: Key | None = None  # Set if the date has come and is the series' next, so it can be ticked.

    @property
    def title(self) -> str:
        return one_line(self.text, _LONGEST_TITLE)

    @property
    def url(self) -> str:
        return _address("series:detail" if self.is_series else "tasks:detail", self.id)


@dataclass(frozen=True)
class CalendarDay:
    date: date
    entries: list[Entry]
    more: int  # How many did not fit.


@require_safe
@live_tasks_page
def weeks(request: Request) -> HttpResponse:
    start = _asked_day(request, "from")
    monday, span = start - timedelta(start.weekday()), timedelta(weeks=WEEKS)
    days, daily = _calendar(request.user, monday)
    context = {
        "today": request.user.today(),
        "days": days,
        "daily": daily,
        "earlier": monday - span,
        "later": monday + span,
    }
    return render_page(request, "dashboard/upcoming.html", context)


@require_safe
def day(request: Request) -> HttpResponse:
    user, chosen = request.user, _asked_day(request, "on")
    tasks = due_between(user, chosen, chosen)
    page = paged(request, tasks.order_by(F("due_time").asc(nulls_last=True), "-weight", "pk"))
    context = {
        "day": chosen,
        "page": page,
        "rows": as_rows(user, page),
        "asking": sorted(
            (one.series for one in coming_between(user, chosen, chosen)), key=_by_the_clock
        ),
    }
    return render_page(request, "dashboard/day.html", context)


def _calendar(user: User, monday: date) -> tuple[list[CalendarDay], list[Series]]:
    """Return the days, and apart from them the series that would be on nearly every one."""
    days = [monday + timedelta(offset) for offset in range(7 * WEEKS)]
    entries: dict[date | None, list[Entry]] = defaultdict(list)
    dated = due_between(user, days[0], days[-1]).values_list("due_on", "pk", "text", "due_time")
    for due_on, task_id, text, due_time in dated:
        entries[due_on].append(Entry(task_id, text, due_time))
    daily, today = [], user.today()
    for standing in running_by(user, days[-1]):
        series, key = standing.series, standing.key
        dates = standing.dates_for(user, days[0], days[-1])
        if _is_daily(dates):
            daily.append(series)
            continue
        entry = Entry(series.pk, series.name, series.due_time, is_series=True)
        for due_on in dates:
            is_due = key and key.day == due_on <= today
            entries[due_on].append(entry._replace(key=key) if is_due else entry)
    return [_calendar_day(day, entries[day]) for day in days], sorted(daily, key=_by_the_clock)


def _is_daily(dates: list[date]) -> bool:
    """Return True if five of the sorted dates fall within one week."""
    return any((fifth - first).days < 7 for first, fifth in zip(dates, dates[4:], strict=False))


def _calendar_day(day: date, entries: list[Entry]) -> CalendarDay:
    shown = sorted(entries, key=_by_the_clock)[:_SHOWN_PER_DAY]
    return CalendarDay(day, shown, more=len(entries) - len(shown))


@read_once  # A series is on many days.
def _address(view: str, row_id: int) -> str:
    return reverse(view, args=[row_id])


def _by_the_clock(entry: Entry | Series) -> time:
    return time.max if entry.due_time is None else entry.due_time


def _asked_day(request: Request, name: str) -> date:
    """Return the date in a query parameter, or today if it is missing or invalid."""
    try:
        asked = date.fromisoformat(request.GET.get(name, ""))
        validate_day(asked)
    except (ValueError, ValidationError):
        return request.user.today()
    return asked
