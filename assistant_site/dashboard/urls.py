from django.urls import include, path

from assistant_site.dashboard import history, resending, search, today, upcoming

app_name = "today"
urlpatterns = [
    path("", today.index, name="index"),
    path("", include("assistant_site.capture.urls")),
    path("upcoming/", upcoming.weeks, name="upcoming"),
    path("upcoming/day/", upcoming.day, name="day"),
    path("reason/<int:task_id>/", today.reason, name="reason"),
    path("search/", search.index, name="search"),
    path("history/", history.index, name="history"),
    path("history/withdraw/", resending.withdraw, name="withdraw"),
    path("history/<int:entry_id>/", history.detail, name="entry"),
    path("history/<int:entry_id>/undo/", history.undo, name="undo"),
    path("history/<int:entry_id>/redo/", history.redo, name="redo"),
    path("history/<int:entry_id>/erase/", history.erase, name="erase"),
    path("history/erase/<str:label>/<int:row_id>/", history.erase_row, name="erase_row"),
]
