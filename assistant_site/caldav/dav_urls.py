from django.urls import path, re_path

from assistant_site.caldav import dav_views

app_name = "dav"
urlpatterns = [
    path("settings/phones/", dav_views.connect, name="connect"),
    path("settings/phones/<int:token_id>/revoke/", dav_views.disconnect, name="disconnect"),
    re_path(r"^\.well-known/caldav/?$", dav_views.well_known, name="well_known"),
    path("dav/", dav_views.resource, name="root"),
    # With or without the closing slash, since a redirect would lose the request's body.
    re_path(r"^dav(?:/(?P<path>.+))?$", dav_views.resource, name="resource"),
]
