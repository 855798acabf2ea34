"""The files that a memory holds, and the file that it was imported from."""

from collections.abc import Sequence
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Recorded, StoredFile, Values
from memory_app.models.memory import LONGEST_PATH, Memory


class MemoryFile(StoredFile):
    memory = models.ForeignKey(
        Memory, models.CASCADE, related_name="files", verbose_name=_("memory")
    )

    path = models.CharField(max_length=LONGEST_PATH, blank=True, editable=False)  # In its vault.

    holder_field = "memory"
    audience_columns = ("memory_id",)

    class Meta(StoredFile.Meta):
        verbose_name = _("file of a memory")
        verbose_name_plural = _("files of memories")

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Save the file. One added while its writer is off the list makes the note private."""
        if self.pk is None:
            note = self.memory
            if note.task_list and not note.task_list.is_visible_to(note.owner_id):
                note.task_list = None
                note.save()
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("memory:file", args=[self.pk])


class Original(Recorded):
    """The file that a vault's note was read from, so that the export can give the same bytes."""

    memory = models.OneToOneField(
        Memory, models.CASCADE, related_name="original", verbose_name=_("memory")
    )
    content = models.TextField(editable=False)  # In Base64, since the history keeps only text.

    class Meta:
        verbose_name = _("imported file of a note")
        verbose_name_plural = _("imported files of notes")

    def __str__(self) -> str:
        return self.memory.path

    @classmethod
    def quoting(
        cls, model: type[Recorded], row_id: int, versions: Sequence[Values]
    ) -> list["Original"]:
        return list(cls.objects.filter(memory=row_id)) if model is Memory else []
