"""Reduce text to the form in which two spellings of one word compare equal.

SQLite folds the case of ASCII alone, so a search folds both the stored text and the query here.
"""

import re
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer

MOST_WORDS = 12  # Of a query.

_UNSPOKEN = re.compile(
    r"(?<=[a-zα-ω])[\u0300-\u036f]+"  # Not all marks: й is a letter, and a dakuten changes a kana.
    r"|(?<=[аеиоуыэюя])\u0301"  # Russian stress.
    r"|[\u00ad\u200c\u200d\u2060\ufeff]"  # Soft hyphens and joiners, which pasted text brings.
)
_SAME_LETTER = str.maketrans(
    {"ё": "е", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "‐": "-"}
)
_SCRIPTS = {
    "russian": re.compile(r"[а-я]"),
    "greek": re.compile(r"[α-ω]"),
    "armenian": re.compile(r"[\u0561-\u0587]"),
    "arabic": re.compile(r"[\u0621-\u064a]"),
    "hindi": re.compile(r"[\u0904-\u0939]"),
    "tamil": re.compile(r"[\u0b85-\u0bb9]"),
}
_LONGEST_WORD = 100
_INFLECTED = re.compile(r"[a-zа-я]{4,40}")
_AROUND_A_WORD = "\"'«»“”„()[],.;:!?@"  # A tag is shown with its @, and stored without.


def fold(text: str) -> str:
    """Normalise, fold case, take the accents off Latin and Greek letters and read ё as е."""
    if text.isascii():
        return text.lower()
    parted = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", _UNSPOKEN.sub("", parted)).translate(_SAME_LETTER)


def fold_in_place(text: str) -> str:
    """Fold each character to one character, so that a position means the same in both texts."""
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    folded = fold(character)
    return folded[0] if folded else character


def entries(listing: str) -> list[str]:
    """Return the entries of a list of words, which commas or line ends part."""
    return [entry.strip() for entry in re.split(r"[,\n]", listing) if entry.strip()]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Return the Snowball stem of a folded word, in the language that its script suggests."""
    language = next((name for name, letter in _SCRIPTS.items() if letter.search(word)), "english")
    # A stemmer holds its word as state, so threads cannot share one.
    return str(Stemmer(language, maxCacheSize=0).stemWord(word)) or word


def sought(query: str) -> list[tuple[str, ...]]:
    """Return, for each word of a query, the spellings of which a folded text must hold one."""
    typed = fold(query.replace("\0", " ")).split()[:MOST_WORDS]
    return [_spellings(word[:_LONGEST_WORD].strip(_AROUND_A_WORD) or word[0]) for word in typed]


def _spellings(word: str) -> tuple[str, ...]:
    root = stem(word) if _INFLECTED.fullmatch(word) else ""
    if len(root) < 3:
        return (word,)
    # Stored text is not stemmed, and two English stems are not how all their words begin.
    if root.endswith("i"):
        return (root, root[:-1] + "y")  # batteries, battery
    if root.endswith("e"):
        return (root, root[:-1] + "ing")  # bake, baking
    return (root,) if word.startswith(root) else (word, root)
