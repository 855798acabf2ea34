"""The nearest spelling of a word among a person's own words."""

from collections.abc import Iterable


def allowed_slips(word: str) -> int:
    """How many wrong, missing, extra or swapped letters still leave the word recognisable."""
    return 1 if len(word) < 6 else 2


def nearest(word: str, known: Iterable[tuple[str, int]]) -> str | None:
    """The closest of (word, times used) pairs; of two equally close, the one used more."""
    limit, letters = allowed_slips(word), set(word)
    close = [
        (slips, -uses, other)
        for other, uses in known
        # A slip loses at most one letter, which rules out nearly every word cheaply.
        if len(letters.difference(other)) <= limit and (slips := _slips(word, other)) <= limit
    ]
    return min(close)[2] if close else None


def _slips(typed: str, word: str) -> int:
    """The edit distance, in which swapping two neighbours is one edit."""
    before: list[int] = []
    above = list(range(len(word) + 1))
    for i, letter in enumerate(typed):
        row = [i + 1]
        for j, other in enumerate(word):
            cost = min(above[j + 1] + 1, row[j] + 1, above[j] + (letter != other))
            if i and j and letter == word[j - 1] and typed[i - 1] == other:
                cost = min(cost, before[j - 1] + 1)
            row.append(cost)
        before, above = above, row
    return above[-1]
