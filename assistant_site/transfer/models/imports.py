"""What imports leave behind: uploaded files, what Undo takes out, and what an export said."""

from itertools import groupby
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.errors import Refused
from assistant_site.core.models import HistoryEntry, Owned
from assistant_site.transfer.models.feed import new_name
from assistant_site.transfer.report import Stage
from tasks_app import sharing
from tasks_app.models import Plan

_Made = dict[type[models.Model], set[int]]


class Upload(models.Model):
    """Files dropped on the import page, on their way from preview to result."""

    class State(models.TextChoices):
        READING = "reading", _("Being read")
        READY = "ready", _("Waiting for you to confirm")
        STORING = "storing", _("Being imported")
        DONE = "done", _("Imported")
        FAILED = "failed", _("Not imported")

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(_("file"), max_length=200)
    state = models.CharField(_("state"), max_length=7, choices=State, default=State.READING)
    made_at = models.DateTimeField(_("when"), default=timezone.now)
    format_name = models.CharField(max_length=20, blank=True)
    mail_folder = models.CharField(max_length=100, blank=True)
    shelf_name = models.CharField(max_length=16, default=new_name)
    is_small = models.BooleanField(default=False)  # Then the request itself does the work.

    work_at = models.DateTimeField(null=True, db_index=True)  # A lease moves it into the future.
    attempts = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=8, choices=Stage, blank=True)
    percent = models.PositiveSmallIntegerField(default=0)

    report = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    error = models.TextField(_("why it failed"), blank=True)

    class Meta:
        verbose_name = _("upload")
        verbose_name_plural = _("uploads")
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("transfer:upload", args=[self.pk])

    @property
    def is_busy(self) -> bool:
        return self.state in {self.State.READING, self.State.STORING}

    @property
    def shelf(self) -> Path:
        """The folder in which the upload is kept until it is imported or cancelled."""
        return Path(settings.DATA_DIR) / "uploads" / self.shelf_name

    @property
    def files(self) -> Path:
        """The folder of its files. The name is fixed, since it is part of a note's import key."""
        return self.shelf / "upload"


class TaskImport(Owned):
    """The one row in the history that stands for all the tasks and series of an import."""

    name = models.CharField(_("file"), max_length=200)
    made_at = models.DateTimeField(_("when"), default=timezone.now)
    made = models.JSONField(default=dict, editable=False)  # By model, runs of ids: [first, last].

    unrecorded = ("made",)

    class Meta:
        verbose_name = _("task import")
        verbose_name_plural = _("task imports")
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name

    def note_made(self, model: type[models.Model], ids: list[int]) -> None:
        """Record these ascending ids as runs of consecutive numbers."""
        for _offset, pairs in groupby(enumerate(ids), lambda pair: pair[1] - pair[0]):
            run = [row_id for _position, row_id in pairs]
            self.made.setdefault(model._meta.label_lower, []).append([run[0], run[-1]])

    def before_unmade(self) -> None:
        """Delete what was imported, as part of an Undo, unless any of it is in use."""
        made: _Made = {
            apps.get_model(label): {pk for first, last in runs for pk in range(first, last + 1)}
            for label, runs in self.made.items()
        }
        if self._is_out_of_sight(made):
            raise ValidationError(_("Something that it imported is no longer shared with you."))
        if self._changed_since(made) or self._linked_from_outside(made):
            raise ValidationError(_("Something that it imported has been used since."))
        for label, runs in self.made.items():
            for run in runs:
                apps.get_model(label)._base_manager.filter(pk__range=run).delete()

    def after_remade(self) -> None:
        raise Refused(_("An import cannot be redone. Import the file again."))

    def _is_out_of_sight(self, made: _Made) -> bool:
        """Return True if it added to another member's list, which is no longer shared."""
        for model, ids in made.items():
            if issubclass(model, Plan):
                hidden = model._base_manager.exclude(sharing.visible_to(self.owner))
                if not ids.isdisjoint(hidden.values_list("pk", flat=True)):
                    return True
        return False

    def _changed_since(self, made: _Made) -> bool:
        later = HistoryEntry.objects.filter(made_at__gte=self.made_at, undone_at=None)
        return any(
            change["id"] in made.get(apps.get_model(change["model"]), ())
            for changes in later.values_list("changes", flat=True).iterator()
            for change in changes
        )

    def _linked_from_outside(self, made: _Made) -> bool:
        for model, ids in made.items():
            for link in _links_to(model):
                linking = link.model._base_manager.filter(
                    **{f"{link.attname}__gte": min(ids), f"{link.attname}__lte": max(ids)}
                )
                for pk, target in linking.values_list("pk", link.attname):
                    if target in ids and pk not in made.get(link.model, ()):
                        return True
        return False


class Baseline(models.Model):
    """What an imported export said of one table's rows, as checksums.

    With it, the next export can tell a change that was made there from one that was made here.
    """

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Undoing the import takes its baselines along, and the earlier ones hold again.
    task_import = models.ForeignKey(TaskImport, models.CASCADE, null=True, related_name="+")
    table = models.CharField(max_length=30)
    exported_at = models.DateTimeField()
    aspects = models.JSONField()  # Their names.
    checksums = models.JSONField()  # By the id of the row, one for each aspect.

    def __str__(self) -> str:
        return f"{self.table} as of {self.exported_at}"


def _links_to(model: type[models.Model]) -> list[Any]:
    fields = (field for other in apps.get_models() for field in other._meta.concrete_fields)
    return [field for field in fields if field.related_model is model]
