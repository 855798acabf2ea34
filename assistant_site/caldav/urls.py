from django.urls import path

from assistant_site.caldav import views

app_name = "caldav"
urlpatterns = [
    path("", views.feed_page, name="feed"),
    path("open/", views.open_feed, name="open_feed"),
    path("<int:feed_id>/revoke/", views.revoke_feed, name="revoke_feed"),
    path("<str:token>/forenoon.ics", views.calendar, name="calendar"),
]
