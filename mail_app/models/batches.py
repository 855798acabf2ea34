from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Batch(models.Model):
    """One attempt to judge some mails, and how it ended."""

    class Outcome(models.TextChoices):
        JUDGED = "judged", _("Judged")
        OUT_OF_SHAPE = "out of shape", _("Out of shape")
        FAILED = "failed", _("Failed")

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    ended_at = models.DateTimeField(_("time"), default=timezone.now)
    judge = models.CharField(_("judge"), max_length=200, blank=True)
    size = models.PositiveIntegerField(_("mails"))
    outcome = models.CharField(_("outcome"), max_length=12, choices=Outcome)
    reason = models.CharField(_("reason"), max_length=400, blank=True)
    # Set when the model's server asked to be left alone: that holds for everyone's mail.
    quiet_until = models.DateTimeField(null=True, db_index=True)

    class Meta:
        verbose_name = _("batch")
        verbose_name_plural = _("batches")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.judge}: {self.get_outcome_display()}"
