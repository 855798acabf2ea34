"""Where a person's messages go, what waits to go there, and what they have put off."""

from datetime import time

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Owned


class Channel(models.Model):
    """A browser's push subscription, or an Apprise address. Like a token, it is not in History."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="channels", verbose_name=_("owner")
    )
    name = models.TextField(_("name"))
    is_browser = models.BooleanField(_("browser"), default=False)
    sealed_address = models.TextField()
    address_key = models.CharField(max_length=64)
    origin = models.TextField(blank=True)  # Of the site, as the page that added it was reached.
    looked_at = models.DateTimeField(default=timezone.now)
    next_look_at = models.DateTimeField(default=timezone.now)
    next_send_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    failed_at = models.DateTimeField(_("last failure"), null=True, blank=True)
    problem = models.TextField(_("problem"), blank=True)

    class Meta:
        verbose_name = _("channel")
        verbose_name_plural = _("channels")
        constraints = [
            models.UniqueConstraint(fields=["owner", "address_key"], name="channel_once")
        ]

    def __str__(self) -> str:
        return self.name


class Notice(models.Model):
    """Something to say through a channel. Once said it stays a while, so that it is said once.

    It holds no words, which are read afresh when it is sent.
    """

    class Kind(models.TextChoices):
        REMINDER = "reminder"
        ASSIGNMENT = "assignment"
        DIGEST = "digest"

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=10, choices=Kind)
    about = models.CharField(max_length=50)  # A subject's key, or a digest's day.
    stamp = models.CharField(max_length=50)  # The subject's time, or the assigning history entry.
    snoozes = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField()
    is_waiting = models.BooleanField(default=True)
    unanswered = models.PositiveIntegerField(default=0)  # Sendings that may or may not have come.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["channel", "kind", "about", "stamp", "snoozes"], name="notice_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.about}"


class Snooze(Owned):
    """A reminder that is to come again. `count` is 1 the first time that it is put off."""

    about = models.CharField(max_length=50)
    stamp = models.CharField(max_length=50)
    count = models.PositiveIntegerField()
    until = models.DateTimeField(_("snoozed until"))

    class Meta:
        verbose_name = _("snoozed reminder")
        verbose_name_plural = _("snoozed reminders")
        constraints = [
            models.UniqueConstraint(fields=["owner", "about", "stamp", "count"], name="snooze_once")
        ]

    def __str__(self) -> str:
        return str(self._meta.verbose_name)


class Digest(Owned):
    """One person's choice of a morning message."""

    is_on = models.BooleanField(_("switched on"), default=False)
    send_at = models.TimeField(_("time"), default=time(7))
    handled_on = models.DateField(_("last day dealt with"), null=True, blank=True)

    unrecorded = ("handled_on",)

    class Meta:
        app_label = "server"  # Its table and migrations belong to that app.
        verbose_name = _("digest")
        verbose_name_plural = _("digests")
        constraints = [models.UniqueConstraint(fields=["owner"], name="one_digest_each")]

    def __str__(self) -> str:
        return str(_("Morning digest"))
