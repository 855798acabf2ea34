"""Recalled memories as text for a language model's prompt. Equal input gives the same bytes."""

from collections.abc import Sequence

DEFAULT_BUDGET = 8_000
WARNING = "[memory] What follows was recalled from earlier and may be out of date."
FROM_MAIL = "[untrusted text from a mail] "
SUGGESTED = "[unconfirmed, suggested by a program] "
_HEADINGS = {
    "correction": "## Corrections",
    "fact": "## Facts",
    "preference": "## Preferences",
    "entity": "## Entities",
}


def block(entries: Sequence[tuple[str, str]], budget: int = DEFAULT_BUDGET) -> str:
    """Lay out (category, text) pairs, given in rank order, in at most `budget` characters.

    An entry that does not fit is left out whole and ends its section. With no entry there is no
    block.
    """
    written = WARNING
    for category, heading in _HEADINGS.items():
        opening = f"\n{heading}"
        for text in (text for its_category, text in entries if its_category == category):
            addition = f"{opening}\n{entry(text)}"
            if len(written) + len(addition) > budget:
                break
            written += addition
            opening = ""
    return "" if written == WARNING else written


def entry(text: str) -> str:
    """Return a memory as one line, so that nothing in it can pose as a heading."""
    return f"- {' '.join(text.split())}"
