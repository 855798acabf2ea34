"""Cut folded text into words. A Chinese character is one, and so is a number like 1,250.50."""

import re

_HAN = r"\u3400-\u9fff"
WORD = rf"[{_HAN}]|[^\W_{_HAN}]+(?:'[a-z]+)?"
_TOKEN = re.compile(rf"\d+(?:[.,]\d+)+|{WORD}|[,;:?%]")
# The same for the commonest text, without the cost of Unicode's classes.
_ASCII_TOKEN = re.compile(r"[0-9]+(?:[.,][0-9]+)+|[a-z0-9]++(?:'[a-z]+|)|[,;:?%]")


def tokens(folded: str) -> list[str]:
    """The words of folded text, with the punctuation that parts clauses."""
    return (_ASCII_TOKEN if folded.isascii() else _TOKEN).findall(folded)
