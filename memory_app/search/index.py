"""Write the search index. The caller holds the transaction in which the memories change."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from django.db import connection
from django.db.models import F

from assistant_site.core.queries import in_batches
from assistant_site.core.text import analyser
from memory_app.search.bm25 import MAX_COUNT
from memory_app.search.mentions import index_mentions
from memory_app.search.models import Index, ListedWord, Posting, Vector, Word

# Plain SQL, the same for both databases: the ORM cannot add to a count on conflict, and building
# a model instance for each posting would take most of an import's time.
_ADD_POSTING = """
    INSERT INTO memory_app_posting (owner_id, term, memory_id, count, length)
    VALUES (%s, %s, %s, %s, %s)
"""
_COUNT_WORD = """
    INSERT INTO memory_app_word (owner_id, word, term, memories) VALUES (%s, %s, %s, %s)
    ON CONFLICT (owner_id, word, term)
    DO UPDATE SET memories = memory_app_word.memories + excluded.memories
"""

Analysed = dict[int, list[analyser.Token]]  # By memory id.


class Indexable(Protocol):
    """What the index reads of a `Memory`."""

    pk: int
    owner_id: int
    task_list_id: int | None
    mentions: str

    @property
    def is_active(self) -> bool: ...

    @property
    def searchable(self) -> str: ...


def add(memories: Iterable[Indexable]) -> None:
    """Index stored memories that are not in the index yet. Inactive ones get no postings."""
    memories = list(memories)
    for owner_id, analysed in _analyse(memories).items():
        add_postings(owner_id, analysed)
        _adjust_totals(owner_id, analysed, +1)
    list_words(memories)
    index_mentions(memories)


def remove(memories: Sequence[Indexable]) -> None:
    """Take memories out of the index, given as they were when they were put in."""
    for owner_id, analysed in _analyse(memories).items():
        for batch in in_batches(analysed):
            Posting.objects.filter(memory__in=batch).delete()
            ListedWord.objects.filter(memory__in=batch).delete()
            Vector.objects.filter(memory__in=batch).delete()
        _adjust_totals(owner_id, analysed, -1)
        Word.objects.filter(owner=owner_id, memories__lte=0).delete()


def replace(before: Indexable | None, after: Indexable) -> None:
    """Update the index for a saved memory. `before` is None if the memory is new."""
    if before is None or _indexed_as(before) != _indexed_as(after):
        remove([before] if before else [])
        add([after])
        return
    if before.task_list_id != after.task_list_id:
        ListedWord.objects.filter(memory=after.pk).delete()
        list_words([after])
    if before.mentions != after.mentions:
        index_mentions([after])


def list_words(memories: Iterable[Indexable]) -> None:
    """Store the words of those of the memories that are in recall and on a list."""
    ListedWord.objects.bulk_create(
        ListedWord(task_list_id=memory.task_list_id, memory_id=memory.pk, word=word, term=term)
        for memory in memories
        if memory.task_list_id and memory.is_active
        for word, term in words_of(analyser.tokens(memory.searchable))
    )


def add_postings(owner_id: int, analysed: Analysed) -> None:
    postings = [
        (owner_id, term, memory_id, min(count, MAX_COUNT), len(tokens))
        for memory_id, tokens in analysed.items()
        for term, count in Counter(token.term for token in tokens).items()
    ]
    with connection.cursor() as cursor:
        cursor.executemany(_ADD_POSTING, sorted(postings))


def words_of(tokens: Iterable[analyser.Token]) -> set[tuple[str, str]]:
    """Return the distinct (word, term) pairs."""
    return {(token.word, token.term) for token in tokens}


def count_words(owner_id: int, changes: Mapping[tuple[str, str], int]) -> None:
    """Add to the number of memories that hold each (word, term) pair."""
    with connection.cursor() as cursor:
        cursor.executemany(_COUNT_WORD, [(owner_id, *pair, by) for pair, by in changes.items()])


def _indexed_as(memory: Indexable) -> tuple[int, bool, str]:
    return memory.owner_id, memory.is_active, memory.searchable


def _analyse(memories: Iterable[Indexable]) -> dict[int, Analysed]:
    by_owner: dict[int, Analysed] = defaultdict(dict)
    for memory in memories:
        if memory.is_active:
            by_owner[memory.owner_id][memory.pk] = list(analyser.tokens(memory.searchable))
    return by_owner


def _adjust_totals(owner_id: int, analysed: Analysed, sign: int) -> None:
    """Move the totals and the counts of words up or down."""
    words = Counter(pair for tokens in analysed.values() for pair in words_of(tokens))
    count_words(owner_id, {pair: sign * n for pair, n in words.items()})
    Index.objects.get_or_create(owner_id=owner_id, defaults={"analyser_version": analyser.VERSION})
    Index.objects.filter(owner=owner_id).update(
        memories=F("memories") + sign * len(analysed),
        length=F("length") + sign * sum(map(len, analysed.values())),
    )
