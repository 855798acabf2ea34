from django.contrib import admin
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from assistant_site.core.admin import ReadOnlyAdmin
from assistant_site.core.models import HistoryEntry, User
from assistant_site.dashboard.queries import visible_history


@admin.register(HistoryEntry)
class HistoryAdmin(ReadOnlyAdmin[HistoryEntry]):
    list_display = fields = (
        *("summary", "actor", "via", "made_at"),
        *("undone_at", "undone_by", "redone_at", "redone_by"),
    )
    list_filter = ("made_at", "actor")
    search_fields = ("summaries__en", "summaries__ru", "via")

    def visible(self, user: User) -> QuerySet[HistoryEntry]:
        return visible_history(user)

    @admin.display(description=_("what"))
    def summary(self, entry: HistoryEntry) -> str:
        return str(entry)
