from django.contrib import admin
from django.db.models import QuerySet

from assistant_site.core.admin import ReadOnlyAdmin
from assistant_site.core.models import User
from assistant_site.notifications.digest import visible_digests
from assistant_site.notifications.models import Digest


@admin.register(Digest)
class DigestAdmin(ReadOnlyAdmin[Digest]):
    """Changed under Settings, where the address can be sealed and tried."""

    list_display = fields = ("is_on", "send_at", "service", "handled_on", "failed_at")

    def visible(self, user: User) -> QuerySet[Digest]:
        return visible_digests(user)
