from django.urls import path, re_path

from assistant_site.accounts import token_pages
from assistant_site.api import views as doors

app_name = "api"
urlpatterns = [
    path("settings/tokens/", token_pages.token_list, name="tokens"),
    path("settings/tokens/<int:token_id>/revoke/", token_pages.revoke, name="revoke"),
    re_path(r"^api/v1/docs/?$", token_pages.reference, name="reference"),
    path("api/v1/openapi.json", token_pages.openapi, name="openapi"),
    re_path(r"^api/v1/(?P<route>[\s\S]*)$", doors.json_api, name="v1"),
    re_path(r"^mcp/?$", doors.mcp, name="mcp"),
]
