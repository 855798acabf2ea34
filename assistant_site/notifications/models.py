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
        app_label = "server"  # Its table and migrations belong to that app.
        verbose_name = _("digest")
        verbose_name_plural = _("digests")
        constraints = [models.UniqueConstraint(fields=["owner"], name="one_digest_each")]

    def __str__(self) -> str:
        return str(_("Morning digest"))
