"""Deliberate recall: a search whose hits are counted. The counts are not in the history.

Switches, and the derived data behind search.
"""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext

from assistant_site.core import llm
from assistant_site.core.errors import Refused
from assistant_site.core.history import Outcome
from assistant_site.core.models import User
from assistant_site.core.transactions import exclusive
from memory_app.block import DEFAULT_BUDGET
from memory_app.models import Options
from memory_app.queries import Filters, Hit, block_of, search, visible_memories
from memory_app.search import meaning
from memory_app.search.models import Vector
from memory_app.search.rebuilding import rebuild
from memory_app.selection import NO_FILTERS, active_memories, options_of, unembedded_memories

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


_EMBEDDED_AT_ONCE = 100


def set_options(
    *, user: User, by_meaning: bool | None = None, model_host: str | None = None
) -> Outcome[Options]:
    """Switch search by meaning, or name the host that episodes may be sent to ("" for none)."""
    if by_meaning and not meaning.is_installed():
        raise Refused(gettext("Search by meaning needs the “semantic” extra to be installed."))
    served = settings.LANGUAGE_MODEL
    if model_host and not (served and llm.destination(served).host == model_host):
        raise Refused(gettext("The language model is no longer at that host. Nothing changed."))
    with exclusive():
        options = options_of(user)
        if by_meaning is not None:
            options.by_meaning, options.embed_after, options.embedding_error = by_meaning, None, ""
        if model_host is not None:
            options.model_host, options.consolidation_error = model_host, ""
        options.save()
        if not options.by_meaning:
            Vector.objects.filter(owner=user).delete()
    return Outcome(options, gettext("Saved your settings"))


def rebuild_index(*, user: User) -> int:
    """Make a person's index anew, and return how many memories it holds."""
    return rebuild(user.pk)


def embed_some(*, user: User) -> int:
    """Give vectors to the newest memories that lack one, and return how many it read.

    Fetches the model if need be, and raises `meaning.model.Unavailable` if it cannot.
    """
    embedder = meaning.fetch()
    batch = list(unembedded_memories(user).order_by("-pk")[:_EMBEDDED_AT_ONCE])
    directions = {memory.searchable: embedder.embed(memory.searchable) for memory in batch}
    with exclusive():
        # Read again: a memory edited in the meantime must not get its old text's vector.
        current = active_memories(user).filter(pk__in=[memory.pk for memory in batch])
        Vector.objects.filter(memory__in=current).delete()
        Vector.objects.bulk_create(
            Vector(
                memory=m, owner=user, model=meaning.identity(), direction=directions[m.searchable]
            )
            for m in current
            if m.searchable in directions
        )
    return len(batch)
