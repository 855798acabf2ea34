"""Read-only admin pages that show what imports and backups have done."""

from django.contrib import admin
from django.db.models import QuerySet

from assistant_site.core.admin import ReadOnlyAdmin
from assistant_site.core.models import User
from assistant_site.transfer import queries
from assistant_site.transfer.models import DailyBackup, Feed, TaskImport, Upload


@admin.register(TaskImport)
class TaskImportAdmin(ReadOnlyAdmin[TaskImport]):
    fields = list_display = ("name", "made_at")
    search_fields = ("name",)
    list_filter = ("made_at",)

    def visible(self, user: User) -> QuerySet[TaskImport]:
        return queries.visible_task_imports(user)


@admin.register(Upload)
class UploadAdmin(ReadOnlyAdmin[Upload]):
    fields = list_display = ("name", "state", "made_at", "error")
    search_fields = ("name",)
    list_filter = ("state",)

    def visible(self, user: User) -> QuerySet[Upload]:
        return queries.visible_uploads(user).defer("report")


@admin.register(Feed)
class FeedAdmin(ReadOnlyAdmin[Feed]):
    fields = list_display = ("made_at",)

    def visible(self, user: User) -> QuerySet[Feed]:
        return queries.visible_feeds(user)


@admin.register(DailyBackup)
class DailyBackupAdmin(ReadOnlyAdmin[DailyBackup]):
    fields = list_display = ("tried_at", "file", "error")
    search_fields = ("file", "error")
    list_filter = ("tried_at",)

    def visible(self, user: User) -> QuerySet[DailyBackup]:
        return queries.visible_backups(user)
