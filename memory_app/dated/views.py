"""The two answers to a note's date."""

from datetime import date

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from assistant_site.core.web import Request, respond
from memory_app import actions


class DayConverter:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return date.fromisoformat(value)

    def to_url(self, value: date | str) -> str:
        return str(value)


@require_POST
def make_task(request: Request, memory_id: int, day: date) -> HttpResponse:
    outcome = actions.make_task_of_date(user=request.user, memory_id=memory_id, day=day)
    return respond(request, outcome)


@require_POST
def decline(request: Request, memory_id: int, day: date) -> HttpResponse:
    return respond(request, actions.decline_date(user=request.user, memory_id=memory_id, day=day))
