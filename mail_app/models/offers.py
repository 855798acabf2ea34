"""A change that a mail calls for, and the owner's answer to it."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from assistant_site.core.models import Owned
from mail_app.models.mails import Mail
from series_app.models import Series
from tasks_app.models import Status, Task, validate_day

SERIES_BILL = "series_bill"  # The kind that a bill makes in place of suggesting a task.


class Offer(Owned):
    """Its kind, a class in `mail_app.offers`, says how it reads and what taking it does."""

    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("offer", "Waiting")
        TAKEN = "taken", pgettext_lazy("offer", "Taken")
        DECLINED = "declined", pgettext_lazy("offer", "Declined")

    mail = models.ForeignKey(
        Mail,
        models.CASCADE,
        related_name="offers",
        db_index=False,
        verbose_name=pgettext_lazy("one message", "mail"),
    )
    kind = models.CharField(max_length=20)
    key = models.CharField(max_length=64, blank=True)  # Tells a mail's offers of one kind apart.
    state = models.CharField(_("answer"), max_length=8, choices=State, default=State.WAITING)
    task = models.ForeignKey(
        Task, models.CASCADE, null=True, blank=True, related_name="offers", verbose_name=_("task")
    )
    series = models.ForeignKey(Series, models.CASCADE, null=True, blank=True, related_name="+")
    due_on = models.DateField(_("due date"), null=True, blank=True, validators=[validate_day])
    due_time = models.TimeField(_("time"), null=True, blank=True)
    details = models.JSONField(default=dict, blank=True)  # History keeps it, so no mail text.
    made_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("offer")
        verbose_name_plural = _("offers")
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["mail", "kind", "key"], name="offer_once")]
        indexes = [models.Index(fields=["owner", "state"])]

    def __str__(self) -> str:
        return str(self.mail)

    @property
    def open_task(self) -> Task | None:
        """Return its task, if that is confirmed, still to be done and in the owner's sight."""
        task = self.task
        is_open = task and task.status == Status.OPEN and task.is_visible_to(self.owner_id)
        return task if is_open else None
