from django.urls import path, register_converter

from series_app import views
from series_app.away import views as away
from series_app.detection import Key


class _KeyConverter:
    regex = "[0-9]+:[0-9-]+"

    def to_python(self, text: str) -> Key:
        return Key.parse(text)

    def to_url(self, key: Key | str) -> str:
        return str(key)


register_converter(_KeyConverter, "series_key")

app_name = "series"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", views.add, name="add"),
    path("preview/", views.preview, name="preview"),
    path("generate/", views.generate_all, name="generate_all"),
    path("of-task/<int:task_id>/", views.of_task, name="of_task"),
    path("away/", away.absence, name="away"),
    path("away/<int:absence_id>/", away.absence, name="edit_absence"),
    path("away/<int:absence_id>/cancel/", away.cancel, name="cancel_absence"),
    path("away/<int:absence_id>/back/", away.come_back, name="come_back"),
    path("review/", away.review, name="review"),
    path("<int:series_id>/", views.detail, name="detail"),
    path("<int:series_id>/edit/", views.edit, name="edit"),
    path("<int:series_id>/preview/", views.preview, name="preview"),
    path("<int:series_id>/pause/", views.pause, name="pause"),
    path("<int:series_id>/keep-paused/", views.keep_paused, name="keep_paused"),
    path("<int:series_id>/last-done/", views.last_done, name="last_done"),
    path("<int:series_id>/resume/", views.resume, name="resume"),
    path("<int:series_id>/end/", views.end, name="end"),
    path("<int:series_id>/move-on/", views.move_on, name="move_on"),
    path("<int:series_id>/delete/", views.delete, name="delete"),
    path("<series_key:key>/generate/", views.generate, name="generate"),
    path("<series_key:key>/done/", views.finish, name="finish"),
    path("<series_key:key>/defer/", views.defer, name="defer"),
    path("<series_key:key>/defer/choices/", views.defer_choices, name="defer_choices"),
    path("<series_key:key>/ignore/", views.ignore, name="ignore"),
]
