"""Find a person's memories by words and by meaning, or list the most prominent of them."""

import heapq
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain

from django.db.models import Q, Value
from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.core.queries import by_ids
from assistant_site.core.text.analyser import terms
from memory_app.models import ACTIVE, Category, Memory
from memory_app.retention import prominence, recalls_to_gain
from memory_app.search import meaning, reranking
from memory_app.search.bm25 import MAX_COUNT, read_query
from memory_app.search.passages import PASSAGE_LENGTH, Piece, passage
from memory_app.search.terms import Sought, sought_by
from memory_app.selection import NO_FILTERS, Filters, notes_of_others, own_memories

MAX_LIMIT = 1_000_000
_EXCERPT_LENGTH = 120
_FUSED_BY_WORDS = 200  # Further down, words add too little to lift a memory into view.


@dataclass(frozen=True)
class TermScore:
    """What one term added to a hit's score."""

    asked: str
    term: str
    count: int
    memories_with_term: int
    part: float


@dataclass(frozen=True)
class Hit:
    """A memory found. `score` is from 0 to 1, and 0 in the list with no query."""

    memory: Memory
    score: float = 0.0
    sought: Sought | None = None
    by_meaning: bool = False  # It has no word in common with the query.

    def passage(self) -> list[Piece]:
        """Return the best part of the whole memory, with no Markdown."""
        return self._passage_of(self.memory.text)

    def headline(self) -> list[Piece]:
        """Return what a row calls the memory: its title or, if it has none, its passage."""
        outline = self.memory.outline
        weights = self.sought.weights if self.sought else {}
        return self.passage() if outline.is_untitled else passage(outline.title, weights)

    def excerpt(self) -> list[Piece]:
        """Return the best part of what stands below the title."""
        outline = self.memory.outline
        return [] if outline.is_untitled else self._passage_of(outline.body, _EXCERPT_LENGTH)

    def _passage_of(self, part: str, length: int = PASSAGE_LENGTH) -> list[Piece]:
        if self.sought:
            return passage(self.memory.without_marks(part), self.sought.weights, length)
        return passage(self.memory.without_marks(part[: 4 * length]), {}, length)

    def shares(self) -> list[TermScore]:
        """Return each matching term's part of the best possible score, largest first."""
        sought = self.sought
        if not sought:
            return []
        held = Counter(terms(self.memory.searchable))
        shares = []
        for term, weight in sought.weights.items():
            count = held[term]
            if count:
                earned = sought.collection.score(weight, min(count, MAX_COUNT), held.total())
                found = sought.frequencies[term]
                shares.append(
                    TermScore(sought.asked_as[term], term, count, found, earned / sought.most)
                )
        return sorted(shares, key=lambda share: -share.part)

    def word_score(self) -> float:
        """Return BM25 as a part of the best possible score. This is what a recall records."""
        return min(1.0, sum(share.part for share in self.shares()))


def search(
    user: User,
    text: str | None,
    *,
    limit: int = 10,
    filters: Filters = NO_FILTERS,
    typing: bool = False,
    at_once: bool = False,
) -> list[Hit]:
    """Return the best active memories for `text`, or the most prominent if it is None.

    While `typing`, the last word also matches as a prefix. A search that a keystroke wants
    `at_once` goes by words alone. An empty text matches nothing.
    """
    limit = min(limit, MAX_LIMIT)
    if limit <= 0:
        return []
    if text is None:
        return [Hit(memory) for memory in _most_prominent(user, limit, filters)]
    query, among = read_query(text, typing=typing), filters.condition(user)
    sought = sought_by(user, query)
    direction = meaning.embed_query(user, query.text) if query.words and not at_once else b""
    if direction:
        hits = _by_words_and_meaning(sought, direction, max(limit, reranking.DEPTH), among)
        return _reranked(query.text, hits)[:limit]
    best = sought.best(limit, among)
    return [Hit(memory, min(1.0, score / sought.most), sought) for memory, score in best.items()]


def hit_for(user: User, memory: Memory, text: str, *, typing: bool = False) -> Hit:
    """Return one memory as the words of `text` score it."""
    sought = sought_by(user, read_query(text, typing=typing))
    return Hit(memory, Hit(memory, sought=sought).word_score(), sought)


def _by_words_and_meaning(sought: Sought, direction: bytes, limit: int, among: Q) -> list[Hit]:
    by_words = {m.pk: score for m, score in sought.best(max(limit, _FUSED_BY_WORDS), among).items()}
    scores = meaning.fused_scores(sought.searcher.user, direction, by_words, among)
    cut = min(heapq.nlargest(limit, scores.values()), default=0)
    memories = Memory.objects.in_bulk([pk for pk, score in scores.items() if score >= cut])
    best = sorted(
        memories.values(), key=lambda m: (scores[m.pk], m.updated_at, -m.pk), reverse=True
    )
    return [
        Hit(m, scores[m.pk], sought, by_meaning=m.pk not in by_words and _has_no_term(m, sought))
        for m in best[:limit]
    ]


def _reranked(text: str, hits: list[Hit]) -> list[Hit]:
    """Return the hits with the best in a new order. Each place keeps its score."""
    best = hits[: reranking.DEPTH]
    order = reranking.order(text, [(hit.memory.searchable, hit.score) for hit in best])
    moved = [replace(best[old], score=best[new].score) for new, old in enumerate(order)]
    return moved + hits[len(best) :]


def _has_no_term(memory: Memory, sought: Sought) -> bool:
    return sought.weights.keys().isdisjoint(terms(memory.searchable))


def _most_prominent(user: User, limit: int, filters: Filters) -> list[Memory]:
    """Return the list that is shown with no query.

    Only the latest of each category can be in it, and older ones that recalls lift above them.
    How often others have recalled their notes is their own affair, and lifts nothing.
    """
    now = timezone.now()
    among = ACTIVE & filters.condition(user)
    rows = (
        own_memories(user).filter(among).values_list("pk", "category", "recall_count", "updated_at")
    )
    shared = (
        notes_of_others(user).filter(among).values_list("pk", "category", Value(0), "updated_at")
    )
    categories = [filters.category] if filters.category else Category.values
    recalled = rows.filter(recalled_at__isnull=False)
    ranks: dict[int, tuple[float, datetime, int]] = {}

    def best_with(contenders: Iterable[tuple[int, str, int, datetime]]) -> list[int]:
        for pk, category, recalls, updated_at in contenders:
            ranks[pk] = (prominence(category, recalls, updated_at, now), updated_at, -pk)
        return heapq.nlargest(limit, ranks, key=ranks.__getitem__)

    latest = [
        list(rows.filter(category=name).order_by("-updated_at", "pk")[:limit])
        for name in categories
    ]
    ids = best_with(chain(shared, recalled.order_by("-recall_count")[:limit], *latest))
    # The rest of a category are older than the last one read, so only recalls can lift them.
    needed = {
        category: recalls_to_gain(ranks[ids[-1]][0] - prominence(category, 0, updated_at, now))
        for some in latest
        for _pk, category, _recalls, updated_at in some[-1:]
    }
    lifted = (Q(category=name, recall_count__gte=least) for name, least in needed.items())
    often_recalled = recalled.filter(recall_count__gte=min(needed.values(), default=0))
    ids = best_with(often_recalled.filter(Q(*lifted, _connector=Q.OR)))
    return by_ids(Memory.objects.all(), ids)
