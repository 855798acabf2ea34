from django.urls import path, re_path

from assistant_site.api import views

app_name = "api"
urlpatterns = [
    re_path(r"^api/v1/docs/?$", views.reference, name="reference"),
    path("api/v1/openapi.json", views.openapi, name="openapi"),
    re_path(r"^api/v1/", views.v1, name="v1"),
    re_path(r"^mcp/?$", views.mcp, name="mcp"),
]
