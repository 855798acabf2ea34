"""Accounts: a person's own, or everyone's for those who manage the household."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from assistant_site.accounts.logins import log_out_everywhere
from assistant_site.core.admin import OwnedAdmin
from assistant_site.core.models import User
from assistant_site.core.queries import manageable_users

# Nothing here is granted by group. Importing Django's admin for it is what registers it.
import django.contrib.auth.admin  # noqa: F401  # isort: skip

admin.site.unregister(Group)


@admin.register(User)
class UserAdmin(OwnedAdmin[User]):
    list_display = ("username", "first_name", "time_zone", "language", "is_active", "is_superuser")
    list_filter = ("is_active", "language")
    search_fields = ("username", "first_name")
    fieldsets = (
        (None, {"fields": ("username", "first_name")}),
        (_("Preferences"), {"fields": ("time_zone", "language", "date_order", "uses_keys")}),
        (_("Access"), {"fields": ("is_active", "is_superuser", "last_login")}),
    )

    def visible(self, user: User) -> QuerySet[User]:
        return manageable_users(user)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        """Nobody raises their own rights, or locks the household out by lowering them.

        With login by a proxy, a name decides whose data is shown, so only a command changes it.
        """
        if obj == request.user:
            return ["username", "is_active", "is_superuser", "last_login"]
        return ["username", "last_login"] if settings.USER_HEADER else ["last_login"]

    def store(self, user: User, row: User, form: ModelForm[User]) -> None:
        super().store(user, row, form)
        if "is_active" in form.changed_data:
            log_out_everywhere(row)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.person(request).is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """An account is disabled instead, which loses nothing."""
        return False

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("household")
