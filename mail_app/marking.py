"""Find quoted sentences in a mail's text, to mark them there."""

import re
from collections.abc import Iterable

from mail_app.judge.sentences import visible

# A quote has lost its web addresses, and the line breaks and ">" of a wrapped text.
_GAP = r"[\s>]+(?:[<(\[]?https?://\S+\s*)?"


def marked_pieces(text: str, quotes: Iterable[str]) -> list[tuple[str, bool]]:
    """Return the text in pieces, each with True if it is the first place of one of the quotes."""
    text = visible(text)
    wordings = (quote.removesuffix("…").split() for quote in quotes)
    found = (re.search(_GAP.join(map(re.escape, words)), text) for words in wordings if words)
    pieces, done = [], 0
    for start, end in sorted(match.span() for match in found if match):
        if start >= done:
            pieces += [(text[done:start], False), (text[start:end], True)]
            done = end
    return [*pieces, (text[done:], False)]
