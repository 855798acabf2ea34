"""Read a person's postings: how common each term is, and BM25 as one SQL aggregate.

The SQL is the same for both databases. It is written out because the ORM cannot group a union,
and its nearest equivalent, a CASE over every posting, took twice as long.
"""

from collections.abc import Iterable, Mapping

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

from assistant_site.core.models import User
from memory_app.models import Memory
from memory_app.search.bm25 import PRECISION, Collection

_POSTINGS = "FROM memory_app_posting WHERE owner_id = %s AND term = %s"
_EARNED = f"""
    SELECT memory_id, %s * count * {PRECISION} / (count * {PRECISION} + %s + %s * length) AS earned
    {_POSTINGS}
"""
# Dates are looked up only for the few that reach the cut, where they settle ties.
_BEST = """
    WITH scored AS (
        SELECT memory_id, SUM(earned) AS score FROM ({each_term}) AS hit
        GROUP BY memory_id {having}
    )
    SELECT memory.*, score FROM scored CROSS JOIN memory_app_memory AS memory
    WHERE memory.id = memory_id AND score >= (
        SELECT MIN(score) FROM (SELECT score FROM scored ORDER BY score DESC LIMIT %s) AS best
    )
    ORDER BY score DESC, updated_at DESC, id LIMIT %s
"""


def count_terms(user: User, terms: Iterable[str]) -> tuple[Collection, dict[str, int]]:
    """Return the size of the index, and how many memories hold each term that is in it."""
    terms = list(terms)
    counts = f", (SELECT COUNT(*) {_POSTINGS})" * len(terms)
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT memories, length{counts} FROM memory_app_index WHERE owner_id = %s",
            [*(value for term in terms for value in (user.pk, term)), user.pk],
        )
        memories, length, *found = cursor.fetchone() or (0, 0)
    return Collection(memories, length), {t: n for t, n in zip(terms, found, strict=False) if n}


def best_scores(
    user: User, collection: Collection, weights: Mapping[str, int], limit: int, among: Q
) -> dict[Memory, int]:
    """Return the best memories with their scores. Ties go to the latest, then the lowest id."""
    if not weights:
        return {}
    each_term = " UNION ALL ".join([_EARNED] * len(weights))
    having, filter_values = _having(among)
    values = [v for t, weight in weights.items() for v in (weight, *collection.damping, user.pk, t)]
    best = Memory.objects.raw(
        _BEST.format(each_term=each_term, having=having), [*values, *filter_values, limit, limit]
    )
    return {memory: int(vars(memory).pop("score")) for memory in best}


def _having(among: Q) -> tuple[str, Iterable[object]]:
    """Return the clause that keeps only the memories that meet a condition, and its values."""
    if not among:
        return "", ()
    allowed = Memory.objects.filter(among, pk=RawSQL("hit.memory_id", ())).values("pk")
    sql, values = allowed.query.sql_with_params()
    return f"HAVING EXISTS ({sql})", values
