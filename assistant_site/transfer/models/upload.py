"""Files dropped on the import page, on their way from preview to result."""

from pathlib import Path

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.transfer.models.feed import new_name
from assistant_site.transfer.report import Stage


class Upload(models.Model):
    class State(models.TextChoices):
        READING = "reading", _("Being read")
        READY = "ready", _("Waiting for you to confirm")
        STORING = "storing", _("Being imported")
        DONE = "done", _("Imported")
        FAILED = "failed", _("Not imported")

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(_("file"), max_length=200)
    state = models.CharField(_("state"), max_length=7, choices=State, default=State.READING)
    made_at = models.DateTimeField(_("when"), default=timezone.now)
    format_name = models.CharField(max_length=20, blank=True)
    mail_folder = models.CharField(max_length=100, blank=True)
    shelf_name = models.CharField(max_length=16, default=new_name)
    is_small = models.BooleanField(default=False)  # Then the request itself does the work.

    work_at = models.DateTimeField(null=True, db_index=True)  # A lease moves it into the future.
    attempts = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=8, choices=Stage, blank=True)
    percent = models.PositiveSmallIntegerField(default=0)

    report = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    error = models.TextField(_("why it failed"), blank=True)

    class Meta:
        verbose_name = _("upload")
        verbose_name_plural = _("uploads")
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("transfer:upload", args=[self.pk])

    @property
    def is_busy(self) -> bool:
        return self.state in {self.State.READING, self.State.STORING}

    @property
    def shelf(self) -> Path:
        return Path(settings.DATA_DIR) / "uploads" / self.shelf_name

    @property
    def files(self) -> Path:
        """Always of one name, since a loose note is known again by its folder's and its own."""
        return self.shelf / "upload"
