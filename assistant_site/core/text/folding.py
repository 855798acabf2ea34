"""Reduce text to the form in which two spellings of one word compare equal."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

# Only Latin letters lose their marks: й is a letter of its own, and a dakuten changes a kana.
_LATIN_MARKS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_SAME_LETTER = str.maketrans(
    {"ё": "е", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "’": "'"}
)
_CYRILLIC = re.compile(r"[а-я]")


def fold(text: str) -> str:
    """Normalise, fold case, take the accents off Latin letters and read ё as е."""
    if text.isascii():
        return text.lower()
    parted = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", _LATIN_MARKS.sub("", parted)).translate(_SAME_LETTER)


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """The Snowball stem of a folded word, in the language that its script suggests."""
    # A stemmer holds its word as state, so threads cannot share one.
    stemmer = snowballstemmer.stemmer("russian" if _CYRILLIC.search(word) else "english")
    return str(stemmer.stemWord(word))
