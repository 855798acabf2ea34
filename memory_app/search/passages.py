"""Show why a text matched: its best passage, cut into plain and highlighted pieces."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from assistant_site.core.text.analyser import Token, composed, tokens

PASSAGE_LENGTH = 240
_LONGEST_WORD = 24  # How far a cut moves in order to fall between words.


@dataclass(frozen=True)
class Piece:
    text: str
    matched: bool = False


def passage(text: str, weights: Mapping[str, int], length: int = PASSAGE_LENGTH) -> list[Piece]:
    """Return the part of `text` in which distinct terms weigh most, or all of it if it fits."""
    text = composed(text)
    matches = [token for token in tokens(text) if token.term in weights] if weights else []
    matches.sort(key=lambda token: (token.start, token.end))
    start, end = _window(text, _densest(matches, weights, length), length)
    pieces = [Piece("…")] if start else []
    done = start
    for first, last in _joined(matches, start, end):
        pieces += [Piece(text[done:first]), Piece(text[first:last], matched=True)]
        done = last
    pieces.append(Piece(text[done:end] + ("…" if end < len(text) else "")))
    return [piece for piece in pieces if piece.text]


def _densest(matches: list[Token], weights: Mapping[str, int], length: int) -> tuple[int, int]:
    """Return the span of the earliest run of matches with the most weight that fits in `length`."""
    inside: Counter[str] = Counter()
    best, best_weight, first = (0, 0), 0, 0
    for position, token in enumerate(matches):
        inside[token.term] += 1
        while first < position and token.end - matches[first].start > length:
            inside[matches[first].term] -= 1
            first += 1
        weight = sum(weights[term] for term in +inside)
        if weight > best_weight:
            best, best_weight = (matches[first].start, token.end), weight
    return best


def _window(text: str, core: tuple[int, int], length: int) -> tuple[int, int]:
    """Widen `core` to about `length`, with a third of the spare room before it."""
    spare = max(0, length - (core[1] - core[0]))
    start = 0 if core[1] <= length else max(0, min(core[0] - spare // 3, len(text) - length))
    end = min(len(text), start + length)
    space_before = text.find(" ", start - 1, min(core[0], start + _LONGEST_WORD)) if start else -1
    space_after = text.rfind(" ", max(core[1], end - _LONGEST_WORD), end)
    if space_before >= 0:
        start = space_before + 1
    if space_after > 0 and end < len(text):
        end = space_after
    return start, end


def _joined(matches: list[Token], start: int, end: int) -> list[tuple[int, int]]:
    """Return the spans of the matches within the window, joining those that touch."""
    spans: list[tuple[int, int]] = []
    for token in matches:
        first, last = max(token.start, start), min(token.end, end)
        if first >= last:
            continue
        if spans and first <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(last, spans[-1][1]))
        else:
            spans.append((first, last))
    return spans
