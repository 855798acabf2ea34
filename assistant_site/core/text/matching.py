"""Plain word search, for rows that need finding but not ranking.

SQLite folds the case of ASCII alone, so both the stored text and the query are folded here.
"""

import re

from assistant_site.core.text.folding import fold, stem

MOST_WORDS = 12
_LONGEST_WORD = 100
_INFLECTED = re.compile(r"[a-zа-я]{4,40}")
_AROUND_A_WORD = "\"'«»“”„()[],.;:!?@"  # A tag is shown with its @, and stored without.


def sought(query: str) -> list[tuple[str, ...]]:
    """For each word of a query, the spellings of which a folded text must hold one."""
    typed = fold(query.replace("\0", " ")).split()[:MOST_WORDS]
    return [_spellings(word[:_LONGEST_WORD].strip(_AROUND_A_WORD) or word[0]) for word in typed]


def _spellings(word: str) -> tuple[str, ...]:
    if not _INFLECTED.fullmatch(word) or len(root := stem(word)) < 3:
        return (word,)
    # Stored text is not stemmed, and two English stems are not how all their words begin.
    if root.endswith("i"):
        return (root, root[:-1] + "y")  # batteries, battery
    if root.endswith("e"):
        return (root, root[:-1] + "ing")  # bake, baking
    return (root,) if word.startswith(root) else (word, root)
