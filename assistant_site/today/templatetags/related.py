"""Lets a task's page show memories and link to its mail, though tasks know nothing of either."""

from typing import Any

from django import template

from mail_app.queries import task_offers, visible_mails
from memory_app.queries import related
from tasks_app.models import Source, Task

register = template.Library()


@register.inclusion_tag("memory/_related.html", takes_context=True)
def related_memories(context: template.RequestContext, text: str) -> dict[str, Any]:
    return {"hits": related(context["user"], text)}


@register.inclusion_tag("mail/_task_offers.html", takes_context=True)
def mail_offers(context: template.RequestContext, task: Task) -> dict[str, Any]:
    """Show the changes to a task that its mails call for."""
    offers = task_offers(context["user"]) if task.source == Source.MAIL else []
    return {"task_offers": [mail for mail in offers if mail.task_id == task.pk]}


@register.simple_tag(takes_context=True)
def mail_url(context: template.RequestContext, task: Task) -> str:
    """Empty for everyone but the person who got the mail, whoever owns the task now."""
    mail = visible_mails(context["user"]).filter(task=task).first()
    return mail.get_absolute_url() if mail else ""
