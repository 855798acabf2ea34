"""Clean the values in a file: words, numbers, tags, HTML, and titles with +project or @label."""

import math
import re
import unicodedata
from collections.abc import Collection, Sequence

from assistant_site.core.text.clipping import printable
from assistant_site.core.text.folding import fold

# What a spreadsheet would compute, and the apostrophe that is put in front to stop it.
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠", "'")

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_NOTHING = {"", "na", "none", "null", "nan", "never", "nodate", "noduedate", "нет"}

_MARKUP = re.compile(r"</?(?:p|br|ul|ol|li|div|h\d|a|b|i|em|strong|pre|table)[\s/>]")
_CHECKLIST_ITEM = re.compile(r'data-checked="(true|false)".{0,300}?<p>')

_FIGURE = re.compile(r"[^\w]*\d[\W\d]*[^\W\d]{0,2}")
# A title cannot end in one of these, so the mark that follows completes it.
_UNFINISHED = frozenset(
    fold(
        """a an the my our for to with about at from of and or by into re
        для к с со у о об про от из в во на по за и или"""
    ).split()
)
# After one of these, a mark with a capital letter is the person who is meant.
_ADDRESSING = frozenset(
    fold(
        """ask call ring phone email text message tell remind meet visit thank invite pay see
        позвонить написать спросить напомнить"""
    ).split()
)


def clean(text: str) -> str:
    """Return text that any database can store and any terminal shows as it is."""
    text = _COLOUR_CODE.sub("", text).replace("\ufeff", "").replace("\xa0", " ")
    return unicodedata.normalize("NFC", printable(text)).strip()


def keyword(text: str) -> str:
    """Return the form in which "Due Date", "due_date" and "DUE-DATE." are one word."""
    return _NOT_A_LETTER.sub("", fold(text))


def is_nothing(text: str) -> bool:
    """Return True if a cell is blank, or says something like "none" or "N/A"."""
    return keyword(text) in _NOTHING


def whole_number(text: str) -> int | None:
    """Read 3, 3.0, 3,0 and 3E+00 alike. Return None for anything else."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return int(number) if math.isfinite(number) and number.is_integer() else None


def split_tags(text: str) -> list[str]:
    parts = re.split(r"[,;|\n]", text) if re.search(r"[,;|\n]", text) else text.split()
    return [tag for part in parts if (tag := part.strip().lstrip("#@"))]


def without_markup(text: str) -> str:
    """Turn HTML into text, keeping links and ticks. Any other text stays as it is."""
    if not _MARKUP.search(text):
        return text
    import inscriptis
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.model.config import ParserConfig

    ticked = _CHECKLIST_ITEM.sub(lambda i: i[0] + ("[x] " if i[1] == "true" else "[ ] "), text)
    plain = inscriptis.get_text(
        ticked, ParserConfig(css=CSS_PROFILES["strict"], display_links=True)
    )
    return clean(plain)


def is_figure(name: str) -> bool:
    """Return True for what follows the sign in "+44", "+5kg" or "@10:30", which names nothing."""
    return bool(_FIGURE.fullmatch(name))


def without_outer_marks(words: Sequence[str], marks: Collection[int]) -> str:
    """Join the words, leaving out the marks at those positions that are no part of the sentence.

    "Ask @Maria about the +Kitchen quote @phone" loses only its last word.
    """
    plain = [at for at in range(len(words)) if at not in marks]
    if not plain:
        return " ".join(words)
    start, end = plain[0], plain[-1] + 1
    if start and _is_proper(words[start - 1]) and words[start][:1].islower():
        start -= 1
    if end < len(words) and words[end][0] in "+@":
        last = fold(words[end - 1])
        end += last in _UNFINISHED or (last in _ADDRESSING and _is_proper(words[end]))
    return " ".join(words[start:end])


def _is_proper(mark: str) -> bool:
    return mark[0] in "+@" and mark[1:2].isupper()
