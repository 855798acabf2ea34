"""Tags that let a page show what its app may not import: a task's memories and mail, and Undo."""

from typing import Any

from django import template

from assistant_site.core.history.changes import only_deletes
from assistant_site.core.models import HistoryEntry, User
from assistant_site.dashboard.queries import visible_history
from mail_app.offers.standing import standing_offers
from mail_app.queries import visible_mails
from memory_app.dated.queries import visible_answers
from memory_app.queries import related
from tasks_app.models import Task

register = template.Library()


@register.inclusion_tag("memory/_related.html", takes_context=True)
def related_memories(context: template.RequestContext, text: str) -> dict[str, Any]:
    user = context["user"]
    return {"hits": related(user, text), "user": user, "request": context["request"]}


@register.inclusion_tag("mail/_offers.html", takes_context=True)
def mail_offers(context: template.RequestContext, task: Task) -> dict[str, Any]:
    """Show the changes to a task that its mails call for."""
    return {"offers": standing_offers(context["user"], task=task)}


@register.simple_tag(takes_context=True)
def mail_url(context: template.RequestContext, task: Task) -> str:
    """Return the URL of a task's mail, or "" for anyone but the person who received it."""
    mail = visible_mails(context["user"]).filter(task=task).first()
    return mail.get_absolute_url() if mail else ""


@register.simple_tag(takes_context=True)
def note_url(context: template.RequestContext, task: Task) -> str:
    """Return the URL of the note that a task was made from, or "" if this person may not see it."""
    answer = visible_answers(context["user"]).filter(task=task).order_by("pk").last()
    return answer.memory.get_absolute_url() if answer else ""


@register.filter
def history_entry(entry_id: str, user: User) -> HistoryEntry | None:
    """Return the entry that a message reports, so that the message can offer Undo."""
    return visible_history(user).filter(pk=entry_id).first() if user.is_authenticated else None


@register.filter
def is_deletion_by(entry: HistoryEntry, user: User) -> bool:
    """Return True if deleting is what this person did, and not a side effect of something else."""
    return entry.deletes and entry.actor_id == user.pk and only_deletes(entry)
