"""Read a person's postings: how common terms are, and BM25 as one SQL aggregate.

The SQL is the same for both databases. It is written out because the ORM cannot group a union,
and its nearest equivalent, a CASE over every posting, took twice as long.

Match the words of a query to the terms that a person's index holds, and weigh them.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL
from django.db.models.functions import Abs, Length

from assistant_site.core.models import User
from assistant_site.core.text.analyser import Token, is_unspaced
from memory_app.models import Memory
from memory_app.search import spelling
from memory_app.search.bm25 import PRECISION, Collection, Query, read_query
from memory_app.search.models import Word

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


def census(user: User, terms: Iterable[str]) -> tuple[Collection, dict[str, int]]:
    """The size of the index, and how many memories hold each of the terms that any holds."""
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
    """The best memories with their scores, in order: score, then latest, then id."""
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
    if not among:
        return "", ()
    allowed = Memory.objects.filter(among, pk=RawSQL("hit.memory_id", ())).values("pk")
    sql, values = allowed.query.sql_with_params()
    return f"HAVING EXISTS ({sql})", values


_GUESS_SHARE = 0.5  # "Catalonia" must not outrank the cat that was asked for.
_MOST_GUESSES = 40  # For one word. In all, terms stay under SQLite's 500 parts of a union.
_MOST_WORDS_GUESSED = 8  # Each one reads the whole vocabulary.
_SHORTEST_PART = 3
_LONGEST_ENDING = 3


@dataclass
class Sought:
    """The terms to look for, each with the most that it can score and the word that led to it."""

    user: User
    collection: Collection
    frequencies: dict[str, int]
    weights: dict[str, int] = field(default_factory=dict)
    asked_as: dict[str, str] = field(default_factory=dict)
    most: int = 0

    def add(self, word: str, weights: dict[str, int]) -> None:
        weights = {term: weight for term, weight in weights.items() if term not in self.weights}
        self.weights |= weights
        self.asked_as |= dict.fromkeys(weights, word)
        self.most += max(weights.values(), default=0)

    def best(self, limit: int, among: Q) -> dict[Memory, int]:
        return best_scores(self.user, self.collection, self.weights, limit, among)


def exact_terms(user: User, words: Iterable[Token]) -> Sought:
    """Those of the words' own terms that some memory holds."""
    asked = {word.term: word.word for word in words}
    sought = Sought(user, *census(user, asked))
    for term, found in sought.frequencies.items():
        sought.add(asked[term], {term: sought.collection.weight(found)})
    return sought


def sought_by(user: User, query: Query) -> Sought:
    """The query's terms, the ways to finish its last word, and compounds that hold the unknown."""
    sought = exact_terms(user, query.words)
    unknown = [word for word in query.words if word.term not in sought.weights]
    if (last := query.unfinished) and (endings := _completions(sought, last)):
        if last.term in sought.weights:
            most = sought.most
            _guess(sought, last, endings, _GUESS_SHARE)
            sought.most = most  # Other endings are other ways to earn this word's weight.
        else:
            _guess(sought, last, endings, 1 if last in unknown else _GUESS_SHARE)
        unknown = [word for word in unknown if word.term != last.term]
    for word in [word for word in unknown if _may_be_part(word)][:_MOST_WORDS_GUESSED]:
        is_root = len(word.term) > _SHORTEST_PART and word.word.startswith(word.term)
        terms = _terms_of_words(user, Q(word__contains=word.term if is_root else word.word))
        if not terms and word == last:
            terms = _shorter_stem(user, word)
        _guess(sought, word, terms, _GUESS_SHARE)
    return sought


def nearest_spelling(user: User, text: str) -> str | None:
    """The query with its unknown words mended from the person's own, if any can be."""
    query = read_query(text)
    known = exact_terms(user, query.words).weights
    unknown = [word for word in query.words if word.term not in known and word.word.isalpha()]
    mended, done = "", 0
    for word in [word for word in unknown if _may_be_part(word)][:_MOST_WORDS_GUESSED]:
        if word.start >= done and (better := spelling.nearest(word.word, _alike(user, word.word))):
            mended += query.text[done : word.start] + better
            done = word.end
    return mended + query.text[done:] if done else None


def _guess(sought: Sought, word: Token, terms: list[str], share: float) -> None:
    """Guesses count as one term between them, so that a rare one is worth no more than the rest."""
    _collection, found = census(sought.user, terms)
    if found:
        sought.frequencies |= found
        together = sum(found.values()) + sought.frequencies.get(word.term, 0)
        weight = max(1, round(share * sought.collection.weight(together)))
        sought.add(word.word, dict.fromkeys(sorted(found), weight))


def _completions(sought: Sought, word: Token) -> list[str]:
    if len(word.word) == 1 and sought.weights:
        return []  # One letter begins a twentieth of all words, and would drown the other terms.
    # The lower bound lets the index skip all that sorts earlier.
    terms = _terms_of_words(sought.user, Q(word__gte=word.word, word__startswith=word.word))
    return [term for term in terms if term != word.term]


def _shorter_stem(user: User, word: Token) -> list[str]:
    """ "run" for "runni", when no memory says "running" but one says "runs"."""
    shortest = max(_SHORTEST_PART, len(word.word) - _LONGEST_ENDING)
    _collection, stems = census(user, (word.word[:end] for end in range(shortest, len(word.word))))
    return sorted(stems, key=len)[-1:]


def _terms_of_words(user: User, condition: Q) -> list[str]:
    words = Word.objects.filter(condition, owner=user).order_by("-memories", "word")
    return list(words.values_list("term", flat=True)[:_MOST_GUESSES])


def _may_be_part(word: Token) -> bool:
    return len(word.word) >= _SHORTEST_PART and not is_unspaced(word.word)


def _alike(user: User, word: str) -> Iterable[tuple[str, int]]:
    """The person's words of about this length that share its first letter or the next two."""
    begins_alike = Q(word__startswith=word[0]) | Q(word__contains=word[1:3])
    return (
        Word.objects.alias(slips=Abs(Length("word") - len(word)))
        .filter(begins_alike, owner=user, slips__lte=spelling.allowed_slips(word))
        .values_list("word", "memories")
    )
