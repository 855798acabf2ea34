from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import StoredFile
from tasks_app.models.task import Task


class TaskFile(StoredFile):
    task = models.ForeignKey(Task, models.CASCADE, related_name="files", verbose_name=_("task"))

    holder_field = "task"
    audience_columns = ("task_id",)

    class Meta(StoredFile.Meta):
        verbose_name = _("file of a task")
        verbose_name_plural = _("files of tasks")

    def get_absolute_url(self) -> str:
        return reverse("tasks:file", args=[self.pk])
