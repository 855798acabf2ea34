"""The notation in which phrases are written, and the words that they are matched against.

A grammar maps a rule's name to its patterns. In a pattern:

    word          that word, folded
    (a|b c)       one of the choices
    [a|b c]       one of the choices, or nothing
    {month}       one word that the slot of that name can read
    <day>         a phrase of another rule; <until:day> files its facts under "until."
    +weeks=2      a fact, which takes no word; +joined is +joined=1

A match yields facts: named whole numbers. Each rule is compiled to a tree with one branch for each
next word, so more patterns cost little more time.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from assistant_site.core.text.folding import fold

_OPENING = "(["
_CLOSING = ",.;:!?…)]"
_SEPARATORS = " ,;:-–—"
# A straight quote after a digit is inches. Each kind stops at the next quote: a linear search.
_QUOTED = re.compile(r'(?<!\w)"[^"]*"|[“„][^“”„]*[”“]|«[^«»]*»')
_SYMBOL = re.compile(r"<[^>]+>|[][()|]|[^][()|\s]+")


@dataclass(frozen=True)
class Word:
    head: str  # The brackets before it.
    body: str
    tail: str  # The punctuation after it.
    key: str  # The body, folded.
    quoted: bool

    def __str__(self) -> str:
        return self.head + self.body + self.tail

    @property
    def is_capitalised(self) -> bool:
        return len(self.body) > 1 and self.body.istitle()

    @property
    def is_abbreviated(self) -> bool:
        return self.tail == "." and len(self.key) <= 4 and self.key.isalpha()

    @property
    def runs_on(self) -> bool:
        """True if a phrase may go on past this word, as in "Fri, Dec. 12" and "due: today"."""
        return self.tail in {"", ",", ":", ".,"} or self.is_abbreviated


@dataclass(frozen=True)
class Facts:
    """What a phrase says. A name occurs twice in "every Monday and Friday"."""

    pairs: tuple[tuple[str, int], ...] = ()

    def __add__(self, other: "Facts") -> "Facts":
        return Facts(self.pairs + other.pairs)

    def __contains__(self, name: str) -> bool:
        return bool(self.all(name))

    def __getitem__(self, name: str) -> int:
        return self.all(name)[0]

    def all(self, name: str) -> list[int]:
        return [value for key, value in self.pairs if key == name]

    def get(self, name: str, default: int = 0) -> int:
        return next(iter(self.all(name)), default)

    def without(self, name: str) -> "Facts":
        return Facts(tuple(pair for pair in self.pairs if pair[0] != name))

    def filed_under(self, heading: str) -> "Facts":
        return Facts(tuple((f"{heading}.{name}", value) for name, value in self.pairs))

    def under(self, heading: str) -> "Facts":
        parted = ((*key.partition("."), value) for key, value in self.pairs)
        return Facts(tuple((name, value) for head, _, name, value in parted if head == heading))


Slot = Callable[[str], Facts | None]


def listed(name: str, values: Mapping[str, int]) -> Slot:
    """Return a slot that looks the word up."""
    return lambda key: Facts(((name, values[key]),)) if key in values else None


def shaped(expression: str, **values: Mapping[str, int]) -> Slot:
    """Return a slot whose facts are named groups, looked up in `values` or read as numbers."""

    def read(key: str) -> Facts | None:
        found = re.fullmatch(expression, key, re.ASCII)
        if not found:
            return None
        groups = ((name, text) for name, text in found.groupdict().items() if text)
        return Facts(
            tuple(
                (name, values[name][text] if name in values else int(text)) for name, text in groups
            )
        )

    return read


@dataclass
class _Branch:
    words: dict[str, "_Branch"] = field(default_factory=dict)
    slots: dict[str, "_Branch"] = field(default_factory=dict)
    rules: dict[str, "_Branch"] = field(default_factory=dict)
    endings: list[Facts] = field(default_factory=list)

    def grow(self, symbols: Sequence[str]) -> None:
        branch, stated = self, []
        for symbol in symbols:
            if symbol[0] == "+":
                name, _, value = symbol[1:].partition("=")
                stated.append((name, int(value or 1)))
            elif symbol[0] in "{<":
                forks = branch.slots if symbol[0] == "{" else branch.rules
                branch = forks.setdefault(symbol[1:-1], _Branch())
            else:
                branch = branch.words.setdefault(fold(symbol), _Branch())
        branch.endings.append(Facts(tuple(stated)))


@dataclass(frozen=True)
class Grammar:
    rules: Mapping[str, Sequence[str]]
    slots: Mapping[str, Slot]

    @cached_property
    def _trees(self) -> dict[str, _Branch]:
        trees = {name: _Branch() for name in self.rules}
        for name, patterns in self.rules.items():
            for pattern in patterns:
                for symbols in _spell_out(iter(_SYMBOL.findall(pattern))):
                    trees[name].grow(symbols)
        return trees

    def match(self, rule: str, words: Sequence[Word]) -> Iterator[tuple[int, Facts]]:
        """Yield the length and facts of every phrase of that rule with which the words begin."""
        return self._follow(self._trees[rule], words, 0)

    def _follow(
        self, branch: _Branch, words: Sequence[Word], at: int
    ) -> Iterator[tuple[int, Facts]]:
        for facts in branch.endings:
            yield at, facts
        if at == len(words) or (at and (words[at].head or not words[at - 1].runs_on)):
            return
        for after, facts, onward in self._steps(branch, words, at):
            for end, more in self._follow(onward, words, after):
                yield end, facts + more

    def _steps(
        self, branch: _Branch, words: Sequence[Word], at: int
    ) -> Iterator[tuple[int, Facts, _Branch]]:
        key = words[at].key
        if key in branch.words:
            yield at + 1, Facts(), branch.words[key]
        for slot, onward in branch.slots.items():
            facts_read = self.slots[slot](key)
            if facts_read:
                yield at + 1, facts_read, onward
        for reference, onward in branch.rules.items():
            heading, _, rule = reference.rpartition(":")
            for end, facts in self._follow(self._trees[rule], words, at):
                yield end, facts.filed_under(heading) if heading else facts, onward


def split(line: str, *, unbroken: Collection[str]) -> list[Word]:
    """Return the line's words. Those in `unbroken`, such as "every!", keep their punctuation."""
    quoted = {at for quote in _QUOTED.finditer(line) for at in range(*quote.span())}
    words = []
    for found in re.finditer(r"\S+", line):
        typed = found[0]
        rest = typed.lstrip(_OPENING)
        body = rest if fold(rest) in unbroken else rest.rstrip(_CLOSING) or rest
        head, tail = typed.removesuffix(rest), rest.removeprefix(body)
        words.append(
            Word(head, body, tail, fold(body), not quoted.isdisjoint(range(*found.span())))
        )
    return words


