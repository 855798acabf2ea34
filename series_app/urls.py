from django.urls import path, register_converter

from series_app.detection import Key
from series_app.views import answers, browsing, editing


class _KeyConverter:
    regex = "[0-9]+:[0-9-]+"

    def to_python(self, text: str) -> Key:
        return Key.parse(text)

    def to_url(self, key: Key | str) -> str:
        return str(key)


register_converter(_KeyConverter, "series_key")

app_name = "series"
urlpatterns = [
    path("", browsing.index, name="index"),
    path("new/", editing.add, name="add"),
    path("preview/", editing.preview, name="preview"),
    path("generate/", answers.generate_all, name="generate_all"),
    path("of-task/<int:task_id>/", browsing.of_task, name="of_task"),
    path("<int:series_id>/", browsing.detail, name="detail"),
    path("<int:series_id>/edit/", editing.edit, name="edit"),
    path("<int:series_id>/preview/", editing.preview, name="preview"),
    path("<int:series_id>/pause/", editing.pause, name="pause"),
    path("<int:series_id>/resume/", editing.resume, name="resume"),
    path("<int:series_id>/end/", editing.end, name="end"),
    path("<int:series_id>/move-on/", editing.move_on, name="move_on"),
    path("<int:series_id>/delete/", editing.delete, name="delete"),
    path("<series_key:key>/generate/", answers.generate, name="generate"),
    path("<series_key:key>/defer/", answers.defer, name="defer"),
    path("<series_key:key>/ignore/", answers.ignore, name="ignore"),
]
