from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class DailyBackup(models.Model):
    """One attempt by the worker. It concerns the whole household, so it has no owner."""

    tried_at = models.DateTimeField(_("when"), default=timezone.now)
    file = models.TextField(_("file"), blank=True)
    error = models.TextField(_("why it failed"), blank=True)

    class Meta:
        verbose_name = _("daily backup")
        verbose_name_plural = _("daily backups")
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.error or self.file
