"""What the rows of a person's own data have in common."""

from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from assistant_site.core.text.clipping import is_storable

Values = dict[str, Any]
"""A row as the history keeps it: JSON values by column."""

Audience = dict[int, int | None]
"""The ids of the people who see a row, each with the shared list that lets them, if it took one."""


class Recorded(models.Model):
    """A row whose changes the history keeps. Any other model is derived data or bookkeeping."""

    unrecorded: ClassVar[tuple[str, ...]] = ()
    """Fields that the history neither stores nor compares: secrets, mail text and counters."""

    wording: ClassVar[tuple[str, ...]] = (
        *("name", "text", "label", "subject"),
        *("notes", "tags", "project", "source", "sender"),
    )
    """Fields that hold a person's words, and can be erased. A row is named by its first one."""

    audience_columns: ClassVar[tuple[str, ...]] = ()
    """The columns that `audience` reads."""

    owner_column: ClassVar[str] = "owner_id"
    """The column that names who may erase the row once it is deleted."""

    class Meta:
        abstract = True

    @classmethod
    def audience(cls, values: Values) -> Audience | None:
        """Return who may see a change to such a row. None leaves that to the row it belongs to."""
        return None

    @classmethod
    def is_within_reach(cls, values: Values, user_id: int) -> bool:
        """Return False if such a row is part of one that has since left this person's sight."""
        return True

    @classmethod
    def quoting(
        cls, model: type["Recorded"], row_id: int, versions: Sequence[Values]
    ) -> Sequence["Recorded"]:
        """Return the rows of this model that copy the versions of a row that are being erased."""
        return []

    def is_visible_to(self, user_id: int) -> bool:
        """Return True if the history may tell this person what the row is called today."""
        return False

    def name_for(self, user_id: int) -> str:
        """Return what the history calls the row when this person reads of a link to it."""
        return str(self)

    def drop_old_wording(self) -> None:
        """Remove the earlier words that the row itself keeps: its old wording is being erased."""

    def check_restored(self) -> None:
        """Raise ValidationError if an undo has put this row at odds with rows changed since."""

    @classmethod
    def check_remade(cls, rows: Sequence[Self]) -> None:
        """Raise Refused if these rows, which an undo has made again, double rows made since."""

    def before_unmade(self) -> None:
        """Take back whatever was derived from this row: an undo is about to delete it."""

    def after_remade(self) -> None:
        """Rebuild what the history did not keep: an undo or a redo has made this row again.

        Raise Refused if the row cannot come back.
        """

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        unstorable = {}
        for field in self._meta.concrete_fields:
            if field.name in (exclude or ()):
                continue
            value = getattr(self, field.attname)
            if isinstance(value, str) and not is_storable(value):
                unstorable[field.name] = _("This holds a character that is not text.")
        if unstorable:
            raise ValidationError(unstorable)
        super().clean_fields(exclude)


class Owned(Recorded):
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="+",
        editable=False,
        verbose_name=_("owner"),
    )

    audience_columns: ClassVar[tuple[str, ...]] = ("owner_id",)

    class Meta:
        abstract = True

    @classmethod
    def audience(cls, values: Values) -> Audience:
        return {values["owner_id"]: None}

    def is_visible_to(self, user_id: int) -> bool:
        return user_id == self.owner_id
