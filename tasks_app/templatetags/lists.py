"""The name of a list, with its owner's where it is someone else's."""

from django import template

from assistant_site.core.models import User
from tasks_app.models import Plan, TaskList

register = template.Library()

register.filter("label_for", TaskList.label_for)


@register.filter
def list_label(plan: Plan, viewer: User) -> str:
    return plan.list_label(viewer)
