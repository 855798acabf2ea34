"""A line while it is being read: its words, and which of them a phrase has taken."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice, takewhile

from assistant_site.capture.grammar import notation
from assistant_site.capture.grammar.english import ENGLISH
from assistant_site.capture.grammar.language import Language
from assistant_site.capture.grammar.notation import Facts
from assistant_site.capture.grammar.russian import RUSSIAN

_LANGUAGES = (ENGLISH, RUSSIAN)
_UNBROKEN = frozenset(word for language in _LANGUAGES for word in language.unbroken)
# With a greatest length for a phrase, the cost of a line grows with its own length alone.
_LONGEST_PHRASE_WORDS = 24


class Part(StrEnum):
    """The kinds of thing that a line can say about itself."""

    DATE = "date"
    TIME = "time"
    REPEAT = "repeat"
    REMINDER = "reminder"
    WEIGHT = "weight"
    LIST = "list"
    TAG = "tag"
    PERSON = "person"
    MEMORY = "memory"


@dataclass(frozen=True)
class Phrase:
    """A run of words that matches a rule of the grammar, with the facts that it states."""

    start: int
    end: int  # The position after its last word.
    facts: Facts
    language: Language = ENGLISH

    @property
    def positions(self) -> range:
        return range(self.start, self.end)


class Line:
    """The words of a line. The parser marks them by position, and `at` is always a position."""

    def __init__(self, text: str, *, has_title: bool = True) -> None:
        self.has_title = has_title  # With no title to belong to, no phrase is in doubt.
        self.words = notation.split(text, unbroken=_UNBROKEN)
        self.languages = [
            language
            for language in _LANGUAGES
            if any(language.script.search(word.key) for word in self.words)
        ]
        self.found: list[tuple[Part, Phrase]] = []
        self.taken: dict[int, Part] = {}
        # Words that stay text, whatever they look like.
        self.protected = {at for at, word in enumerate(self.words) if word.quoted}
        self.doubted: set[int] = set()  # In a phrase that was turned away.
        self.named: set[int] = set()  # In a set phrase that has nothing to do with a date.

    def take(self, part: Part, phrase: Phrase) -> None:
        self.found.append((part, phrase))
        self.taken.update(dict.fromkeys(phrase.positions, part))

    def give_back(self, parts: Collection[str]) -> None:
        """Return the words of these parts to the title."""
        self.found = [(part, phrase) for part, phrase in self.found if part not in parts]
        self.taken = {at: part for at, part in self.taken.items() if part not in parts}

    def is_free(self, at: int) -> bool:
        return at not in self.taken and at not in self.protected

    def all_taken(self, start: int, end: int) -> bool:
        return all(at in self.taken for at in range(start, end))

    def phrases_at(self, rule: str, start: int) -> list[Phrase]:
        """Return the phrases of free words that begin there, longest first and then surest."""
        free = takewhile(self.is_free, range(start, len(self.words)))
        return self.phrases_in(rule, start, start + len(list(islice(free, _LONGEST_PHRASE_WORDS))))

    def phrases_in(self, rule: str, start: int, end: int) -> list[Phrase]:
        """Return the phrases that begin at `start` and stop by `end`, whether free or not."""
        ahead = self.words[start:end]
        phrases = (
            Phrase(start, start + length, facts, language)
            for language in self.languages
            for length, facts in language.grammar.match(rule, ahead)
            if length
        )
        return sorted(phrases, key=lambda phrase: (-phrase.end, "unsure" in phrase.facts))

    def places(self, rule: str) -> Iterator[list[Phrase]]:
        """Yield the phrases at each place that has any, from left to right, without overlaps."""
        at = 0
        while at < len(self.words):
            phrases = self.phrases_at(rule, at)
            if phrases:
                yield phrases
                at = phrases[0].end
            else:
                at += 1
