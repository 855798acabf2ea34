"""Deliberate recall: a search whose hits are counted. The counts are not in the history."""

from collections.abc import Sequence

from django.db.models import F
from django.utils import timezone

from assistant_site.core.history import exclusive
from assistant_site.core.models import User
from memory_app.queries import Filters, Hit, block_of, search, visible_memories
from memory_app.queries.rows import NO_FILTERS
from memory_app.rules.block import DEFAULT_BUDGET

BLOCK_HITS = 50


def recall(
    *,
    user: User,
    text: str | None,
    limit: int = 10,
    filters: Filters = NO_FILTERS,
    record: bool = True,
) -> list[Hit]:
    """`queries.search`, counting the hits returned. The list with no query has none to count."""
    hits = search(user, text, limit=limit, filters=filters)
    if record:
        record_recall(user=user, hits=hits)
    return hits


def recall_block(
    *,
    user: User,
    text: str | None,
    budget: int = DEFAULT_BUDGET,
    filters: Filters = NO_FILTERS,
    record: bool = True,
    typing: bool = False,
) -> str:
    """The block for a prompt, counting the hits that found room in it."""
    hits = search(user, text, limit=BLOCK_HITS, filters=filters, typing=typing)
    block, included = block_of(hits, budget)
    if record:
        record_recall(user=user, hits=included)
    return block


def record_recall(*, user: User, hits: Sequence[Hit]) -> None:
    """One statement a memory reads and moves its record, so simultaneous recalls all count."""
    if not (scores := {hit.memory.pk: hit.word_score() for hit in hits if hit.sought}):
        return
    with exclusive():
        for memory_id, score in scores.items():
            visible_memories(user).filter(pk=memory_id).update(
                recall_count=F("recall_count") + 1,
                relevance=F("relevance") + (score - F("relevance")) / (F("recall_count") + 1),
                recalled_at=timezone.now(),
            )
