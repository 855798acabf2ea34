from django.urls import path, register_converter

from series_app import views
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
    path("<int:series_id>/", views.detail, name="detail"),
    path("<int:series_id>/edit/", views.edit, name="edit"),
    path("<int:series_id>/preview/", views.preview, name="preview"),
    path("<int:series_id>/pause/", views.pause, name="pause"),
    path("<int:series_id>/resume/", views.resume, name="resume"),
    path("<int:series_id>/end/", views.end, name="end"),
    path("<int:series_id>/move-on/", views.move_on, name="move_on"),
    path("<int:series_id>/delete/", views.delete, name="delete"),
    path("<series_key:key>/generate/", views.generate, name="generate"),
    path("<series_key:key>/defer/", views.defer, name="defer"),
    path("<series_key:key>/ignore/", views.ignore, name="ignore"),
]
