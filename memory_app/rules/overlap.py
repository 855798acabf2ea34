"""Tell when two texts say nearly the same thing, by the terms they share."""

from collections.abc import Sequence

from assistant_site.core.text.analyser import terms

# "Wifi password is tulip" overlaps "Wifi password is heron"; "Buy milk" does not "Buy stamps".
OVERLAPPING = 0.6
# Stricter, since only one of a group is kept in its own words.
NEAR_DUPLICATE = 0.7


def overlap(first: str, second: str) -> float:
    """The Dice coefficient of two texts' terms: 0 when none is shared, 1 when all are."""
    return _dice(set(terms(first)), set(terms(second)))


def same_subject(first: str, second: str) -> float:
    """Like `overlap`, but blind to numbers where there are words, as a changed fact is."""
    words = [{term for term in terms(text) if term.isalpha()} for text in (first, second)]
    enough = min(map(len, words)) > 1
    return max(overlap(first, second), _dice(*words) if enough else 0.0)


def near_duplicates(texts: Sequence[str]) -> list[list[int]]:
    """Group the positions of texts given best first. Each group is led by its best text.

    A text joins a leader only if it has no number that the leader lacks: two meter readings look
    alike, and are two facts.
    """
    groups: list[tuple[set[str], list[int]]] = []
    for position, text in enumerate(texts):
        own = set(terms(text))
        for leader, members in groups:
            if _dice(own, leader) >= NEAR_DUPLICATE and not any(map(str.isdigit, own - leader)):
                members.append(position)
                break
        else:
            groups.append((own, [position]))
    return [members for _, members in groups]


def _dice(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)
