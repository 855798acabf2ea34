from django.urls import include, path

from assistant_site.capture import views
from assistant_site.dashboard import search, today, upcoming

app_name = "today"
urlpatterns = [
    path("", today.index, name="index"),
    path("add/", views.add, name="add"),
    path("add/preview/", views.preview, name="preview"),
    path("tasks/<int:task_id>/subtasks/", views.add_subtask, name="add_subtask"),
    path("upcoming/", upcoming.weeks, name="upcoming"),
    path("upcoming/day/", upcoming.day, name="day"),
    path("search/", search.index, name="search"),
    path("history/", include("assistant_site.dashboard.history_urls")),
]
