"""Find the owner's correction that speaks for a new mail."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from mail_app.judge import origin
from mail_app.judge.features import Features
from mail_app.judge.learner import Learner
from mail_app.judge.verdict import Lesson, Mark
from mail_app.parsing import Address

# A sender's two bills are about 0.7 alike; its bill and its offer about 0.2.
_SIMILAR = 0.35
# Another address of the same organisation must be sending much the same mail.
_NEARLY_THE_SAME = 0.6
_MOST_PER_SITE = 200
_MOST_EXAMPLES = 1000


class Precedent(NamedTuple):
    lesson: Lesson
    is_similar: bool
    was_authenticated: bool


@dataclass(frozen=True)
class Experience:
    """An owner's lessons, indexed, and the learner trained on them."""

    by_site: dict[str, list[tuple[Lesson, Features]]]
    learner: Learner

    def precedents(self, sender: Address, features: Features) -> list[Precedent]:
        """The lessons that bear on a mail: those on similar mails first, newest first."""
        return sorted(self._bearing(sender, features), key=lambda found: not found.is_similar)

    def _bearing(self, sender: Address, features: Features) -> Iterator[Precedent]:
        for lesson, taught in self.by_site.get(_site(sender.address), [])[:_MOST_PER_SITE]:
            likeness = _likeness(features, taught)
            if lesson.sender.lower() == sender.address.lower():
                yield Precedent(lesson, likeness >= _SIMILAR, taught.is_authenticated)
            elif likeness >= _NEARLY_THE_SAME:
                yield Precedent(lesson, True, taught.is_authenticated)


def train(lessons: Iterable[Lesson]) -> Experience:
    """Prepare lessons, given newest first and none undone, for a batch of judging."""
    by_site: dict[str, list[tuple[Lesson, Features]]] = {}
    examples: dict[Features, Mark] = {}
    for lesson in lessons:
        features = Features.unpack(lesson.features)
        if lesson.sender:
            by_site.setdefault(_site(lesson.sender), []).append((lesson, features))
        if lesson.mark and features.traits and len(examples) < _MOST_EXAMPLES:
            examples.setdefault(features, Mark(lesson.mark))  # A mail's latest mark stands.
    return Experience(by_site, Learner(list(examples.items())))


def _site(address: str) -> str:
    """Who stands behind an address: its organisation, or on free mail only itself."""
    domain = address.partition("@")[2]
    return address.lower() if origin.is_free_mail(domain) else origin.site(domain)


def _likeness(one: Features, other: Features) -> float:
    subject = _overlap(one.subject, other.subject)
    if not (one.words and other.words):
        return subject
    words = _overlap(one.words, other.words)
    return max((subject + words) / 2, words - 0.15)


def _overlap(one: frozenset[int], other: frozenset[int]) -> float:
    return len(one & other) / sqrt(len(one) * len(other)) if one and other else 0
