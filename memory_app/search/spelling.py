"""Suggest a spelling for a query that found nothing, from the words that the person may search."""

from collections.abc import Iterable

from django.db.models import Q
from django.db.models.functions import Abs, Length
from django.db.models.lookups import LessThanOrEqual

from assistant_site.core.models import User
from memory_app.search.bm25 import read_query
from memory_app.search.postings import Searcher
from memory_app.search.terms import exact_terms, worth_guessing


def nearest_spelling(user: User, text: str) -> str | None:
    """Return the query with its unknown words corrected, or None if none can be."""
    query = read_query(text)
    known = exact_terms(user, query.words)
    unknown = [
        word for word in query.words if word.term not in known.weights and word.word.isalpha()
    ]
    corrected, done = "", 0
    for word in worth_guessing(unknown):
        better = nearest(word.word, _similar_words(known.searcher, word.word))
        if better and word.start >= done:
            corrected += query.text[done : word.start] + better
            done = word.end
    return corrected + query.text[done:] if done else None


def nearest(word: str, known: Iterable[tuple[str, int]]) -> str | None:
    """Return the closest of (word, times used) pairs; of two equally close, the one used more."""
    letters, slips = set(word), _allowed_slips(word)
    by_use = sorted(known, key=lambda pair: (-pair[1], pair[0]))
    likely = [other for other, _uses in by_use if len(letters.difference(other)) <= slips]
    if not likely:
        return None
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    match = process.extractOne(word, likely, scorer=OSA.distance, score_cutoff=slips)
    return match[0] if match else None


def _allowed_slips(word: str) -> int:
    """Return how many wrong, missing, extra or swapped letters leave the word recognisable."""
    return 1 if len(word) < 6 else 2


def _similar_words(searcher: Searcher, word: str) -> Iterable[tuple[str, int]]:
    """Return the words of about this length that share its first letter or the next two."""
    begins_alike = Q(word__startswith=word[0]) | Q(word__contains=word[1:3])
    is_about_as_long = LessThanOrEqual(Abs(Length("word") - len(word)), _allowed_slips(word))
    uses = searcher.words(begins_alike & Q(is_about_as_long))
    return [(other, memories) for (other, _term), memories in uses.items()]
