"""A memory: a note or an episode.

Saving or deleting a memory updates the search index and its dates in the same transaction. That is
done here and not in the actions, because the admin and Undo write too. After `bulk_create`, call
`index.add` and `find_dates`.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import F, Q
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Audience, Owned, SearchField, TagsField, Values
from assistant_site.core.text import markup
from assistant_site.core.text.clipping import one_line
from assistant_site.core.transactions import exclusive
from memory_app.dated.models import find_dates
from memory_app.outline import TAG, Outline, mentioned, mentions, name_key, outline
from memory_app.retention import Retention, retention
from memory_app.search import index
from tasks_app.models import Membership, TaskList

MAX_TEXT_LENGTH = 200_000
LONGEST_PATH = 1000
_DATING = ("text", "path", "kind")  # What the dates of a note follow from.
ACTIVE = Q(archived=False, replaced_by__isnull=True)


class Kind(models.TextChoices):
    NOTE = "note", _("Note")
    EPISODE = "episode", _("Episode")


class Category(models.TextChoices):
    CORRECTION = "correction", _("Correction")
    FACT = "fact", _("Fact")
    PREFERENCE = "preference", _("Preference")
    ENTITY = "entity", _("Entity")


class MentionsField(SearchField):
    """A note's names, links and inline tags, as `outline.mentions` lists them."""

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        lines = mentions(*(getattr(model_instance, source) for source in self.sources))
        setattr(model_instance, self.attname, lines)
        return lines


class MemoryQuerySet(models.QuerySet["Memory"]):
    def delete(self) -> tuple[int, dict[str, int]]:
        """Delete the memories. What one replaced passes to its successor, or returns to recall."""
        with exclusive():
            leaving = {memory.pk: memory for memory in self}
            for earlier in Memory.objects.filter(replaced_by__in=self).exclude(pk__in=self):
                while earlier.replaced_by_id in leaving:
                    earlier.replaced_by_id = leaving[earlier.replaced_by_id].replaced_by_id
                earlier.save()
            index.remove(list(leaving.values()))
            return models.QuerySet.delete(Memory.objects.filter(pk__in=leaving))


