"""Match the words of a query to the terms that a person's index holds, and weigh them.

A word that is still being typed, or that no memory holds, leads to guesses: longer words that
begin with it or contain it.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from django.db.models import Q

from assistant_site.core.models import User
from assistant_site.core.text.analyser import Token, is_unspaced
from memory_app.models import Memory
from memory_app.search.bm25 import Collection, Query
from memory_app.search.postings import Searcher

_GUESS_SHARE = 0.5  # "Catalonia" must not outrank the cat that was asked for.
_MOST_GUESSES = 40  # For one word. In all, terms stay under SQLite's 500 parts of a union.
_MOST_WORDS_GUESSED = 8  # Each one reads the whole vocabulary.
_SHORTEST_PART = 3
_LONGEST_ENDING = 3
_FEWEST_TERMS, _MOST_POSTINGS = 3, 1_000


@dataclass
class Sought:
    """The terms to look for, each with the most that it can score and the word that led to it."""

    searcher: Searcher
    collection: Collection
    frequencies: dict[str, int]  # How many memories hold each term.
    weights: dict[str, int] = field(default_factory=dict)
    asked_as: dict[str, str] = field(default_factory=dict)
    most: int = 0  # The most that the whole query can score.

    def add(self, word: str, weights: dict[str, int]) -> None:
        weights = {term: weight for term, weight in weights.items() if term not in self.weights}
        self.weights |= weights
        self.asked_as |= dict.fromkeys(weights, word)
        self.most += max(weights.values(), default=0)

    def keep_rarest(self, among: Container[str]) -> None:
        """Look for only the rarest of these terms, so that the cost stays the same at any size."""
        terms = sorted(
            (term for term in self.weights if term in among), key=self.frequencies.__getitem__
        )
        totals = accumulate(self.frequencies[term] for term in terms)
        kept = max(_FEWEST_TERMS, sum(total <= _MOST_POSTINGS for total in totals))
        self.weights = {term: self.weights[term] for term in terms[:kept]}

    def best(self, limit: int, among: Q) -> dict[Memory, int]:
        return self.searcher.best_scores(self.collection, self.weights, limit, among)


def exact_terms(user: User, words: Iterable[Token]) -> Sought:
    """Return those of the words' own terms that some memory holds."""
    asked = {word.term: word.word for word in words}
    searcher = Searcher.of(user)
    sought = Sought(searcher, *searcher.count_terms(asked))
    for term, found in sought.frequencies.items():
        sought.add(asked[term], {term: sought.collection.weight(found)})
    return sought


def sought_by(user: User, query: Query) -> Sought:
    """Return the query's terms, completions of its last word, and compounds of unknown words."""
    sought = exact_terms(user, query.words)
    unknown = [word for word in query.words if word.term not in sought.weights]
    last = query.unfinished
    endings = _completions(sought, last) if last else []
    if last and endings:
        if last.term in sought.weights:
            most = sought.most
            _add_guesses(sought, last, endings, _GUESS_SHARE)
            sought.most = most  # Other endings are other ways to earn this word's weight.
        else:
            _add_guesses(sought, last, endings, 1 if last in unknown else _GUESS_SHARE)
        unknown = [word for word in unknown if word.term != last.term]
    for word in worth_guessing(unknown):
        is_root = len(word.term) > _SHORTEST_PART and word.word.startswith(word.term)
        terms = _terms_of_words(sought, Q(word__contains=word.term if is_root else word.word))
        if not terms and word == last:
            terms = _shorter_stem(sought, word)
        _add_guesses(sought, word, terms, _GUESS_SHARE)
    return sought


def worth_guessing(words: Iterable[Token]) -> list[Token]:
    """Return the first few words that are long enough to guess from."""
    long = [word for word in words if len(word.word) >= _SHORTEST_PART]
    return [word for word in long if not is_unspaced(word.word)][:_MOST_WORDS_GUESSED]


def _add_guesses(sought: Sought, word: Token, terms: list[str], share: float) -> None:
    """Add guesses for a word. They share one weight, so a rare one earns no more than the rest."""
    _collection, found = sought.searcher.count_terms(terms)
    if found:
        sought.frequencies |= found
        together = sum(found.values()) + sought.frequencies.get(word.term, 0)
        weight = max(1, round(share * sought.collection.weight(together)))
        sought.add(word.word, dict.fromkeys(sorted(found), weight))


def _completions(sought: Sought, word: Token) -> list[str]:
    if len(word.word) == 1 and sought.weights:
        return []  # One letter begins a twentieth of all words, and would drown the other terms.
    # The lower bound lets the index skip all that sorts earlier.
    terms = _terms_of_words(sought, Q(word__gte=word.word, word__startswith=word.word))
    return [term for term in terms if term != word.term]


def _shorter_stem(sought: Sought, word: Token) -> list[str]:
    """Return "run" for "runni", when no memory says "running" but one says "runs"."""
    shortest = max(_SHORTEST_PART, len(word.word) - _LONGEST_ENDING)
    beginnings = (word.word[:end] for end in range(shortest, len(word.word)))
    _collection, stems = sought.searcher.count_terms(beginnings)
    return sorted(stems, key=len)[-1:]


def _terms_of_words(sought: Sought, condition: Q) -> list[str]:
    uses = sought.searcher.words(condition, _MOST_GUESSES)
    commonest = sorted(uses, key=lambda pair: (-uses[pair], pair))[:_MOST_GUESSES]
    return [term for _word, term in commonest]
