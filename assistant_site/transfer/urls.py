from django.urls import path

from assistant_site.caldav import views as feed
from assistant_site.transfer import views

app_name = "transfer"
urlpatterns = [
    path("import/", views.start, name="import"),
    path("import/<int:upload_id>/", views.detail, name="upload"),
    path("import/<int:upload_id>/confirm/", views.confirm, name="confirm"),
    path("import/<int:upload_id>/cancel/", views.cancel, name="cancel"),
    path("export/", views.index, name="export"),
    path("export/<slug:form_name>/", views.download, name="download"),
    path("calendar/", feed.index, name="feed"),
    path("calendar/open/", feed.turn_on, name="open_feed"),
    path("calendar/<int:feed_id>/revoke/", feed.revoke, name="revoke_feed"),
    path("calendar/<str:token>/forenoon.ics", feed.calendar, name="calendar"),
]
