"""Lets a task's page show memories and link to its mail, though tasks know nothing of either."""

from typing import Any

from django import template

from mail_app.queries import visible_mails
from memory_app.queries import related
from tasks_app.models import Task

register = template.Library()


@register.inclusion_tag("memory/_related.html", takes_context=True)
def related_memories(context: template.RequestContext, text: str) -> dict[str, Any]:
    return {"hits": related(context["user"], text)}


@register.simple_tag(takes_context=True)
def mail_url(context: template.RequestContext, task: Task) -> str:
    """Empty for everyone but the person who got the mail, whoever owns the task now."""
    mail = visible_mails(context["user"]).filter(task=task).first()
    return mail.get_absolute_url() if mail else ""
