"""Cut text into words, and find the concepts that they express in any of the nine languages."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from assistant_site.core.text.folding import entries, fold_in_place

_HAN = r"\u3400-\u9fff"
WORD = re.compile(rf"\d+(?:[.,]\d+)+|[{_HAN}]|[^\W_{_HAN}]+(?:'[a-z]+)?|[,;:?%]")


class Concept(NamedTuple):
    """A concept of `data/concepts.toml`, and the run of words that expresses it."""

    name: str
    start: int
    end: int


class _Entry(NamedTuple):
    concept: str
    rest: tuple[str, ...]


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((files("mail_app.judge") / "data" / f"{name}.toml").read_text("utf-8"))


@cache
def known(name: str) -> tuple[str, ...]:
    """Return one of the lists about senders and hosts."""
    return tuple(entries(table("senders")[name]))


def words_of(folded: str) -> list[str]:
    """Return the words and clause marks. A Chinese character is a word, and so is 1,250.50."""
    return WORD.findall(folded)


def concepts_in(words: list[str]) -> list[Concept]:
    found = []
    for start, beginning in enumerate(map(_entries_from, words)):
        for name, rest in beginning:
            end = start + 1 + len(rest)
            if rest and (end > len(words) or words[start + 1][0] != rest[0][0]):
                continue  # Most phrases fail at the first letter of their second word.
            if all(map(_fits, words[start + 1 : end], rest)):
                found.append(Concept(name, start, end))
    return found


def concept_names(text: str) -> set[str]:
    return {concept.name for concept in concepts_in(words_of(fold_in_place(text)))}


def _fits(word: str, pattern: str) -> bool:
    return word == pattern or (pattern[-1] == "*" and word.startswith(pattern[:-1]))


@lru_cache(maxsize=20_000)
def _entries_from(word: str) -> tuple[_Entry, ...]:
    index = _index()
    keys = [word, *(f"{word[:length]}*" for length in range(3, min(len(word), 20) + 1))]
    return tuple(dict.fromkeys(entry for key in keys for entry in index.get(key, ())))


@cache
def _index() -> dict[str, list[_Entry]]:
    """Return the entries of all the concepts, by their first word."""
    index: dict[str, list[_Entry]] = {}
    for concept, listing in table("concepts").items():
        for entry in fold_in_place(listing).split():
            first, *rest = re.findall(rf"[{_HAN}]|[^_{_HAN}]+", entry)
            index.setdefault(first, []).append(_Entry(concept, tuple(rest)))
    return index
