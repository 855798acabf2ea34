"""Make any text safe to store, to print and to show on one line."""

import re

# Control characters drive a terminal, and direction overrides disguise what follows them.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

# PostgreSQL refuses a NUL, and half of a surrogate pair cannot be encoded.
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


def is_storable(text: str) -> bool:
    """Return True if both databases can hold the text."""
    return not _UNSTORABLE.search(text)


def printable(text: str) -> str:
    """Return the text without control characters and direction overrides."""
    return _UNPRINTABLE.sub("", text)


def one_line(text: str, most: int | None = None) -> str:
    """Return the text with its white space collapsed, cut with "…" to `most` characters."""
    line = printable(" ".join(text.split()))
    return line if most is None or len(line) <= most else line[: most - 1].rstrip() + "…"
