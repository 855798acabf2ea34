"""The dashboard includes these, so their names are in its namespace, as in `today:add`."""

from django.urls import path

from assistant_site.capture import views

urlpatterns = [
    path("add/", views.add, name="add"),
    path("add/preview/", views.preview, name="preview"),
    path("add/names/", views.names, name="names"),
    path("tasks/<int:task_id>/subtasks/", views.add_subtask, name="add_subtask"),
]
