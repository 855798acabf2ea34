from django.apps import AppConfig
from django.utils.translation import pgettext_lazy


class SeriesConfig(AppConfig):
    name = "series_app"
    verbose_name = pgettext_lazy("plural", "Series")
