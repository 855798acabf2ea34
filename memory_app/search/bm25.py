"""The words of a query, and the BM25 score that each can earn. `postings` adds them up in SQL.

Scores are whole numbers of millionths. Whole numbers add up alike in any order and in any
database, so equal memories tie exactly and the same query always gives the same result.
"""

import math
from dataclasses import dataclass

from assistant_site.core.text.analyser import Token, composed, is_unspaced, tokens

K1 = 1.2
B = 0.75
MAX_COUNT = 12  # A word pasted a hundred times must not outweigh the rest of the query.
POINT = 1_000_000
PRECISION = 1_000_000_000  # As fine as 64 bits allow beside POINT and MAX_COUNT.

MAX_QUERY_TERMS = 64
MAX_QUERY_LENGTH = 10_000
# Beside this many other terms, a lower-case "can" is a verb and not a watering can.
_SENTENCE_TERMS = 3
_HELPING_VERBS = frozenset({"can", "may", "will"})


@dataclass(frozen=True)
class Collection:
    """The size of one person's index."""

    memories: int
    length: int

    def weight(self, memories_with_term: int) -> int:
        """Return the most that a term can score: its idf times k1 + 1."""
        found = min(memories_with_term, self.memories)
        idf = math.log(1 + (self.memories - found + 0.5) / (found + 0.5))
        return max(1, round(idf * (K1 + 1) * POINT))

    @property
    def damping(self) -> tuple[int, int]:
        """k1 × (1 − b + b × length / mean length), as a fixed part and a part for each term."""
        per_term = K1 * B * self.memories / self.length
        return round(K1 * (1 - B) * PRECISION), round(per_term * PRECISION)

    def score(self, weight: int, count: int, length: int) -> int:
        """Return what one term earns in a memory of `length` terms that holds it `count` times."""
        fixed, per_term = self.damping
        return weight * count * PRECISION // (count * PRECISION + length * per_term + fixed)


@dataclass(frozen=True)
class Query:
    text: str
    words: tuple[Token, ...]  # One for each distinct term.
    unfinished: Token | None = None  # The word still being typed, which may be a stop word.


def read_query(text: str, *, typing: bool = False) -> Query:
    """Return the first distinct terms and, while `typing`, the word that may not be whole yet.

    A query has no syntax, so nothing that is typed is an error.
    """
    text = composed(text[:MAX_QUERY_LENGTH])
    distinct: dict[str, Token] = {}
    for token in tokens(text):
        distinct.setdefault(token.term, token)
    words = [w for w in distinct.values() if text[w.start : w.end] not in _HELPING_VERBS]
    if len(words) < _SENTENCE_TERMS:
        words = list(distinct.values())
    unfinished = _last_word(text) if typing and len(words) < MAX_QUERY_TERMS else None
    return Query(text, tuple(words[:MAX_QUERY_TERMS]), unfinished)


def _last_word(text: str) -> Token | None:
    *_, last = None, *tokens(text, stop_words=True)
    return last if last and last.end == len(text) and not is_unspaced(last.word) else None
