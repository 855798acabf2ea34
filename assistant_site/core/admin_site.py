"""The admin under Forenoon's name, open to every member, behind Forenoon's own login."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.apps import AdminConfig
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse, reverse_lazy
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _

_PLACES = {"tasks_app": 0, "series_app": 1, "memory_app": 2, "mail_app": 3}


class ForenoonAdminConfig(AdminConfig):
    default_site = "assistant_site.core.admin_site.ForenoonAdminSite"


class ForenoonAdminSite(admin.AdminSite):
    site_header = site_title = "Forenoon"
    site_url = reverse_lazy("today:index")  # type: ignore[assignment]
    index_title = _("Data entry")

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """Order the apps as Today does, and put the models that can be added to first."""
        apps = super().get_app_list(request, app_label)
        for app in apps:
            app["models"].sort(key=lambda model: not model["perms"]["add"])
        return sorted(apps, key=lambda app: _PLACES.get(app["app_label"], len(_PLACES)))

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        from django.contrib.auth.views import redirect_to_login  # It imports models.

        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("password")
