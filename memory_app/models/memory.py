"""A note or an episode. Saving or deleting one keeps the index in step, whoever does it."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Owned, TagsField
from assistant_site.core.text.clipping import one_line
from assistant_site.core.transactions import exclusive
from memory_app.models import indexing
from memory_app.retention import Retention, retention

MAX_TEXT_LENGTH = 200_000
ACTIVE = Q(archived=False, replaced_by__isnull=True)


def searchable(text: str, tags: Iterable[str]) -> str:
    return "\n".join([text, *tags])


class Kind(models.TextChoices):
    NOTE = "note", _("Note")
    EPISODE = "episode", _("Episode")


class Category(models.TextChoices):
    CORRECTION = "correction", _("Correction")
    FACT = "fact", _("Fact")
    PREFERENCE = "preference", _("Preference")
    ENTITY = "entity", _("Entity")


class MemoryQuerySet(models.QuerySet["Memory"]):
    def delete(self) -> tuple[int, dict[str, int]]:
        """Close the gap in each chain, which puts what its last link replaced back in recall."""
        with exclusive():
            leaving = {memory.pk: memory for memory in self}
            for earlier in Memory.objects.filter(replaced_by__in=self).exclude(pk__in=self):
                while earlier.replaced_by_id in leaving:
                    earlier.replaced_by_id = leaving[earlier.replaced_by_id].replaced_by_id
                earlier.save()
            indexing.remove(list(leaving.values()))
            return models.QuerySet.delete(Memory.objects.filter(pk__in=leaving))


class Memory(Owned):
    text = models.TextField(_("text"), validators=[MaxLengthValidator(MAX_TEXT_LENGTH)])
    kind = models.CharField(
        _("kind"),
        max_length=10,
        choices=Kind,
        default=Kind.NOTE,
        help_text=_("A note is durable. An episode is passing, and may be proposed as a note."),
    )
    category = models.CharField(
        _("category"),
        max_length=10,
        choices=Category,
        default=Category.FACT,
        help_text=_("A correction puts a mistake right. An entity is a person, place or thing."),
    )
    project = models.CharField(
        _("project"),
        max_length=100,
        blank=True,
        help_text=_("Leave empty for something that holds in every project."),
    )
    tags = TagsField(_("tags"), help_text=_("Separated by spaces. Search finds them too."))
    source = models.CharField(
        _("source"), max_length=500, blank=True, help_text=_("Where this came from.")
    )
    archived = models.BooleanField(
        _("archived"), default=False, help_text=_("Kept, but left out of recall.")
    )
    replaced_by = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="replaces",
        db_index=False,
        limit_choices_to={"kind": Kind.NOTE},
        verbose_name=_("superseded by"),
        help_text=_("The note that recall returns in the place of this."),
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    updated_at = models.DateTimeField(_("updated"), default=timezone.now, editable=False)
    recall_count = models.PositiveIntegerField(_("times recalled"), default=0, editable=False)
    relevance = models.FloatField(_("mean hit score"), default=0.0, editable=False)
    recalled_at = models.DateTimeField(_("last recalled"), null=True, editable=False)
    from_mail = models.BooleanField(default=False, editable=False)  # So not the owner's words.
    suggested = models.BooleanField(default=False, editable=False)  # By a "suggest" token.
    import_key = models.CharField(max_length=64, blank=True, editable=False)
    import_digest = models.CharField(max_length=64, blank=True, editable=False)

    objects = MemoryQuerySet.as_manager()

    unrecorded = ("recall_count", "relevance", "recalled_at")

    class Meta:
        verbose_name = _("memory")
        verbose_name_plural = _("memories")
        base_manager_name = "objects"  # Undo deletes through it.
        indexes = [
            models.Index(
                fields=["owner", "category", "-updated_at"], condition=ACTIVE, name="memory_latest"
            ),
            models.Index(
                fields=["owner", "recall_count"],
                condition=Q(recalled_at__isnull=False),
                name="memory_recalled",
            ),
            models.Index(fields=["owner", "kind", "-created_at"], name="memory_by_kind"),
            models.Index(fields=["owner", "project"], name="memory_by_project"),
            models.Index(fields=["owner", "import_key"], name="memory_by_import_key"),
            # Partial, or SQLite would take it for a quick way to find those not replaced.
            models.Index(
                fields=["replaced_by"],
                condition=Q(replaced_by__isnull=False),
                name="memory_replaced",
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(kind__in=Kind.values, category__in=Category.values),
                name="memory_of_known_sort",
            ),
            models.CheckConstraint(
                condition=~Q(replaced_by=F("id")), name="memory_does_not_replace_itself"
            ),
        ]

    def __str__(self) -> str:
        return one_line(self.text[:1000], 80)

    def save(self, *args: Any, **kwargs: Any) -> None:
        with exclusive():
            stored = (
                Memory.objects.select_for_update().filter(pk=self.pk).first() if self.pk else None
            )
            if stored:  # A recall since this row was read must not be written over.
                for name in self.unrecorded:
                    setattr(self, name, getattr(stored, name))
            super().save(*args, **kwargs)
            partial = kwargs.get("update_fields") is not None
            indexing.replace(stored, Memory.objects.get(pk=self.pk) if partial else self)

    def get_absolute_url(self) -> str:
        return reverse("memory:detail", args=[self.pk])

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        return Memory.objects.filter(pk=self.pk).delete()

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        self.text = self.text.replace("\r\n", "\n").strip()
        self.project = one_line(self.project)
        super().clean_fields(exclude)

    def clean(self) -> None:
        self.check_restored()

    def check_restored(self) -> None:
        if self.replaced_by_id and any(later.pk == self.pk for later in self.successors()):
            raise ValidationError(gettext("A note can’t be superseded by one that it superseded."))

    def successors(self) -> Iterator["Memory"]:
        """What replaced this, what replaced that, and so on."""
        seen, later = set(), self.replaced_by
        while later and later.pk not in seen:
            seen.add(later.pk)
            yield later
            later = later.replaced_by

    @property
    def is_active(self) -> bool:
        return not self.archived and self.replaced_by_id is None

    @property
    def is_episode(self) -> bool:
        return self.kind == Kind.EPISODE

    @property
    def is_suggestion(self) -> bool:
        """True until the owner keeps a suggested episode as a note."""
        return self.suggested and self.is_episode

    @property
    def is_one_line(self) -> bool:
        return "\n" not in self.text

    @property
    def label(self) -> str:
        """An episode is called that or a suggestion, and a note by its category."""
        if self.is_suggestion:
            return gettext("Suggested by a program")
        return str((Kind.EPISODE if self.is_episode else Category(self.category)).label)

    @property
    def searchable(self) -> str:
        return searchable(self.text, self.tags)

    @property
    def retention(self) -> Retention:
        record = (self.recall_count, self.relevance, self.recalled_at)
        return retention(*record, self.created_at, timezone.now())
