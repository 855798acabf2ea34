"""The list with no query, found without reading every memory.

Search: by words, and by meaning too for those who have switched that on.
"""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.core.text.analyser import terms
from memory_app.block import DEFAULT_BUDGET, FROM_MAIL, SUGGESTED, block, entry
from memory_app.models import Category, Memory, Options
from memory_app.retention import recall_bonus, standing
from memory_app.search import meaning
from memory_app.search.bm25 import MAX_COUNT, Query, read_query
from memory_app.search.models import Vector
from memory_app.search.passages import Piece, passage
from memory_app.search.postings import Sought, sought_by
from memory_app.selection import NO_FILTERS, Filters, active_memories

_Row = tuple[int, str, int, datetime]
_CHUNK = 50


def foremost(user: User, limit: int, filters: Filters) -> list[Memory]:
    """The latest of each category, and those older ones that recalls lift above them."""
    now = timezone.now()
    memories = active_memories(user).filter(filters.condition(user))
    rows = memories.values_list("pk", "category", "recall_count", "updated_at")
    seen: set[int] = set()
    best: list[tuple[float, datetime, int]] = []  # A heap, with the weakest first.

    def consider(row: _Row) -> None:
        pk, category, recalls, updated_at = row
        if pk not in seen:
            seen.add(pk)
            push = heapq.heappush if len(best) < limit else heapq.heappushpop
            push(best, (standing(category, recalls, updated_at, now), updated_at, -pk))

    ceiling = -math.inf  # The highest that a memory not yet seen can stand, but for its recalls.
    by_age = rows.order_by("-updated_at", "pk")
    for category in [filters.category] if filters.category else Category.values:
        for row in (latest := list(by_age.filter(category=category)[:limit])):
            consider(row)
        if len(latest) == limit:
            ceiling = max(ceiling, standing(category, 0, latest[-1][3], now))
    for row in rows.filter(recalled_at__isnull=False).order_by("-recall_count").iterator(_CHUNK):
        if best and ceiling + recall_bonus(row[2]) < best[0][0]:
            break
        consider(row)
    ids = [-negated for *_, negated in sorted(best, reverse=True)]
    found = Memory.objects.in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


MAX_LIMIT = 1_000_000
_FUSED_BY_WORDS = 200  # Further down, words add too little to lift a memory into view.
# Every keystroke asks this, and building it in the ORM would add a tenth to a search.
_BY_MEANING = "SELECT owner_id FROM memory_app_options WHERE owner_id = %s AND by_meaning"


@dataclass(frozen=True)
class Share:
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
        return passage(self.memory.text, self.sought.weights if self.sought else {})

    def shares(self) -> list[Share]:
        """Each matching term's part of the most that the query could score, largest first."""
        if not (sought := self.sought):
            return []
        held, shares = Counter(terms(self.memory.searchable)), []
        for term, weight in sought.weights.items():
            if count := held[term]:
                earned = sought.collection.score(weight, min(count, MAX_COUNT), held.total())
                found = sought.frequencies[term]
                shares.append(
                    Share(sought.asked_as[term], term, count, found, earned / sought.most)
                )
        return sorted(shares, key=lambda share: -share.part)

    def word_score(self) -> float:
        """BM25 over the most that the query could score. This is what a recall records."""
        return min(1.0, sum(share.part for share in self.shares()))


def search(
    user: User,
    text: str | None,
    *,
    limit: int = 10,
    filters: Filters = NO_FILTERS,
    typing: bool = False,
) -> list[Hit]:
    """The best active memories for `text`, or with None the list with no query.

    While `typing`, the last word also matches as a prefix. An empty text matches nothing.
    """
    if (limit := min(limit, MAX_LIMIT)) <= 0:
        return []
    if text is None:
        return [Hit(memory) for memory in foremost(user, limit, filters)]
    query, among = read_query(text, typing=typing), filters.condition(user)
    sought = sought_by(user, query)
    if direction := _direction(user, query):
        return _by_both(sought, direction, limit, among)
    best = sought.best(limit, among)
    return [Hit(memory, min(1.0, score / sought.most), sought) for memory, score in best.items()]


def hit_for(user: User, memory: Memory, text: str, *, typing: bool = False) -> Hit:
    """One memory as the words of `text` score it."""
    sought = sought_by(user, read_query(text, typing=typing))
    return Hit(memory, Hit(memory, sought=sought).word_score(), sought)


def block_of(hits: Sequence[Hit], budget: int = DEFAULT_BUDGET) -> tuple[str, list[Hit]]:
    """The block for a prompt, and the hits that found room in it."""
    # What the owner has not confirmed corrects nothing, and comes after what they have.
    memories = sorted((hit.memory for hit in hits), key=lambda memory: memory.is_suggestion)
    entries = [
        (Category.FACT if memory.is_suggestion else memory.category, _labelled(memory))
        for memory in memories
    ]
    text = block(entries, budget)
    lines = set(text.split("\n"))
    return text, [hit for hit in hits if entry(_labelled(hit.memory)) in lines]


def _labelled(memory: Memory) -> str:
    if memory.is_suggestion:
        return SUGGESTED + memory.text
    return FROM_MAIL + memory.text if memory.from_mail else memory.text


def _is_wordless(memory: Memory, sought: Sought) -> bool:
    return sought.weights.keys().isdisjoint(terms(memory.searchable))


def _direction(user: User, query: Query) -> bytes:
    if not (query.words and meaning.is_installed() and Options.objects.raw(_BY_MEANING, [user.pk])):
        return b""
    try:
        return meaning.load().embed(query.text)
    except meaning.Unavailable:
        return b""


def _by_both(sought: Sought, direction: bytes, limit: int, among: Q) -> list[Hit]:
    from memory_app.search.vectors import fuse

    vectors = Vector.objects.filter(owner=sought.user, model=meaning.identity()).order_by("pk")
    if among:
        vectors = vectors.filter(memory__in=Memory.objects.filter(among, owner=sought.user))
    rows = vectors.values_list("pk", "direction")
    readable = [(pk, bytes(vector)) for pk, vector in rows if len(vector) == len(direction)]
    by_words = {m.pk: score for m, score in sought.best(max(limit, _FUSED_BY_WORDS), among).items()}
    scores = fuse(by_words, direction, readable)
    cut = min(heapq.nlargest(limit, scores.values()), default=0)
    memories = Memory.objects.in_bulk([pk for pk, score in scores.items() if score >= cut])
    best = sorted(
        memories.values(), key=lambda m: (scores[m.pk], m.updated_at, -m.pk), reverse=True
    )
    return [
        Hit(m, scores[m.pk], sought, by_meaning=m.pk not in by_words and _is_wordless(m, sought))
        for m in best[:limit]
    ]
