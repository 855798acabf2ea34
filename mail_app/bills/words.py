"""Find the phrases of `words.toml`, and the words that tell one bill from another."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from assistant_site.core.text.folding import fold_in_place, stem
from mail_app.joins import checksum
from mail_app.judge.words import concepts_in, words_of

_ELIDED = r"(?:\w+')?"  # As in "l'acompte" and "dell'acconto".
_GAP = rf"(?: \S+){{0,7}}? {_ELIDED}"
_TELLING_LETTERS = 5
_HAN = r"\u3400-\u9fff"
# The judge's concepts whose words any bill may have.
_COMMON = frozenset(
    {"pay", "bill", "paid", "total", "overdue", "settled", "autopay", "expiry", "by", "since"}
    | {"reader", "writer", "request", "courtesy", "greeting", "organisation", "account"}
    | {"future", "past", "negation", "condition", "obligation", "imperative"}
)


def has(name: str, words: Sequence[str]) -> bool:
    """Return True if the words hold one of the phrases of that name."""
    return bool(_pattern("phrases", name).search(" ".join(words)))


def found_in(table: str, words: Sequence[str]) -> frozenset[str]:
    """Return which of the "services" or the "months" the words name."""
    text = " ".join(words)
    return frozenset(name for name in _tables()[table] if _pattern(table, name).search(text))


def is_processor(registered_name: str) -> bool:
    return registered_name in _tables()["names"]["processors"].split()


def plain_words(text: str) -> list[str]:
    return words_of(fold_in_place(text))


def telling_words(words: Sequence[str]) -> list[str]:
    """Return checksums of the words that may name a payee or a product, in their order.

    Only a word's beginning counts, so that "plumber" finds "plumbing".
    """
    common = {
        place
        for concept in concepts_in(list(words))
        if concept.name in _COMMON
        for place in range(concept.start, concept.end)
    }
    text = _untelling().sub(lambda found: re.sub(r"\S+", ",", found[0]), " ".join(words))
    text = " ".join("," if place in common else word for place, word in enumerate(text.split()))
    pairs = [one + two for one, two in re.findall(rf"([{_HAN}])(?= ([{_HAN}]))", text)]
    spelt = [word for word in text.split() if len(word) > 2 and word[0].isalpha()]
    beginnings = [stem(word.removesuffix("'s"))[:_TELLING_LETTERS] for word in spelt]
    return [checksum(each) for each in [*beginnings, *pairs]]


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("mail_app.bills") / "words.toml").read_text("utf-8"))


@cache
def _pattern(table: str, name: str) -> re.Pattern[str]:
    entries = fold_in_place(_tables()[table][name]).split()
    return re.compile(rf"(?<!\S){_ELIDED}(?:{'|'.join(map(_expression, entries))})(?!\S)")


@cache
def _untelling() -> re.Pattern[str]:
    phrases = ("paying", "recurring", "renewal", "total", "earlier", "next")
    patterns = [
        _pattern(table, name) for table in ("services", "months") for name in _tables()[table]
    ]
    patterns += [_pattern("names", "fillers"), *(_pattern("phrases", name) for name in phrases)]
    return re.compile("|".join(pattern.pattern for pattern in patterns))


def _expression(entry: str) -> str:
    runs = (re.findall(rf"[{_HAN}]|[^_*{_HAN}]+\*?", run) for run in entry.split("~"))
    return _GAP.join(" ".join(run) for run in runs).replace("*", r"\S*")
