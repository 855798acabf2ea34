"""What the sidebar shows beside its links."""

from dataclasses import dataclass
from datetime import date

from django import template

from tasks_app import queries
from tasks_app.models import TaskList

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
        pressing = queries.due_between(user, date.min, user.today()).count()
    return Sidebar(pressing, queries.lists_with_counts(user))
