"""The list with no query, found without reading every memory."""

import heapq
import math
from datetime import datetime

from django.utils import timezone

from assistant_site.core.models import User
from memory_app.models import Category, Memory
from memory_app.queries.rows import Filters, active_memories
from memory_app.rules.retention import recall_bonus, standing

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
