"""What the sidebar shows beside its links."""

from dataclasses import dataclass

from django import template

from assistant_site.core.web import Request
from tasks_app import queries
from tasks_app.models import Status, TaskList

register = template.Library()


@dataclass(frozen=True)
class Sidebar:
    """`pressing` counts the open tasks that are late or due today."""

    pressing: int
    lists: list[tuple[TaskList, int]]


@register.simple_tag
def read_sidebar(request: Request) -> Sidebar:
    user = request.user
    pressing = queries.live_tasks(user).filter(status=Status.OPEN, due_on__lte=user.today())
    return Sidebar(pressing.count(), queries.lists_with_counts(user))
