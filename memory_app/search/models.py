"""The tables of the search index. They are derived from the active memories, and can be rebuilt."""

from django.conf import settings
from django.db import models

from assistant_site.core.text.analyser import MAX_TERM_LENGTH


class Index(models.Model):
    """One person's totals, kept so that no search has to count them."""

    owner = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    analyser_version = models.PositiveSmallIntegerField()
    memories = models.IntegerField(default=0)
    length = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.memories} memories"


class Posting(models.Model):
    """A term in a memory, with all that BM25 needs, so that scoring reads one index only."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    term = models.CharField(max_length=MAX_TERM_LENGTH)
    memory = models.ForeignKey("memory_app.Memory", models.CASCADE, related_name="+")
    count = models.BigIntegerField()
    length = models.BigIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["owner", "term", "memory", "count", "length"], name="postings")
        ]

    def __str__(self) -> str:
        return self.term


class Word(models.Model):
    """A folded word as the owner wrote it, for completing "runni" and correcting spellings."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    word = models.CharField(max_length=MAX_TERM_LENGTH)
    term = models.CharField(max_length=MAX_TERM_LENGTH)
    memories = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "word", "term"], name="word_once")]
        indexes = [
            models.Index(fields=["owner"], condition=models.Q(memories__lte=0), name="words_unused")
        ]

    def __str__(self) -> str:
        return self.word


class ListedWord(models.Model):
    """A word of a note that is on a list. `Word` would give members its owner's other words too."""

    task_list = models.ForeignKey("tasks_app.TaskList", models.CASCADE, related_name="+")
    memory = models.ForeignKey(
        "memory_app.Memory", models.CASCADE, related_name="+", db_index=False
    )
    word = models.CharField(max_length=MAX_TERM_LENGTH)
    term = models.CharField(max_length=MAX_TERM_LENGTH)

    class Meta:
        indexes = [models.Index(fields=["memory", "word", "term"], name="listed_words")]

    def __str__(self) -> str:
        return self.word


class Vector(models.Model):
    """What a memory means to an embedding model; empty if the model cannot read it."""

    memory = models.OneToOneField(
        "memory_app.Memory", models.CASCADE, primary_key=True, related_name="vector"
    )
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    model = models.CharField(max_length=16)  # A digest of its name.
    direction = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["owner", "model"], name="vectors_of_model")]

    def __str__(self) -> str:
        return f"Vector of memory {self.pk}"
