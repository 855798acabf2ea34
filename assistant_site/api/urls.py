from django.urls import path, re_path

from assistant_site.api import doors, views

app_name = "api"
urlpatterns = [
    path("settings/tokens/", views.token_list, name="tokens"),
    path("settings/tokens/<int:token_id>/revoke/", views.revoke, name="revoke"),
    re_path(r"^api/v1/docs/?$", views.reference, name="reference"),
    path("api/v1/openapi.json", views.openapi, name="openapi"),
    re_path(r"^api/v1/(?P<route>[\s\S]*)$", doors.json_api, name="v1"),
    re_path(r"^mcp/?$", doors.mcp, name="mcp"),
]
