from django.urls import include, path

from assistant_site.today.views import calendar, capturing, dashboard, search

app_name = "today"
urlpatterns = [
    path("", dashboard.index, name="index"),
    path("add/", capturing.add, name="add"),
    path("add/preview/", capturing.preview, name="preview"),
    path("tasks/<int:task_id>/subtasks/", capturing.add_subtask, name="add_subtask"),
    path("upcoming/", calendar.weeks, name="upcoming"),
    path("upcoming/day/", calendar.day, name="day"),
    path("search/", search.index, name="search"),
    path("history/", include("assistant_site.today.history_urls")),
]
