import secrets

from django.conf import settings
from django.core.signing import Signer
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


def new_name() -> str:
    return secrets.token_hex(8)


def signer() -> Signer:
    return Signer(salt="forenoon.feed", sep=".")


class Feed(models.Model):
    """A member's calendar address. It has no history, so no Undo brings back a revoked one."""

    owner = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=16, unique=True, default=new_name, editable=False)
    made_at = models.DateTimeField(_("made"), default=timezone.now)

    class Meta:
        verbose_name = _("calendar feed")
        verbose_name_plural = _("calendar feeds")

    def __str__(self) -> str:
        return str(self.owner)

    @property
    def path(self) -> str:
        """The address. It is signed, so the database alone does not give it away."""
        return reverse("caldav:calendar", args=[signer().sign(self.name)])
