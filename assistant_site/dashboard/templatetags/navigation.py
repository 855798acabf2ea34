"""What the sidebar shows beside its links."""

from dataclasses import dataclass

from django import template

from tasks_app import queries
from tasks_app.models import Status, TaskList

register = template.Library()


@dataclass(frozen=True)
class Sidebar:
    """`pressing` counts the open tasks that are late or due today."""

    pressing: int
    lists: list[tuple[TaskList, int]]


@register.simple_tag(takes_context=True)
def read_sidebar(context: template.Context) -> Sidebar:
    """Return the sidebar's counts. A page that knows `pressing` already saves a query."""
    user, pressing = context["user"], context.get("pressing")
    if pressing is None:
        tasks = queries.live_tasks(user).filter(status=Status.OPEN, due_on__lte=user.today())
        pressing = tasks.count()
    return Sidebar(pressing, queries.lists_with_counts(user))
