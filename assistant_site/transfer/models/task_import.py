"""One row in the history stands for up to 100,000 imported ones, and undoing it takes them out."""

from itertools import groupby
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import connection, models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.errors import Refused
from assistant_site.core.models import HistoryEntry, Owned
from tasks_app import sharing
from tasks_app.models import Plan

_Made = dict[type[models.Model], set[int]]


class TaskImport(Owned):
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
        for _offset, pairs in groupby(enumerate(ids), lambda pair: pair[1] - pair[0]):
            run = [row_id for _position, row_id in pairs]
            self.made.setdefault(model._meta.label_lower, []).append([run[0], run[-1]])

    def before_unmade(self) -> None:
        made: _Made = {
            apps.get_model(label): {pk for first, last in runs for pk in range(first, last + 1)}
            for label, runs in self.made.items()
        }
        if self._is_out_of_sight(made):
            raise ValidationError(_("Something that it imported is no longer shared with you."))
        if self._changed_since(made) or self._linked_from_outside(made):
            raise ValidationError(_("Something that it imported has been used since."))
        # The ORM would load each row in order to follow links that are known not to exist.
        with connection.cursor() as cursor:
            for label, runs in self.made.items():
                table = connection.ops.quote_name(apps.get_model(label)._meta.db_table)
                cursor.executemany(f"DELETE FROM {table} WHERE id BETWEEN %s AND %s", runs)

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


def _links_to(model: type[models.Model]) -> list[Any]:
    fields = (field for other in apps.get_models() for field in other._meta.concrete_fields)
    return [field for field in fields if field.related_model is model]
