from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("assistant_site.dashboard.urls")),
    path("tasks/", include("tasks_app.urls")),
    path("series/", include("series_app.urls")),
    path("memory/", include("memory_app.urls")),
    path("mail/", include("mail_app.urls")),
    path("", include("assistant_site.accounts.urls")),
    path("", include("assistant_site.transfer.urls")),
    path("calendar/", include("assistant_site.caldav.urls")),
    path("", include("assistant_site.caldav.dav_urls")),
    path("", include("assistant_site.notifications.urls")),
    path("", include("assistant_site.api.urls")),
    path("", include("assistant_site.server.urls")),
    path("admin/", admin.site.urls),
]
