"""Score a person's postings in one SQL aggregate."""

from itertools import pairwise
from typing import TypeVar

from django.db.models import BigIntegerField, Exists, F, OuterRef, Q, Sum
from django.db.models.expressions import RawSQL

from assistant_site.core.history.snapshots import in_batches
from assistant_site.core.models import User
from memory_app.models import Memory, Posting
from memory_app.queries.wording import Sought

Score = TypeVar("Score", int, float)

_ROOM_FOR_TIES = 50


def best_scores(user: User, sought: Sought, limit: int, among: Q) -> dict[int, int]:
    """The scores of the best memories by id, in order: score, then latest, then id."""
    if not sought.weights or limit <= 0:
        return {}
    postings = Posting.objects.filter(owner=user, term__in=list(sought.weights))
    if among:
        postings = postings.filter(Exists(Memory.objects.filter(among, pk=OuterRef("memory"))))
    earned, out_of = sought.collection.saturation(F("count"), F("length"))
    scores = postings.values_list("memory").annotate(score=Sum(_weight(sought) * earned / out_of))
    # Looking up every match's date would double the cost, and dates matter only between equals.
    rows = list(scores.order_by("-score")[: limit + _ROOM_FOR_TIES])
    if len(rows) == limit + _ROOM_FOR_TIES and rows[-1][1] == rows[limit - 1][1]:
        return dict(scores.order_by("-score", "-memory__updated_at", "memory")[:limit])
    return in_order({memory: int(score) for memory, score in rows}, limit)


def in_order(scores: dict[int, Score], limit: int) -> dict[int, Score]:
    """The best of the scores, with ties going to the latest and then to the lowest id."""
    ranked = sorted(scores, key=lambda memory: (-scores[memory], memory))
    if ranked[limit:]:
        ranked = [memory for memory in ranked if scores[memory] >= scores[ranked[limit - 1]]]
    tied = {m for pair in pairwise(ranked) if scores[pair[0]] == scores[pair[1]] for m in pair}
    updated = {
        memory: updated_at.timestamp()
        for batch in in_batches(tied)
        for memory, updated_at in Memory.objects.filter(pk__in=batch).values_list(
            "pk", "updated_at"
        )
    }
    ranked.sort(key=lambda memory: (-scores[memory], -updated.get(memory, 0)))
    return {memory: scores[memory] for memory in ranked[:limit]}


def _weight(sought: Sought) -> RawSQL:
    """The weight of a posting's term. Django's own Case takes longer to build than to run."""
    cases = " WHEN %s THEN %s" * len(sought.weights)
    pairs = [value for pair in sought.weights.items() for value in pair]
    return RawSQL(f"CASE term{cases} END", pairs, BigIntegerField())
