"""Titles that carry marks, such as +project and @label, among their words."""

import re
from collections.abc import Collection, Sequence

from assistant_site.core.text.folding import fold

_FIGURE = re.compile(r"[^\w]*\d[\W\d]*[^\W\d]{0,2}")
# A title cannot end in one of these, so the mark that follows completes it.
_UNFINISHED = frozenset(
    fold(
        """a an the my our for to with about at from of and or by into re
        для к с со у о об про от из в во на по за и или"""
    ).split()
)
_ADDRESSING = frozenset(
    [
        "ask",
        "call",
        "ring",
        "phone",
        "email",
        "text",
        "message",
        "tell",
        "remind",
        "meet",
        "visit",
        "thank",
        "invite",
        "pay",
        "see",
        "позвонить",
        "написать",
        "спросить",
        "напомнить",
    ]
)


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
