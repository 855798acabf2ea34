"""Reads that need more than one app."""

from django.db.models import QuerySet

from assistant_site.core.history import readable_entries
from assistant_site.core.models import HistoryEntry, User
from tasks_app.sharing import shared_list_ids


def visible_history(user: User) -> QuerySet[HistoryEntry]:
    return readable_entries(user, shared_list_ids=shared_list_ids(user))
