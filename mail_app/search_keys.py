"""The keys under which a mail is found, and those that a query asks for. Imports no Django."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from assistant_site.core.text.analyser import MAX_TERM_LENGTH, tokens
from assistant_site.core.text.folding import MOST_WORDS, fold
from mail_app.joins import checksum
from mail_app.sums import prices_in

_LONGEST_QUERY = 500
_LONGEST_WORD = 300  # What is longer is code or data, unless its script has no spaces.
_WEB_ADDRESS = re.compile(r"https?://\S+")
_THOUSANDS_MARK = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_AROUND_A_WORD = "\"'«»“”„()[],.;:!?#"
_QUOTED_NUMBERS = ("codes", "accounts", "numbers")


class Sought(NamedTuple):
    """One condition of a query: a mail has one of `keys`, or else a key that begins `prefix`."""

    keys: frozenset[str] = frozenset()
    prefix: str = ""


def keys_of_text(text: str) -> set[str]:
    """Return the words of a text and their stems, less the commonest words and web addresses."""
    words = set(_plain(_WEB_ADDRESS.sub(" ", text)).split())
    readable = (word for word in words if len(word) <= _LONGEST_WORD or not word.isascii())
    return set().union(*map(_keys_of_word, readable))


def keys_of_heading(lines: Iterable[str], quoted: Mapping[str, Sequence[str]] | None) -> set[str]:
    """Return the keys of what is stored of any mail. `quoted` is its `Particulars`, as a record."""
    found = tokens(_plain("\n".join(lines)), stop_words=True)
    keys = {key for token in found for key in (token.word, token.term)}
    if quoted:
        figures = {amount.partition(" ")[0] for amount in quoted.get("sums", ())}
        keys |= figures | {figure.partition(".")[0] for figure in figures}
        keys |= {f"#{code}" for kind in _QUOTED_NUMBERS for code in quoted.get(kind, ())}
    return {key for key in keys if len(key) <= MAX_TERM_LENGTH}


def sought_by(query: str) -> list[Sought]:
    """Return what a mail must have to match. A star after a word makes that a prefix."""
    words = _plain(query[:_LONGEST_QUERY]).split()
    conditions = [each for word in words for each in _sought(word, stop_words=False)]
    conditions = conditions or [each for word in words for each in _sought(word, stop_words=True)]
    return list(dict.fromkeys(conditions))[:MOST_WORDS]


def _plain(text: str) -> str:
    """Return folded text in which 1,118.40 is one number, and so is not found as 118.40."""
    return _THOUSANDS_MARK.sub("", fold(text))


def _keys_of_word(word: str) -> tuple[str, ...]:
    if len(word) > MAX_TERM_LENGTH:
        return _analysed_keys(word)
    bare = word.strip(',.;:!?()"')
    return _remembered_keys(bare if bare.isalpha() else word)


def _analysed_keys(word: str) -> tuple[str, ...]:
    return tuple({key for token in tokens(word) for key in (token.word, token.term)})


_remembered_keys = lru_cache(maxsize=30_000)(_analysed_keys)


def _sought(typed: str, *, stop_words: bool) -> list[Sought]:
    is_prefix = typed.endswith("*")
    word = typed.rstrip("*").strip(_AROUND_A_WORD)
    found = list(tokens(word, stop_words=stop_words or is_prefix))
    if not found:
        return []
    # A joined word gives its parts and then itself. A mail may have either, or quote it as a code.
    *parts, whole = found
    if not parts or whole.start > parts[0].start or whole.end < parts[-1].end:
        parts, as_a_whole = found, set()
    else:
        as_a_whole = {whole.word}
    if any(map(str.isdigit, word)):
        as_a_whole |= {f"#{checksum(code)}" for code in (word, re.sub(r"^inv[-/_]?", "", word))}
    prices = prices_in(word)
    if prices and prices[0].end - prices[0].start == len(word) and not is_prefix:
        return [Sought(frozenset({f"{abs(prices[0].amount):.2f}", *as_a_whole}))]
    conditions = [Sought(frozenset({part.word, part.term, *as_a_whole})) for part in parts]
    return [*conditions[:-1], Sought(prefix=parts[-1].word)] if is_prefix else conditions
