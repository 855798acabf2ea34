from datetime import time

from django.db import models
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Owned


class Digest(Owned):
    """One person's choice of a morning message."""

    is_on = models.BooleanField(_("switched on"), default=False)
    send_at = models.TimeField(_("time"), default=time(7))
    sealed_address = models.TextField(blank=True, editable=False)
    service = models.TextField(_("service"), blank=True)
    handled_on = models.DateField(_("last day dealt with"), null=True, blank=True)
    failed_at = models.DateTimeField(_("last failure"), null=True, blank=True)

    unrecorded = ("sealed_address", "service", "handled_on", "failed_at")

    class Meta:
        verbose_name = _("digest")
        verbose_name_plural = _("digests")
        constraints = [models.UniqueConstraint(fields=["owner"], name="one_digest_each")]

    def __str__(self) -> str:
        return str(_("Morning digest"))


class SetupLink(models.Model):
    """The one link that may make the first account. Using it deletes it."""

    token_hash = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "set-up link"


class JobFailure(models.Model):
    """A lane of a background job that raised or got stuck, and rests while the others carry on."""

    job = models.CharField(max_length=100)
    lane = models.CharField(max_length=100, blank=True, default="")
    count = models.PositiveIntegerField()
    retry_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "lane"], name="one_failure_a_lane")]

    def __str__(self) -> str:
        return self.job


class Turn(models.Model):
    """A piece of background work that is under way. One that outlasts `ends_by` is stuck."""

    job = models.CharField(max_length=100)
    ends_by = models.DateTimeField()

    def __str__(self) -> str:
        return self.job
