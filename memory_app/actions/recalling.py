"""Deliberate recall: a search whose hits are counted. The counts are not in the history."""

from collections.abc import Sequence

from django.db.models import F
from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.core.transactions import exclusive
from memory_app.block import DEFAULT_BUDGET, FROM_MAIL, SUGGESTED, block, entry
from memory_app.models import Category, Memory
from memory_app.search.recall import Hit, search
from memory_app.selection import NO_FILTERS, Filters, own_memories

BLOCK_HITS = 50


def recall(
    *,
    user: User,
    text: str | None,
    limit: int = 10,
    filters: Filters = NO_FILTERS,
    record: bool = True,
) -> list[Hit]:
    """Search, and count each hit as recalled. The list with no query counts nothing."""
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
    """Return the hits as a block for a prompt, and count those that fit in it as recalled."""
    hits = search(user, text, limit=BLOCK_HITS, filters=filters, typing=typing)
    written, included = _block_of(hits, budget)
    if record:
        record_recall(user=user, hits=included)
    return written


def record_recall(*, user: User, hits: Sequence[Hit]) -> None:
    """Count the hits as recalled. The database does the sums, so simultaneous recalls all count.

    Another person's note is not counted, since its writer would learn of the search.
    """
    scores = {hit.memory.pk: hit.word_score() for hit in hits if hit.sought}
    if not scores:
        return
    with exclusive():
        for memory_id, score in scores.items():
            own_memories(user).filter(pk=memory_id).update(
                recall_count=F("recall_count") + 1,
                relevance=F("relevance") + (score - F("relevance")) / (F("recall_count") + 1),
                recalled_at=timezone.now(),
            )


def _block_of(hits: Sequence[Hit], budget: int) -> tuple[str, list[Hit]]:
    """Return the block for a prompt, and the hits that fit in it."""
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
