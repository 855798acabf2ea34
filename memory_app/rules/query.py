"""Read what was typed into a search box. There is no syntax, so nothing typed is an error."""

from dataclasses import dataclass

from assistant_site.core.text.analyser import Token, composed, is_unspaced, tokens
from memory_app.rules.bm25 import MAX_QUERY_TERMS

MAX_QUERY_LENGTH = 10_000
# Beside this many other terms, a lower-case "can" is a verb and not a watering can.
_SENTENCE_TERMS = 3
_HELPING_VERBS = frozenset({"can", "may", "will"})


@dataclass(frozen=True)
class Query:
    text: str
    words: tuple[Token, ...]  # One for each distinct term.
    unfinished: Token | None = None  # The word still being typed, which may be a stop word.


def read_query(text: str, *, typing: bool = False) -> Query:
    """The query's first distinct terms and, while `typing`, the word that may not be whole yet."""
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
