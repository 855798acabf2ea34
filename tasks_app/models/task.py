"""The Task model, with the rules for its status and its subtasks."""

from collections.abc import Sequence
from typing import Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from assistant_site.core.errors import Stale
from assistant_site.core.lateness import acted_at
from assistant_site.core.models import SearchField, User
from assistant_site.core.queries import in_batches
from assistant_site.core.text.clipping import one_line
from tasks_app.models.plan import LONGEST_TEXT, Plan, derived_uid, validate_day

DEEPEST_NESTING = 20


class Status(models.TextChoices):
    OPEN = "open", pgettext_lazy("task", "Open")
    CANDIDATE = "candidate", pgettext_lazy("task", "Unconfirmed")
    DONE = "done", pgettext_lazy("task", "Done")
    DROPPED = "dropped", pgettext_lazy("task", "Dropped")


class Source(models.TextChoices):
    TYPED = "typed", _("Typed in")
    SERIES = "series", _("A series")
    MAIL = "mail", _("A mail")
    MEMORY = "memory", _("A note")
    IMPORT = "import", _("An import")
    PROGRAM = "program", _("A program")


UNCLOSED = (Status.OPEN, Status.CANDIDATE)
CLOSED = (Status.DONE, Status.DROPPED)


class Task(Plan):
    text = models.CharField(_("text"), max_length=LONGEST_TEXT)
    status = models.CharField(_("status"), max_length=9, choices=Status, default=Status.OPEN)
    due_on = models.DateField(_("due date"), null=True, blank=True, validators=[validate_day])
    due_time = models.TimeField(_("time"), null=True, blank=True)
    hidden_until = models.DateField(
        _("hide until"),
        null=True,
        blank=True,
        validators=[validate_day],
        help_text=_("Never hidden past its due date."),
    )
    parent = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="subtasks",
        verbose_name=_("part of"),
        help_text=_("Makes this a subtask, on the same list as that task."),
    )
    source = models.CharField(
        _("came from"), max_length=7, choices=Source, default=Source.TYPED, editable=False
    )
    from_mail = models.BooleanField(default=False, editable=False)  # As the note it was made of.
    moved_from = models.DateField(_("moved from"), null=True, blank=True, editable=False)
    import_key = models.CharField(max_length=64, blank=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    closed_at = models.DateTimeField(_("closed"), null=True, blank=True, editable=False)
    closed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        editable=False,
        related_name="+",
        db_index=False,
        verbose_name=_("closed by"),
    )
    search_text = SearchField(sources=("text", "notes", "tags"))

    class Meta:
        verbose_name = _("task")
        verbose_name_plural = _("tasks")
        indexes = [
            # Not by owner first: what a person sees is theirs or on a shared list, and no index
            # gives those two in one order. This one has all that counting and ranking read.
            models.Index(
                fields=[
                    *("status", "due_on", "weight", "created_at", "hidden_until"),
                    *("owner", "task_list", "assignee", "source"),
                ],
                name="task_for_ranking",
            ),
            models.Index(
                fields=["status", "closed_at"],
                condition=Q(closed_at__isnull=False),
                name="task_closed",
            ),
            models.Index(fields=["closed_at"], name="task_by_closing"),
        ]
        constraints = [
            models.CheckConstraint(condition=Q(weight__lte=3), name="task_weight_0_to_3"),
            models.CheckConstraint(
                condition=Q(status__in=CLOSED, closed_at__isnull=False)
                | Q(status__in=UNCLOSED, closed_at__isnull=True),
                name="task_closed_at_matches_status",
            ),
        ]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("tasks:detail", args=[self.pk])

    @property
    def is_closed(self) -> bool:
        return self.status in CLOSED

    @property
    def uid(self) -> str:
        """What phones know it by."""
        return self.phone_uid or derived_uid("task", self.pk, self.created_at)

    def set_status(self, status: str, *, by: User | None = None) -> None:
        """Set the status, and with it when and by whom the task was closed."""
        self.status = status
        self.closed_at = (self.closed_at or acted_at()) if self.is_closed else None
        if by or not self.is_closed:
            self.closed_by = by if self.is_closed else None

    def clean(self) -> None:
        self.set_status(self.status)
        if self.parent:
            self._join(self.parent)
        super().clean()
        if self.text and not one_line(self.text).strip():
            raise ValidationError({"text": _("Say what is to be done.")})
        self.text = one_line(self.text)
        if self.due_time is not None and not self.due_on:
            raise ValidationError({"due_time": _("A time needs a date.")})

    def check_restored(self) -> None:
        """Refuse an undo that would put a subtask on another list than its parent's, or in a loop.

        Otherwise a shared task could name a private one as its parent, or the reverse.
        """
        below = self.subtasks.values_list("owner", "task_list").distinct()
        places: set[tuple[int, int | None]] = set(below)
        if self.parent:
            places.add((self.parent.owner_id, self.parent.task_list_id))
        if places - {(self.owner_id, self.task_list_id)}:
            raise ValidationError(_("A subtask stays on the list of the task it is part of."))
        self._refuse_loop()

    @classmethod
    def check_remade(cls, rows: Sequence[Self]) -> None:
        """Refuse to bring back a task that a phone has meanwhile put back from its own copy."""
        places = {(row.uid, row.owner_id, row.task_list_id) for row in rows}
        ids = {row.pk for row in rows}
        for uids in in_batches(row.uid for row in rows):
            twins = cls.objects.filter(phone_uid__in=uids, source=Source.PROGRAM)
            for pk, *place in twins.values_list("pk", "phone_uid", "owner", "task_list"):
                if pk not in ids and tuple(place) in places:
                    raise Stale(gettext("A phone has already put that task back."))

    def settle_owner(self, *, mover_id: int) -> None:
        self._take_list_of_parent()
        super().settle_owner(mover_id=mover_id)
        if self._state.adding and self.source == Source.SERIES:
            self.added_by = None  # Answering another's series does not make its task one's own.

    def _take_list_of_parent(self) -> None:
        if self.parent and self._state.adding and self.task_list_id is None:
            self.task_list = self.parent.task_list

    def _join(self, parent: "Task") -> None:
        self._take_list_of_parent()
        if self.task_list_id != parent.task_list_id:
            message = _("A subtask stays on the list of the task it is part of.")
            raise ValidationError({"task_list": message})
        self._refuse_loop()

    def _refuse_loop(self) -> None:
        above = self.parent
        for _level in range(DEEPEST_NESTING):
            if above is None:
                return
            if above.pk == self.pk:
                raise ValidationError(_("A task cannot be part of itself."))
            above = above.parent
        raise ValidationError(
            _("Subtasks nest at most %(count)d deep."), params={"count": DEEPEST_NESTING}
        )