def unquote(line: str) -> str:
    """Take off quotes that wrap the whole line, since their only job was to protect it."""
    return line[1:-1].strip() if _QUOTED.fullmatch(line) else line


def without(words: Sequence[Word], taken: Collection[int]) -> str:
    """Join the words that were not taken, less the punctuation that set the others off."""
    runs = [
        (is_taken, [word for _, word in run])
        for is_taken, run in groupby(enumerate(words), lambda pair: pair[0] in taken)
    ]
    text = ""
    for number, (is_taken, run) in enumerate(runs):
        if is_taken:
            text = _close_gap(text, run, is_last=number == len(runs) - 1)
        else:
            if number and not text and not str(run[0]).strip(_SEPARATORS):
                del run[0]
            text += ("" if text.endswith(tuple(_OPENING)) else " ") + " ".join(map(str, run))
    return text.strip()


def _close_gap(before: str, gap: Sequence[Word], *, is_last: bool) -> str:
    head, tail = gap[0].head, gap[-1].tail
    if any(word.head for word in gap) and any(set(word.tail) & set(")]") for word in gap):
        head, tail = "", tail.replace(")", "").replace("]", "")
    if is_last:
        return before.rstrip(_SEPARATORS) + (tail if "!!" in tail else tail.strip(",.;:!"))
    if not before or before[-1] in _SEPARATORS or (tail == "." and gap[-1].is_abbreviated):
        tail = ""
    return f"{before}{tail} {head}".rstrip()


def _spell_out(symbols: Iterator[str]) -> list[list[str]]:
    """Return every plain sequence that the symbols allow, up to the bracket that closes them."""
    finished: list[list[str]] = []
    current: list[list[str]] = [[]]
    for symbol in symbols:
        if symbol in {")", "]"}:
            break
        if symbol == "|":
            finished, current = finished + current, [[]]
            continue
        choices = _spell_out(symbols) if symbol in {"(", "["} else [[symbol]]
        if symbol == "[":
            choices.append([])
        current = [begun + choice for begun in current for choice in choices]
    return finished + current
