"""The days on which a member is away, and what they chose for each series meanwhile."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from assistant_site.core.models import Owned, Recorded
from assistant_site.core.web.dates import range_words
from series_app.duty import Choice
from series_app.models.series import Series
from tasks_app.models import validate_day

MOST_DAYS_AWAY = 366
CHOICES = {
    Choice.SKIP.value: pgettext_lazy("while away", "Skip"),
    Choice.HAND_OVER.value: pgettext_lazy("while away", "Hand over"),
    Choice.KEEP.value: pgettext_lazy("while away", "Keep"),
}


class Absence(Owned):
    first_on = models.DateField(_("first day away"), validators=[validate_day])
    last_on = models.DateField(_("last day away"), validators=[validate_day])

    class Meta:
        verbose_name = _("absence")
        verbose_name_plural = _("absences")
        constraints = [
            models.CheckConstraint(
                condition=Q(first_on__lte=F("last_on")),
                name="absence_days_in_order",
                violation_error_message=_("The last day comes before the first."),
            )
        ]

    def __str__(self) -> str:
        return range_words(self.first_on, self.last_on)

    def get_absolute_url(self) -> str:
        return reverse("series:edit_absence", args=[self.pk])

    def clean(self) -> None:
        if not (self.first_on and self.last_on):
            return  # A field has said so.
        if (self.last_on - self.first_on).days >= MOST_DAYS_AWAY:
            raise ValidationError({"last_on": _("An absence lasts a year at most.")})
        if other := self.overlapping().first():
            message = _("You are already away on some of those days: %(days)s.")
            raise ValidationError(message, params={"days": other})

    def check_restored(self) -> None:
        self.clean()

    def overlapping(self) -> "models.QuerySet[Absence]":
        """Return its owner's other absences that share a day with it."""
        others = Absence.objects.filter(owner=self.owner_id).exclude(pk=self.pk)
        return others.filter(first_on__lte=self.last_on, last_on__gte=self.first_on)


class Arrangement(Recorded):
    """What becomes of one series during an absence. With no `cover`, anyone at home takes it."""

    absence = models.ForeignKey(
        Absence, models.CASCADE, related_name="arrangements", verbose_name=_("absence")
    )
    series = models.ForeignKey(Series, models.CASCADE, related_name="+", verbose_name=_("series"))
    choice = models.CharField(_("while away"), max_length=4, choices=CHOICES)
    cover = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("handed over to"),
    )

    class Meta:
        verbose_name = _("arrangement")
        verbose_name_plural = _("arrangements")
        constraints = [
            models.UniqueConstraint(fields=["absence", "series"], name="arrangement_once")
        ]

    def __str__(self) -> str:
        return self.get_choice_display()
