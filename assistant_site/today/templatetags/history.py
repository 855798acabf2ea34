"""Lets a message offer what can be done about the entry that it reports."""

from django import template

from assistant_site.core.models import HistoryEntry, User
from assistant_site.today.queries import visible_history

register = template.Library()


@register.filter
def history_entry(entry_id: str, user: User) -> HistoryEntry | None:
    return visible_history(user).filter(pk=entry_id).first() if user.is_authenticated else None
