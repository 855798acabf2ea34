"""The admin of a model of files, which lists those that a person may see."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from assistant_site.core.admin import ReadOnlyAdmin
from assistant_site.core.files.holding import HeldFiles
from assistant_site.core.models import User


class FileAdmin(ReadOnlyAdmin[Any]):
    held: HeldFiles[Any]
    search_fields = ("name",)

    def visible(self, user: User) -> QuerySet[Any]:
        return self.held.visible(user).select_related(self.model.holder_field, "added_by")

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return ["name", self.model.holder_field, "size", "added_by", "added_at"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return self.get_list_display(request)