class Memory(Owned):
    """A durable note or a passing episode."""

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
    task_list = models.ForeignKey(
        TaskList,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        verbose_name=_("list"),
        help_text=_("Everyone on the list can find, read and edit the note. It stays yours."),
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
    from_mail = models.BooleanField(default=False, editable=False)  # Not the owner's words.
    suggested = models.BooleanField(default=False, editable=False)  # By a "suggest" token.
    import_key = models.CharField(max_length=64, blank=True, editable=False)
    import_digest = models.CharField(max_length=64, blank=True, editable=False)
    path = models.CharField(max_length=LONGEST_PATH, blank=True, editable=False)  # In its vault.
    former_titles = models.TextField(blank=True, editable=False)  # That links use; one to a line.
    mentions = MentionsField(sources=("text", "path", "former_titles"))

    objects = MemoryQuerySet.as_manager()

    unrecorded = ("recall_count", "relevance", "recalled_at")
    wording = (*Owned.wording, "former_titles")
    audience_columns = ("owner_id", "task_list_id")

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
            models.Index(
                fields=["task_list"], condition=Q(task_list__isnull=False), name="memory_on_list"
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
        return one_line(self.title, 80)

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
            saved = Memory.objects.get(pk=self.pk) if partial else self
            index.replace(stored, saved)
            if not stored or any(getattr(stored, name) != getattr(saved, name) for name in _DATING):
                find_dates([saved])

    def get_absolute_url(self) -> str:
        return reverse("memory:detail", args=[self.pk])

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        return Memory.objects.filter(pk=self.pk).delete()

    @classmethod
    def audience(cls, values: Values) -> Audience:
        """Return the writer and, while the writer is on the note's list, the others on it."""
        writer, list_id = values["owner_id"], values.get("task_list_id")
        shares = Membership.objects.filter(task_list=list_id)
        people: Audience = {}
        for member, list_owner in (
            shares.values_list("member", "task_list__owner") if list_id else ()
        ):
            people |= {member: list_id, list_owner: None}
        return (people if writer in people else {}) | {writer: None}

    @classmethod
    def is_within_reach(cls, values: Values, user_id: int) -> bool:
        """Return False if the writer has left the note's list, and this is someone else."""
        lists = TaskList.objects.filter(pk=values.get("task_list_id") or 0)
        return user_id in cls.audience(values) or not lists.exists()

    def is_visible_to(self, user_id: int) -> bool:
        return user_id in self.audience(vars(self))

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        self.text = self.text.replace("\r\n", "\n").strip()
        self.project = one_line(self.project)
        super().clean_fields(exclude)

    def clean(self) -> None:
        if self.task_list and not self.task_list.is_visible_to(self.owner_id):
            self.task_list = None  # What is written in private must not return with the sharing.
        if self.task_list_id and self.is_episode:
            raise ValidationError(gettext("Only a note can be on a list, and not an episode."))
        self.check_restored()
        self._keep_linked_title()

    def check_successor(self) -> None:
        """Raise ValidationError if someone who has this memory would not have its successor."""
        later = self.replaced_by
        if later and later.owner_id != self.owner_id:
            raise ValidationError(gettext("Only a note by the same writer can supersede a memory."))
        is_listed = self.task_list and self.task_list.is_visible_to(self.owner_id)
        if later and is_listed and later.task_list_id != self.task_list_id:
            raise ValidationError(gettext("First put the new note on the same list as the old."))

    def _keep_linked_title(self) -> None:
        """Remember the stored title if it is about to change and any note may link to it."""
        stored = Memory.objects.filter(pk=self.pk).first() if self.pk else None
        title = name_key(stored.title) if stored else ""
        former = self.former_titles.splitlines()
        if title in ("", name_key(self.title), *former):
            return
        if self.task_list_id or self._is_linked_to(title):
            self.former_titles = "\n".join([*former, title])

    def _is_linked_to(self, title: str) -> bool:
        """Return True if a note of its writer's, or on its list, has a link to that title."""
        near = Q(owner=self.owner_id) | Q(task_list=self.task_list_id or 0)
        return Memory.objects.filter(near, mentions__contains=f"/{title}\n").exists()

    def drop_old_wording(self) -> None:
        self.former_titles = "\n".join(filter(self._is_linked_to, self.former_titles.splitlines()))
        self.save()

    def check_restored(self) -> None:
        if self.replaced_by_id and any(later.pk == self.pk for later in self.successors()):
            raise ValidationError(gettext("A note can’t be superseded by one that it superseded."))

    def successors(self) -> Iterator["Memory"]:
        """Yield the note that replaced this memory, the note that replaced that, and so on."""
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
    def outline(self) -> Outline:
        return outline(self.text, self.path)

    @property
    def title(self) -> str:
        return self.outline.title

    @property
    def body(self) -> str:
        """The text below the title."""
        return self.outline.body

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def folder_name(self) -> str:
        """The name of its folder, unless that is the vault itself."""
        return self.folder.partition("/")[2].rpartition("/")[2]

    @property
    def all_tags(self) -> list[str]:
        """Its own tags, and those that are written in its text."""
        return list(dict.fromkeys([*self.tags, *mentioned(self.mentions, TAG)]))

    def without_marks(self, part: str) -> str:
        """Return a part of the text as plain words. A memory of one line stays as it was typed."""
        return part if self.is_one_line else markup.plain_text(markup.parse(part))

    @property
    def label(self) -> str:
        """The category of a note. An episode is labelled as an episode or as a suggestion."""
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


@receiver(pre_save, sender=Membership)
def _keep_notes_private(instance: Membership, **_signal: Any) -> None:
    """Keep off a list the notes of a writer who joins it anew. Only Undo brings them back."""
    if instance.pk is None:
        for note in Memory.objects.filter(owner=instance.member_id, task_list=instance.task_list):
            note.task_list = None
            note.save()


def searchable(text: str, tags: Iterable[str]) -> str:
    """Return the text under which a memory is indexed."""
    return "\n".join([text, *tags])
