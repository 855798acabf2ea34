"""The abstract model of a file that a row holds, and the trace that a removed one leaves."""

import hashlib
from typing import Any, ClassVar

from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.files.kinds import DIGEST, LONGEST_NAME
from assistant_site.core.models.base import Audience, Recorded, Values


class StoredFile(Recorded):
    """A name for bytes in `files.store`. Whoever sees the row that holds it sees the file."""

    name = models.CharField(_("name"), max_length=LONGEST_NAME)
    digest = models.CharField(
        max_length=64, editable=False, validators=[RegexValidator(rf"\A{DIGEST.pattern}\Z")]
    )
    size = models.PositiveIntegerField(_("size in bytes"), editable=False)
    media_type = models.CharField(max_length=40, editable=False)
    added_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        db_index=False,
        verbose_name=_("added by"),
    )
    added_at = models.DateTimeField(_("added"), default=timezone.now, editable=False)

    holder_field: ClassVar[str]
    """The subclass's link to the row that holds the file."""

    owner_column = "added_by_id"

    class Meta:
        abstract = True
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name

    @property
    def holder(self) -> Any:
        return getattr(self, self.holder_field)

    @property
    def is_picture(self) -> bool:
        return self.media_type.startswith("image/")

    @classmethod
    def audience(cls, values: Values) -> Audience | None:
        holders = cls._holder_named_in(values)
        stored = holders.values(*holders.model.audience_columns).first()
        return holders.model.audience(stored) if stored else None

    @classmethod
    def is_within_reach(cls, values: Values, user_id: int) -> bool:
        holder = cls._holder_named_in(values).first()
        return holder is None or holder.is_visible_to(user_id)

    def is_visible_to(self, user_id: int) -> bool:
        return bool(self.holder.is_visible_to(user_id))

    @classmethod
    def _holder_named_in(cls, values: Values) -> models.QuerySet[Recorded]:
        link: Any = cls._meta.get_field(cls.holder_field)
        model: type[Recorded] = link.related_model
        return model._base_manager.filter(pk=values[link.attname])


class RemovedFile(models.Model):
    """That a row once held a file of which the history no longer tells. Imports leave it out."""

    model = models.CharField(max_length=50)  # The file's, by its label.
    holder_id = models.BigIntegerField()
    fingerprint = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["model", "holder_id", "fingerprint"], name="removed_file_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.model} of {self.holder_id}"


def fingerprint(digest: str, name: str) -> str:
    """Return what identifies a file, and gives away neither its name nor its digest."""
    return hashlib.sha256(f"{digest}{name}".encode(errors="replace")).hexdigest()
