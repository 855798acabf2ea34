from django.urls import path

from assistant_site.transfer.views import exports, feed, imports

app_name = "transfer"
urlpatterns = [
    path("import/", imports.start, name="import"),
    path("import/<int:upload_id>/", imports.detail, name="upload"),
    path("import/<int:upload_id>/confirm/", imports.confirm, name="confirm"),
    path("import/<int:upload_id>/cancel/", imports.cancel, name="cancel"),
    path("export/", exports.index, name="export"),
    path("export/<slug:form_name>/", exports.download, name="download"),
    path("calendar/", feed.index, name="feed"),
    path("calendar/open/", feed.turn_on, name="open_feed"),
    path("calendar/<int:feed_id>/revoke/", feed.revoke, name="revoke_feed"),
    path("calendar/<str:token>/forenoon.ics", feed.calendar, name="calendar"),
]
