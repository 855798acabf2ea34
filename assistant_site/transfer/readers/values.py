"""Words and numbers as people and spreadsheets write them."""

import math
import re
import unicodedata

from assistant_site.core.text.clipping import printable
from assistant_site.core.text.folding import fold

# What a spreadsheet would compute, and the apostrophe that is put in front to stop it.
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠", "'")

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_NOTHING = {"", "na", "none", "null", "nan", "never", "nodate", "noduedate", "нет"}


def clean(text: str) -> str:
    """Text that any database stores and any terminal shows as it is."""
    text = _COLOUR_CODE.sub("", text).replace("\ufeff", "").replace("\xa0", " ")
    return unicodedata.normalize("NFC", printable(text)).strip()


def keyword(text: str) -> str:
    """The form in which "Due Date", "due_date" and "DUE-DATE." are one word."""
    return _NOT_A_LETTER.sub("", fold(text))


def is_nothing(text: str) -> bool:
    """Whether a cell only says, one way or another, that it is empty."""
    return keyword(text) in _NOTHING


def whole_number(text: str) -> int | None:
    """Reads 3, 3.0, 3,0 and 3E+00 alike."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return int(number) if math.isfinite(number) and number.is_integer() else None


def split_tags(text: str) -> list[str]:
    parts = re.split(r"[,;|\n]", text) if re.search(r"[,;|\n]", text) else text.split()
    return [tag for part in parts if (tag := part.strip().lstrip("#@"))]
