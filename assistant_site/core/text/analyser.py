"""Turn text into the terms by which it is found.

One analyser serves stored text and queries, in any language and without being told which. It has
no syntax, so no input is an error, and its cost is linear in the length of the text.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from assistant_site.core.text.folding import fold, stem
from assistant_site.core.text.word_lists import AMERICAN_SPELLINGS, BASE_FORMS, STOP_WORDS

VERSION = 1  # Raise it whenever some text would get other terms; stored indexes are then rebuilt.
MAX_TERM_LENGTH = 64

# Scripts written without spaces: Thai, Lao, Burmese, Khmer, kana, Han and Hangul.
_UNSPACED = (
    r"\u0e01-\u0edf\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff"
    r"\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
# What belongs inside a word although `\w` leaves it out: accents, vowel signs and joiners.
_MARKS = (
    r"\u00ad\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u200c\u200d\u2060"
)
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_PART = re.compile(rf"\d+|{_LETTER}(?:{_LETTER}|[{_MARKS}])*+(?:(?:\+\+|#)(?![a-zA-Z0-9+#]))?")
_WORD = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)"
    rf"|(?P<picture>[\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff])"
    rf"|(?:{_PART.pattern})(?:[-‐‑'’_.@/:]?(?:{_PART.pattern}))*+"
)
_CHARACTER = re.compile(r".[\uff9e\uff9f]?")  # Half-width kana carry their voicing separately.
_CLITIC = re.compile(r"(?<=\w)['’](?:s|d|m|ll|re|ve)$", re.IGNORECASE)
_OPTIONAL_JOINERS = re.compile(r"[-'_]|(?<=\b[a-z])\.(?=[a-z]\b)")  # Wi-Fi is wifi, U.K. is UK.
_SENTENCE_END = re.compile(r"[.!?:\n…。]")


class Token(NamedTuple):
    """A term, the folded word it was made from, and where that stands in `composed(text)`."""

    term: str
    word: str
    start: int
    end: int


def composed(text: str) -> str:
    """Return the text with each accent joined to its letter, which looks the same to a reader."""
    return unicodedata.normalize("NFC", text)


def terms(text: str) -> list[str]:
    """Return the text's terms in order, repeats included."""
    return [token.term for token in tokens(text)]


def tokens(text: str, *, stop_words: bool = False) -> Iterator[Token]:
    """Yield the text's tokens in order. Stop words are left out unless asked for or used as names.

    A joined word (`KT-20471`, `O'Brien`, an address) gives its parts and then itself. Chinese,
    Japanese and Korean give single characters and then pairs.
    """
    text = composed(text)
    previous_end = 0
    for match in _WORD.finditer(text):
        if match["unspaced"]:
            yield from _characters_and_pairs(text, *match.span())
        elif match["picture"]:
            yield Token(match[0], match[0], *match.span())
        else:
            written = _CLITIC.sub("", match[0])
            start, end = match.start(), match.start() + len(written)
            word = fold(written)
            if word not in STOP_WORDS:
                yield from _parts_and_whole(text, start, end)
            elif stop_words or _is_name(written, text, previous_end, start):
                yield Token(word, word, start, end)
        previous_end = match.end()


def without_stop_words(query: str) -> str:
    """Return a query less its stop words and endings such as 's, or whole if that is all it has."""
    query = composed(query)
    telling = {token.start for token in tokens(query)}
    idle = {token.start for token in tokens(query, stop_words=True)} - telling
    kept = []
    for word in re.finditer(r"\S+", query):
        places = range(*word.span())
        if idle.isdisjoint(places) or not telling.isdisjoint(places):
            kept.append(_CLITIC.sub("", word[0].rstrip("?!.,")) or word[0])
    return " ".join(kept) or query


def is_unspaced(word: str) -> bool:
    """Return True if the word is in a script whose terms are characters and pairs."""
    match = _WORD.match(word)
    return bool(match and match["unspaced"])


def _is_name(written: str, text: str, previous_end: int, start: int) -> bool:
    """Return True if a stop word is written like IT, The Who or vitamin A."""
    if len(written) > 1 and written.isupper():
        return True
    if previous_end == 0 or written == "I" or _SENTENCE_END.search(text, previous_end, start):
        return False
    # An article cannot end a text, so there it is a letter even in lower case.
    return written[0].isupper() or (written == "a" and start + 1 == len(text))


def _parts_and_whole(text: str, start: int, end: int) -> Iterator[Token]:
    parts = list(_PART.finditer(text, start, end))
    for part in parts:
        word = fold(part[0])
        if word and word not in STOP_WORDS:
            yield _token(word, *part.span())
    if len(parts) > 1:
        yield _token(_OPTIONAL_JOINERS.sub("", fold(text[start:end])), start, end)


def _characters_and_pairs(text: str, start: int, end: int) -> Iterator[Token]:
    singles = []
    for character in _CHARACTER.finditer(text, start, end):
        word = fold(character[0])
        singles.append(Token(word, word, *character.span()))
    yield from singles
    for first, second in pairwise(singles):
        pair = first.word + second.word
        yield Token(pair, pair, first.start, second.end)


def _token(word: str, start: int, end: int) -> Token:
    word = word[:MAX_TERM_LENGTH]
    return Token(_term(word), word, start, end)


@lru_cache(maxsize=10_000)
def _term(word: str) -> str:
    if word.isascii() and not word.isalpha():
        return word
    for british, american in AMERICAN_SPELLINGS:
        word = british.sub(american, word)
    return stem(BASE_FORMS.get(word, word))[:MAX_TERM_LENGTH]
