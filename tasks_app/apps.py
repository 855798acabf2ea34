from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate
from django.utils.translation import gettext_lazy as _


class TasksConfig(AppConfig):
    name = "tasks_app"
    verbose_name = _("Tasks")

    def ready(self) -> None:
        from tasks_app import changes

        pre_migrate.connect(changes.stop_logging, sender=self)
        post_migrate.connect(changes.start_logging, sender=self)
