"""Tell whether one text repeats, holds or revises another.

Sharing most words proves nothing: "Mia is allergic to nuts" shares them with the same sentence
about Tom, and with its denial. In doubt, two texts are two facts.
"""

import re
from collections.abc import Iterable, Sequence

from assistant_site.core.text.analyser import composed, terms, tokens
from assistant_site.core.text.date_words import ENGLISH, RUSSIAN

_SENTENCE_BREAK = re.compile(r"(?<=[.!?;])\s+|[\n。]")
# A jotted line leaves these out and means the same.
_FILLERS = frozenset(["the", "a", "an", "is", "are", "go", "goes", "on", "at", "in", "в", "на"])
_DENIAL = re.compile(
    r"\b(?:not?|never|cannot|without|не|нет|ни|без|никогда|нельзя|nicht|kein\w*|nie)\b"
    r"|n['’]t\b|[不没无]",
    re.IGNORECASE,
)
_BEFORE_A_VALUE = re.compile(r"[:=—–]| - |\b(?:is|are|это)\b", re.IGNORECASE)
_SAYS_IT_CHANGED = frozenset(terms("now new changed longer теперь новый сейчас больше"))
_LONGEST_VALUE_TERMS = 2
# These change as a number does: "Recycling goes out on Tuesday".
_FIGURE_WORDS = frozenset(
    name
    for words in (ENGLISH, RUSSIAN)
    for names in (words.months, words.inflected_months, words.weekdays, words.inflected_weekdays)
    for name in names
)


def overlap(first: str, second: str) -> float:
    """Return the Dice coefficient of two texts' terms: 0 when none is shared, 1 when all are."""
    own, other = set(terms(first)), set(terms(second))
    return 2 * len(own & other) / (len(own) + len(other) or 1)


def repeats(text: str, other: str) -> bool:
    """Return True if `text` says exactly what `other` does, perhaps with more small words."""
    words, others = _written_words(text), _written_words(other)
    is_the_same = _without(_FILLERS, words) == _without(_FILLERS, others)
    return is_the_same and _follow_in(_without({"the"}, others), words)


def holds(note: str, episode: str) -> bool:
    """Return True if each sentence of the episode is, word for word, within one of the note."""
    names = _capitalised(note) | _capitalised(episode)
    kept = [(_gist(each, names), _denies(each)) for each in _SENTENCE_BREAK.split(note)]
    said = [(_gist(each, names), _denies(each)) for each in _SENTENCE_BREAK.split(episode)]
    return all(
        any(denies == also_denies and _follow_in(gist, among) for among, also_denies in kept)
        for gist, denies in said
        if gist
    )


def revises(text: str, older: str) -> bool:
    """Return True if both texts are about the same thing, and differ at most in its value."""
    subject, rest, has_figures = _statement(text)
    older_subject, older_rest, had_figures = _statement(older)
    if not subject or subject != older_subject:
        return False
    if rest <= older_rest or older_rest <= rest:
        return len(subject | (rest & older_rest)) > 1
    # Beside a figure, another word is whose figure it is: "Shoe size: Mia 31".
    differing = max(len(rest - older_rest), len(older_rest - rest))
    return (
        len(subject) > 1 and differing <= _LONGEST_VALUE_TERMS and not (has_figures or had_figures)
    )


def near_duplicates(texts: Sequence[str]) -> list[list[int]]:
    """Group the positions of texts given best first. The first of a group repeats the others."""
    groups: list[list[int]] = []
    for position, text in enumerate(texts):
        for group in groups:
            if repeats(texts[group[0]], text):
                group.append(position)
                break
            if all(repeats(text, texts[member]) for member in group):
                group.insert(0, position)
                break
        else:
            groups.append([position])
    return groups


def _written_words(text: str) -> list[str]:
    """Return the words without capitals, stops and plurals. A code keeps every character."""
    words = []
    for written in text.removesuffix(".").split():
        word = written.rstrip(".,:;!")
        if word.isalpha() and word.islower():
            words.append(word if len(word) < 5 else word.removesuffix("s"))
        elif word.isalpha() and word.istitle():
            is_a_letter = bool(words) and len(word) == 1  # "Vitamin A" has no article.
            words.append(word if is_a_letter else word.lower())
        else:
            words.append(written.rstrip(","))
    return words


def _capitalised(text: str) -> set[str]:
    text = composed(text)
    return {token.word for token in tokens(text) if text[token.start].isupper()}


def _gist(sentence: str, names: set[str]) -> list[str]:
    """Return the stems that count. A name stays whole, since Andreas is not Andrea."""
    found = tokens(_DENIAL.sub(" ", sentence), stop_words=True)
    return [
        token.word if token.word in names else token.term
        for token in found
        if token.word not in _FILLERS
    ]


def _denies(sentence: str) -> bool:
    return bool(_DENIAL.search(sentence))


def _statement(text: str) -> tuple[set[str], set[str], bool]:
    """Return the terms that name a text's subject, its other words, and whether it has figures."""
    verb = _BEFORE_A_VALUE.search(text)
    end = verb.start() if verb else len(text)
    subject: set[str] = set()
    rest: set[str] = set()
    has_figures = False
    for token in tokens(text):
        if any(map(str.isdigit, token.word)) or token.word in _FIGURE_WORDS:
            end, has_figures = min(end, token.start), True
        elif token.term not in _SAYS_IT_CHANGED:
            (subject if token.start < end else rest).add(token.term)
    return subject, rest, has_figures


def _without(unwanted: Iterable[str], words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in unwanted]


def _follow_in(words: Iterable[str], among: Iterable[str]) -> bool:
    """Return True if all the words come among the others, in this order."""
    remaining = iter(among)
    return all(word in remaining for word in words)
