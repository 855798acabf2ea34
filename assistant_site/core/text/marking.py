"""Read a run of Markdown as the words that a page shows, and mark sentences in it."""

from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it.token import Token


def shown_words(inline: Sequence["Token"]) -> str:
    """Return the words with their line ends. What is struck out or embedded is blank."""
    return "".join(_pieces(inline))


def marked(inline: Sequence["Token"], quotes: Collection[str]) -> list["Token"]:
    """Return the tokens with a `<mark>` round each quote. The words of links stay unmarked."""
    pieces = list(_pieces(inline))
    words = "".join(pieces)
    spans = sorted((at, at + len(quote)) for quote in quotes if (at := words.find(quote)) >= 0)
    made, offset, depth = [], 0, 0
    for token, piece in zip(inline, pieces, strict=True):
        done = 0
        depth += {"link_open": 1, "link_close": -1}.get(token.type, 0)
        for first, last in spans if token.type == "text" and not depth else ():
            start, end = max(first - offset, done), min(last - offset, len(piece))
            if start < end:
                made += [
                    token.copy(content=token.content[done:start]),
                    token.copy(type="html_inline", content="<mark>"),
                    token.copy(content=token.content[start:end]),
                    token.copy(type="html_inline", content="</mark>"),
                ]
                done = end
        made.append(token.copy(content=token.content[done:]) if done else token)
        offset += len(piece)
    return made


def _pieces(inline: Sequence["Token"]) -> Iterator[str]:
    struck, is_embedded = 0, False
    for token in inline:
        struck += {"s_open": 1, "s_close": -1}.get(token.type, 0)
        if token.type.endswith("break"):
            yield "\n"
        else:
            yield " " * len(token.content) if struck or is_embedded else token.content
        is_embedded = token.meta.get("is_embedded", False)
