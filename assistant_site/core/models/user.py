"""A member of the household."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models.base import Recorded


@cache
def time_zone_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones())]


class DateOrder(models.TextChoices):
    DAY_FIRST = "dmy", _("Day first (31/12)")
    MONTH_FIRST = "mdy", _("Month first (12/31)")


class User(AbstractUser, Recorded):
    time_zone = models.CharField(
        _("time zone"),
        max_length=64,
        choices=time_zone_choices,
        default="UTC",
        help_text=_("Decides when your day begins."),
    )
    language = models.CharField(
        _("language"), max_length=8, choices=settings.LANGUAGES, default="en"
    )
    date_order = models.CharField(
        _("date order"),
        max_length=3,
        choices=DateOrder,
        default=DateOrder.DAY_FIRST,
        help_text=_("How to read a date such as 03/04."),
    )
    uses_keys = models.BooleanField(
        _("keyboard shortcuts"), default=True, help_text=_("Press ? on any page to list them.")
    )
    # In minutes, for tasks with a time. Empty means only the tasks that ask for a reminder.
    remind_before = models.PositiveSmallIntegerField(_("reminder"), null=True, blank=True)
    hears_of_assignments = models.BooleanField(_("told of assignments"), default=False)
    quiet_from = models.TimeField(_("quiet from"), null=True, blank=True)
    quiet_until = models.TimeField(_("quiet until"), null=True, blank=True)

    # Undo must never hand back a right that was taken away, nor the name that a proxy logs in.
    unrecorded = ("username", "password", "last_login", "is_active", "is_staff", "is_superuser")

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_once_in_any_case",
                violation_error_message=_("Someone already has that name."),
            )
        ]

    def __str__(self) -> str:
        return self.first_name or self.username

    def clean(self) -> None:
        """Refuse a name that is taken in any case. SQLite's constraint folds ASCII alone."""
        super().clean()
        others = User.objects.exclude(pk=self.pk).values_list("username", flat=True)
        if self.username and self.username.casefold() in map(str.casefold, others):
            raise ValidationError({"username": _("Someone already has that name.")})

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)

    @contextmanager
    def localised(self) -> Iterator[None]:
        """Activate this person's language and time zone for a block."""
        with translation.override(self.language), timezone.override(self.zone):
            yield
