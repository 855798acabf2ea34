"""All of these are changed under Settings, where an address can be sealed and tried."""

from django.contrib import admin
from django.db.models import QuerySet

from assistant_site.core.admin import ReadOnlyAdmin
from assistant_site.core.models import User
from assistant_site.notifications.channels import visible_channels
from assistant_site.notifications.digest import visible_digests
from assistant_site.notifications.models import Channel, Digest, Snooze


@admin.register(Channel)
class ChannelAdmin(ReadOnlyAdmin[Channel]):
    list_display = fields = ("name", "is_browser", "failed_at", "problem")

    def visible(self, user: User) -> QuerySet[Channel]:
        return visible_channels(user)


@admin.register(Snooze)
class SnoozeAdmin(ReadOnlyAdmin[Snooze]):
    list_display = fields = ("about", "until")

    def visible(self, user: User) -> QuerySet[Snooze]:
        return Snooze.objects.filter(owner=user)


@admin.register(Digest)
class DigestAdmin(ReadOnlyAdmin[Digest]):
    list_display = fields = ("is_on", "send_at", "handled_on")

    def visible(self, user: User) -> QuerySet[Digest]:
        return visible_digests(user)
