"""Rebuild a person's search index while everyone goes on writing.

Postings are replaced a batch at a time, and the totals at the end. A correct index stays correct
after each step, so a rebuild may be killed at any point.
"""

from collections import Counter
from dataclasses import dataclass, field

from assistant_site.core.models import User
from assistant_site.core.queries import in_batches
from assistant_site.core.text import analyser
from assistant_site.core.transactions import exclusive
from memory_app.models import ACTIVE, Memory, searchable
from memory_app.search import index
from memory_app.search.mentions import index_mentions
from memory_app.search.models import Index, ListedWord, Posting, Word


@dataclass
class _Totals:
    """The texts counted so far, with their words and their length in terms."""

    texts: Counter[str] = field(default_factory=Counter)
    words: Counter[tuple[str, str]] = field(default_factory=Counter)
    length: int = 0

    def count(self, text: str, times: int = 1) -> list[analyser.Token]:
        tokens = list(analyser.tokens(text))
        self.texts[text] += times
        self.words.update(dict.fromkeys(index.words_of(tokens), times))
        self.length += times * len(tokens)
        return tokens


def rebuild_index(*, user: User) -> int:
    """Rebuild the index and return how many memories it holds. Vectors stay as they are."""
    totals = _Totals()
    ids = Memory.objects.filter(owner=user).order_by("pk").values_list("pk", flat=True)
    for batch in in_batches(ids):
        # Analysing takes most of the time, and is when other writers get their turn.
        tokens = {text: totals.count(text) for text in _texts(pk__in=batch).values()}
        with exclusive():
            Posting.objects.filter(memory__in=batch).delete()
            analysed = {
                pk: tokens.get(text) or list(analyser.tokens(text))
                for pk, text in _texts(pk__in=batch).items()
            }
            index.add_postings(user.pk, analysed)
            ListedWord.objects.filter(memory__in=batch).delete()
            index.list_words(Memory.objects.filter(pk__in=batch, task_list__isnull=False))
            index_mentions(Memory.objects.filter(pk__in=batch).only("mentions"))
    with exclusive():
        # Correct the totals for whatever was written since it was counted.
        changes = Counter(_texts(owner=user).values())
        changes.subtract(totals.texts)
        for text, times in changes.items():
            if times:
                totals.count(text, times)
        _store(user.pk, totals)
    return totals.texts.total()


def _texts(**which: object) -> dict[int, str]:
    rows = Memory.objects.filter(ACTIVE, **which).values_list("pk", "text", "tags")
    return {pk: searchable(text, tags) for pk, text, tags in rows}


def _store(owner_id: int, totals: _Totals) -> None:
    wrong = totals.words.copy()
    stored = Word.objects.filter(owner=owner_id).values_list("word", "term", "memories")
    wrong.subtract({(word, term): memories for word, term, memories in stored})
    index.count_words(owner_id, {pair: by for pair, by in wrong.items() if by})
    Word.objects.filter(owner=owner_id, memories__lte=0).delete()
    sums = {"memories": totals.texts.total(), "length": totals.length}
    Index.objects.update_or_create(
        owner_id=owner_id, defaults={"analyser_version": analyser.VERSION, **sums}
    )
