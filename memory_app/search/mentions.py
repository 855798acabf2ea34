"""The index by which notes are found from a link, and links from a note."""

import posixpath
from collections.abc import Iterable
from typing import Any

from django.db import models

from assistant_site.core.queries import in_batches
from memory_app.outline import LINK, NAME, mentioned

_LONGEST_KEY = 100


class Mention(models.Model):
    """A name that a note answers to or links to, whether or not the note is in recall.

    Different names can have one key, so a note's own `mentions` have the last word.
    """

    memory = models.ForeignKey("memory_app.Memory", models.CASCADE, related_name="+")
    key = models.CharField(max_length=_LONGEST_KEY)

    class Meta:
        indexes = [models.Index(fields=["key", "memory"], name="mention_by_key")]

    def __str__(self) -> str:
        return self.key


def mention_key(sort: str, name: str) -> str:
    """Return the key of a NAME or a LINK. It leaves out folders, which a link need not give."""
    return (sort + posixpath.basename(name))[:_LONGEST_KEY]


def keys_in(mentions: str) -> set[str]:
    return {mention_key(sort, name) for sort in (NAME, LINK) for name in mentioned(mentions, sort)}


def index_mentions(memories: Iterable[Any]) -> None:
    """Index anew the names and links of stored memories."""
    keys = {memory.pk: keys_in(memory.mentions) for memory in memories}
    for batch in in_batches(keys):
        Mention.objects.filter(memory__in=batch).delete()
        Mention.objects.bulk_create(
            Mention(memory_id=pk, key=key) for pk in batch for key in keys[pk]
        )
