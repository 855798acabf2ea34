"""Read the postings that a person may search: how common each term is, and BM25 as one aggregate.

The SQL is the same for both databases. It is written out because the ORM cannot group a union,
and its nearest equivalent, a CASE over every posting, took twice as long.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from django.db import connection
from django.db.models import Count, OuterRef, Q, Subquery
from django.db.models.expressions import RawSQL

from assistant_site.core.models import User
from assistant_site.core.snapshot import read_once
from memory_app.models import ACTIVE, Memory
from memory_app.search.bm25 import PRECISION, Collection
from memory_app.search.models import ListedWord, Posting, Word
from memory_app.selection import notes_of_others

_EARNED = f"%s * count * {PRECISION} / (count * {PRECISION} + %s + %s * length)"
# Dates are looked up only for the few that reach the cut, where they settle ties.
_BEST = """
    WITH {shared}, scored AS (
        SELECT memory_id, SUM(earned) AS score FROM ({each_term}) AS hit
        GROUP BY memory_id {having}
    )
    SELECT memory.*, score FROM scored CROSS JOIN memory_app_memory AS memory
    WHERE memory.id = memory_id AND score >= (
        SELECT MIN(score) FROM (SELECT score FROM scored ORDER BY score DESC LIMIT %s) AS best
    )
    ORDER BY score DESC, updated_at DESC, id LIMIT %s
"""


@dataclass(frozen=True)
class Searcher:
    """A person, with the notes of others that they may search beside their own.

    A note is indexed under its owner only. Every figure of a search is counted over these notes
    and the person's own, so nothing that others keep private can change it.
    """

    user: User
    shared: Mapping[int, int]  # The length of each note, by its id.
    writers: frozenset[int]

    @classmethod
    @read_once
    def of(cls, user: User) -> Self:
        length = Subquery(Posting.objects.filter(memory=OuterRef("pk")).values("length")[:1])
        rows = notes_of_others(user).filter(ACTIVE).values_list("pk", "owner", length)
        return cls(
            user,
            {pk: length or 0 for pk, _owner, length in rows},
            frozenset(owner for _pk, owner, _length in rows),
        )

    def count_terms(self, terms: Iterable[str]) -> tuple[Collection, dict[str, int]]:
        """Return the size of all that is searched, and how many memories hold each term in it."""
        terms = list(terms)
        own = "(SELECT {} FROM memory_app_index WHERE owner_id = %s)"
        counts = [f"(SELECT COUNT(*) {self._postings()})"] * len(terms)
        columns = ", ".join([own.format("memories"), own.format("length"), *counts])
        with connection.cursor() as cursor:
            cursor.execute(f"WITH {self._shared()} SELECT {columns}", [self.user.pk] * 2 + terms)
            memories, length, *found = (number or 0 for number in cursor.fetchone())
        collection = Collection(memories + len(self.shared), length + sum(self.shared.values()))
        return collection, {term: n for term, n in zip(terms, found, strict=True) if n}

    def words(self, condition: Q, limit: int | None = None) -> Counter[tuple[str, str]]:
        """Return how many memories hold each (word, term) pair that meets a condition.

        Of the person's own pairs, only the commonest `limit` are read.
        """
        own = Word.objects.filter(condition, owner=self.user).order_by("-memories", "word")
        rows = [*own.values_list("word", "term", "memories")[:limit]]
        if self.shared:
            listed = ListedWord.objects.filter(condition, memory__in=notes_of_others(self.user))
            rows += listed.values_list("word", "term").annotate(Count("pk"))
        counts: Counter[tuple[str, str]] = Counter()
        for word, term, memories in rows:
            counts[word, term] += memories
        return counts

    def best_scores(
        self, collection: Collection, weights: Mapping[str, int], limit: int, among: Q
    ) -> dict[Memory, int]:
        """Return the best memories with their scores. Ties go to the latest, then the lowest id."""
        if not weights:
            return {}
        earned = f"SELECT memory_id, {_EARNED} AS earned {self._postings()}"
        each_term = " UNION ALL ".join([earned] * len(weights))
        having, filter_values = _having(among)
        values = [v for t, weight in weights.items() for v in (weight, *collection.damping, t)]
        best = Memory.objects.raw(
            _BEST.format(shared=self._shared(), each_term=each_term, having=having),
            [*values, *filter_values, limit, limit],
        )
        return {memory: int(vars(memory).pop("score")) for memory in best}

    def _shared(self) -> str:
        """Return a table of the ids of the shared notes. SQL has no empty VALUES, hence the 0."""
        return f"shared (id) AS (VALUES {', '.join(f'({pk:d})' for pk in (0, *self.shared))})"

    def _postings(self) -> str:
        """Return the clause that selects the postings of one term, which is its only parameter."""
        owners = ", ".join(f"{pk:d}" for pk in (self.user.pk, *self.writers))
        clause = f"FROM memory_app_posting WHERE owner_id IN ({owners}) AND term = %s"
        if not self.shared:
            return clause
        return f"{clause} AND (owner_id = {self.user.pk:d} OR memory_id IN (SELECT id FROM shared))"


def _having(among: Q) -> tuple[str, Iterable[object]]:
    """Return the clause that keeps only the memories that meet a condition, and its values."""
    if not among:
        return "", ()
    allowed = Memory.objects.filter(among, pk=RawSQL("hit.memory_id", ())).values("pk")
    sql, values = allowed.query.sql_with_params()
    return f"HAVING EXISTS ({sql})", values
