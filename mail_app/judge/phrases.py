"""Find thousands of phrases in one pass over a sentence's words.

A phrase is a row of slots with spaces between. In a slot:

    bill|invoice     either word
    direct_debit     words in a row; Chinese needs no joiner, as each character is a word
    now|_            the word or nothing
    оплат*  *termin  any word with that start, or that end
    @bill            the alternatives listed under that name in the table's classes
    ..               up to four other words, none of them a negation
    #                any number
    ^                the start of the sentence
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from assistant_site.core.text.folding import fold
from mail_app.judge.cues import Cue
from mail_app.judge.tokens import WORD

_SYMBOL = re.compile(rf"\*?(?:{WORD})\*?|[:%^#?]")
_CLASS = re.compile(r"@(\w+)")
_START, _NUMBER, _GAP = "^", "#", ".."
_GAP_WIDTH, _IMPASSABLE = 8, 1000  # In half words.
_SHORTEST_AFFIX = 3
_ZEROES = ("0.00", "0,00")
# People in a hurry leave the apostrophe out.
_CONTRACTIONS = {
    word.replace("'", ""): word
    for word in re.findall(
        r"\S+", "don't can't won't isn't didn't doesn't haven't couldn't i'm i've you're friend's"
    )
}

# What is left of a phrase: its cue, and the slots still to be filled.
_Rest = tuple[Cue, tuple[str, ...]]


@dataclass(slots=True)
class Match:
    cue: Cue
    start: int
    end: int


@dataclass(slots=True, eq=False)
class _Kind:
    """All the words that the tables cannot tell apart."""

    symbols: frozenset[str]  # The spellings in the tables that they satisfy.
    width: int  # How much of a gap one takes up.


_BEGINNING = _Kind(frozenset({_START}), 0)
_END = _Kind(frozenset(), _IMPASSABLE)


class _State(dict[_Kind, "_State | None"]):
    """The phrases under way after some words, and where each kind of word leads from there.

    A step is worked out when it is first taken, and is one look-up ever after. The tables allow
    only so many kinds and states, so no mail can make these grow without end.
    """

    __slots__ = ("_awaiting", "_states", "cues", "gaps", "is_eventful")

    def __init__(self, rests: Iterable[_Rest], states: dict[tuple[_Rest, ...], "_State"]) -> None:
        self._states = states
        self._awaiting: dict[str, list[_Rest]] = defaultdict(list)
        complete: list[Cue] = []
        beyond: dict[int, list[_Rest]] = defaultdict(list)
        pending = list(rests)
        for cue, slots in pending:
            if not slots:
                complete.append(cue)
            elif slots[0] == _GAP:
                count = next(index for index, slot in enumerate(slots) if slot != _GAP)
                beyond[count * _GAP_WIDTH].append((cue, slots[count:]))
            else:
                for row in _alternatives(slots[0]):
                    waiting = self._awaiting[row[0]] if row else pending
                    waiting.append((cue, row[1:] + slots[1:]))
        self.cues = tuple(dict.fromkeys(complete))
        self.gaps = tuple((self._state_of(tuple(each)), width) for width, each in beyond.items())
        self.is_eventful = bool(self.cues or self.gaps)

    def __missing__(self, kind: _Kind) -> "_State | None":
        state = None
        if symbols := self._awaiting.keys() & kind.symbols:
            rests = [rest for symbol in sorted(symbols) for rest in self._awaiting[symbol]]
            state = self._state_of(tuple(rests))
        self[kind] = state
        return state

    def _state_of(self, rests: tuple[_Rest, ...]) -> "_State":
        state = self._states.get(rests)
        if state is None:
            state = self._states[rests] = _State(rests, self._states)
        return state


class Phrasebook:
    """Phrases that share a beginning are followed together, so a longer table is barely slower."""

    def __init__(self, phrases: Iterable[tuple[Cue, str]], negations: Iterable[str]) -> None:
        rests = [(cue, tuple(fold(phrase).split())) for cue, phrase in phrases]
        slots = {slot for _, slots in rests for slot in slots}
        self._symbols = frozenset(_SYMBOL.findall(" ".join(slots)))
        self._affixes: dict[str, list[str]] = {}  # Filed under their outermost letters.
        for symbol in self._symbols:
            if "*" in symbol:
                tip = symbol[-_SHORTEST_AFFIX:] if symbol[0] == "*" else symbol[:_SHORTEST_AFFIX]
                self._affixes.setdefault(tip, []).append(symbol)
        self._negations = frozenset(negations)
        self._start = _State(rests, {})
        self._kind = lru_cache(maxsize=30_000)(self._kind_of)
        self._shared_kind = cache(_Kind)

    def find(self, words: Sequence[str]) -> list[Match]:
        """Every match, in the order in which they begin."""
        found: list[Match] = []
        kinds = [*map(self._kind, words), _END]
        if (opening := self._start[_BEGINNING]) is not None:
            _follow(opening, kinds, 0, 0, found)
        for start, state in enumerate(map(self._start.__getitem__, kinds)):
            # Most words begin some phrase, and most such beginnings go no further.
            if state is not None and (state.is_eventful or state[kinds[start + 1]] is not None):
                _follow(state, kinds, start, start + 1, found)
        return found

    def _kind_of(self, word: str) -> _Kind:
        spellings = [word, _CONTRACTIONS.get(word, word)]
        if affixes := self._affixes.get(word[:_SHORTEST_AFFIX]):
            spellings += [each for each in affixes if word.startswith(each[:-1])]
        if affixes := self._affixes.get(word[-_SHORTEST_AFFIX:]):
            spellings += [each for each in affixes if word.endswith(each[1:])]
        if word[0].isdecimal() and word[-1].isdecimal():
            spellings += [_NUMBER, "0"] if word in _ZEROES else [_NUMBER]
        # A Chinese word is two characters long, as a rule.
        width = _IMPASSABLE if word in self._negations else 1 if word >= "\u3400" else 2
        return self._shared_kind(self._symbols.intersection(spellings), width)


def spelled_out(phrases: str, classes: Mapping[str, str]) -> str:
    """Replace each @name by its class."""
    return _CLASS.sub(lambda name: classes[name[1]], phrases)


@cache
def _alternatives(slot: str) -> list[tuple[str, ...]]:
    """The row of symbols for each way to fill a slot. It is empty where the slot may be skipped."""
    return [tuple(_SYMBOL.findall(alternative)) for alternative in slot.split("|")]


def _follow(
    state: _State, kinds: list[_Kind], start: int, position: int, found: list[Match]
) -> None:
    """Add what matches from `start`, having reached this state just before `position`."""
    while True:
        for cue in state.cues:
            found.append(Match(cue, start, position))  # noqa: PERF401
        for beyond, width in state.gaps:
            landing, room = position, width
            while room >= 0:
                kind = kinds[landing]
                landing += 1
                if (reached := beyond[kind]) is not None:
                    _follow(reached, kinds, start, landing, found)
                room -= kind.width
        if (following := state[kinds[position]]) is None:
            return
        state, position = following, position + 1
