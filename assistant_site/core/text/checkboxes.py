"""Find and tick the checkboxes in a note.

A checkbox is named by its words and what it stands under, never by its line's number, so a page
that was opened before an edit ticks the same box or none.
"""

import hashlib
import re
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from assistant_site.core.text import markup

if TYPE_CHECKING:
    from markdown_it.token import Token

_BOX = re.compile(r"\[[ xX]\]")


class Checkbox(NamedTuple):
    key: str
    line: int
    words: str
    is_ticked: bool
    item: "Token"


def checkboxes(text: str, tokens: list["Token"]) -> list[Checkbox]:
    """Return the checkboxes among the tokens of this text."""
    lines = [_BOX.sub("", line).strip() for line in text.splitlines()]
    found, heading = [], ""
    above: dict[int, str] = {}  # The latest item at each depth.
    for position, token in enumerate(tokens):
        line = token.map[0] if token.map else 0
        if token.type in {"heading_open", "paragraph_open"} and not token.level:
            heading, above = lines[line], {}
        elif token.type == "list_item_open":
            above = {level: words for level, words in above.items() if level < token.level}
            above[token.level] = lines[line].lstrip("0123456789.)-*+ ")[:1000]
            if "checked" in token.meta:
                key = _digest(heading[:1000], *above.values())
                words = markup.plain_text(tokens[position + 1 : position + 3])
                found.append(Checkbox(key, line, words, token.meta["checked"], token))
    # Boxes that read alike are told apart by their lines, for as long as no line changes.
    counts, whole = Counter(box.key for box in found), _digest(*lines)
    return [
        box._replace(key=_digest(whole, str(box.line))) if counts[box.key] > 1 else box
        for box in found
    ]


def find_checkbox(text: str, key: str) -> Checkbox | None:
    return next((box for box in checkboxes(text, markup.parse(text)) if box.key == key), None)


def toggled(text: str, box: Checkbox) -> str:
    """Return the text with that one character changed."""
    lines = text.splitlines(keepends=True)
    lines[box.line] = _BOX.sub("[ ]" if box.is_ticked else "[x]", lines[box.line], count=1)
    return "".join(lines)


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]
