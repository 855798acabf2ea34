"""Split a line into words, and join what is left when some have been taken out."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from assistant_site.core.text.folding import fold

_OPENING = "(["
_CLOSING = ",.;:!?…)]"
_SEPARATORS = " ,;:-–—"
# A straight quote after a digit is inches. Each kind stops at the next quote: a linear search.
_QUOTED = re.compile(r'(?<!\w)"[^"]*"|[“„][^“”„]*[”“]|«[^«»]*»')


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
        """Whether a phrase may go on past this word, as in "Fri, Dec. 12" and "due: today"."""
        return self.tail in {"", ",", ":", ".,"} or self.is_abbreviated


def split(line: str, *, unbroken: Collection[str]) -> list[Word]:
    """The line's words. Those in `unbroken`, such as "every!", keep their punctuation."""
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
    """The text without the words at those positions, or the punctuation that only set them off."""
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
