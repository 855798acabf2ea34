from django.urls import include, path, re_path

from assistant_site.api import reference, views

app_name = "api"
urlpatterns = [
    re_path(r"^api/v1/docs/?$", reference.page, name="reference"),
    path("api/v1/openapi.json", reference.openapi, name="openapi"),
    path("api/v1/", include("assistant_site.api.v1.urls")),
    re_path(r"^mcp/?$", views.mcp, name="mcp"),
]
