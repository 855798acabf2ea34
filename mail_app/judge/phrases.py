"""Find thousands of phrases in one pass over a sentence's words.

A phrase is a row of slots with spaces between. In a slot:

    bill|invoice     either word
    direct_debit     words in a row; Chinese needs no joiner, as each character is a word
    now|_            the word or nothing
    оплат*  *termin  any word with that start, or that end
    @bill            the alternatives listed under that name in the table's classes
    ..               up to four other words, none of them a negation
    ^                the start of the sentence
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from assistant_site.core.text.folding import fold
from mail_app.judge.cues import Cue

_HAN = r"\u3400-\u9fff"
_WORD = rf"[{_HAN}]|[^\W_{_HAN}]+(?:'[a-z]+)?"
_TOKEN = re.compile(rf"{_WORD}|[,;:?%]")
_PATTERN_TOKEN = re.compile(rf"\*?(?:{_WORD})\*?|[:%^]")
_START = "^"
_GAP = ".."
_GAP_WORDS = 4
_SHORTEST_AFFIX = 3
# People in a hurry leave the apostrophe out.
_CONTRACTIONS = {
    word.replace("'", ""): word
    for word in re.findall(
        r"\S+", "don't can't won't isn't didn't doesn't haven't couldn't i'm i've you're friend's"
    )
}


class Match(NamedTuple):
    cue: Cue
    start: int
    end: int


@dataclass(slots=True, eq=False)
class _Node:
    steps: dict[str, list["_Node"]] = field(default_factory=dict)
    slots: dict[str, "_Node"] = field(default_factory=dict)
    cues: list[Cue] = field(default_factory=list)
    gap: "_Node | None" = None


def tokens(folded: str) -> list[str]:
    """The words of folded text, with the punctuation that parts clauses."""
    return _TOKEN.findall(folded)


class Phrasebook:
    """Phrases that share a beginning share a path, so a longer table is barely slower."""

    def __init__(self, negations: Iterable[str]) -> None:
        self._root = _Node()
        self._symbols: set[str] = set()
        self._negations = frozenset(negations)
        self._symbols_of = lru_cache(maxsize=30_000)(self._look_up)

    def add(self, cue: Cue, phrase: str, classes: Mapping[str, str]) -> None:
        """Add a phrase. All must be added before the first `find`."""
        ends = [self._root]
        for slot in phrase.split():
            spelled = re.sub(r"@(\w+)", lambda name: classes[name[1]], slot)
            skipped = ends if "_" in spelled.split("|") else []
            ends = [self._extend(node, spelled) for node in ends] + skipped
        for node in ends:
            node.cues.append(cue)

    def find(self, words: Sequence[str]) -> list[Match]:
        """Every match, in the order in which they end."""
        found: list[Match] = []
        root = self._root
        # Each path under way: where it stands, where it began, how many words it may still skip.
        paths: list[tuple[_Node, int, float]] = [(n, 0, 0) for n in root.steps.get(_START, ())]
        for position, word in enumerate(words):
            symbols = self._symbols_of(word)
            if not symbols and not paths:
                continue
            paths.append((root, position, 0))
            onward: list[tuple[_Node, int, float]] = []
            for node, start, room in paths:
                for symbol in symbols:
                    for reached in node.steps.get(symbol, ()):
                        for cue in reached.cues:
                            found.append(Match(cue, start, position + 1))  # noqa: PERF401
                        if reached.steps:
                            onward.append((reached, start, 0))
                        gap, width = reached.gap, _GAP_WORDS
                        while gap:
                            onward.append((gap, start, width))
                            gap, width = gap.gap, width + _GAP_WORDS
                if room > 0 and word not in self._negations:
                    # A Chinese word is two characters long, as a rule.
                    onward.append((node, start, room - (0.5 if word >= "\u3400" else 1)))
            paths = onward
        return found

    def _extend(self, node: _Node, slot: str) -> _Node:
        if slot == _GAP:
            node.gap = node.gap or _Node()
            return node.gap
        if slot not in node.slots:
            end = node.slots[slot] = _Node()
            for alternative in fold(slot).split("|"):
                self._connect(node, _PATTERN_TOKEN.findall(alternative), end)
        return node.slots[slot]

    def _connect(self, node: _Node, symbols: list[str], end: _Node) -> None:
        self._symbols.update(symbols)
        for symbol in symbols[:-1]:
            node = self._extend(node, symbol)
        if symbols:
            node.steps.setdefault(symbols[-1], []).append(end)

    def _look_up(self, word: str) -> tuple[str, ...]:
        """The spellings in the tables that this word satisfies."""
        lengths = range(_SHORTEST_AFFIX, min(len(word), 20) + 1)
        spellings = [word, *(word[:n] + "*" for n in lengths), *("*" + word[-n:] for n in lengths)]
        spellings.append(_CONTRACTIONS.get(word, ""))
        return tuple(spelling for spelling in spellings if spelling in self._symbols)
