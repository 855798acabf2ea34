"""Find the owner's correction that speaks for a new mail."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mail_app.authentication import site
from mail_app.judge import origin
from mail_app.judge.features import Features
from mail_app.judge.learner import Example, Learner
from mail_app.judge.verdict import Lesson, Mark
from mail_app.message import Address

_SIMILAR = 0.35
# Another address of the same organisation must be sending much the same mail.
_NEARLY_THE_SAME = 0.6
_MOST_PER_SITE = 200
# The newest of each mark; more would slow every batch and add little.
_MOST_EXAMPLES_PER_MARK = 150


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
            likeness = features.likeness(taught)
            if lesson.sender.lower() == sender.address.lower():
                yield Precedent(lesson, likeness >= _SIMILAR, taught.is_authenticated)
            elif likeness >= _NEARLY_THE_SAME:
                yield Precedent(lesson, True, taught.is_authenticated)


def train(lessons: Iterable[Lesson]) -> Experience:
    """Prepare lessons, given newest first and none undone, for a batch of judging."""
    by_site: dict[str, list[tuple[Lesson, Features]]] = {}
    marks: dict[Features, Mark] = {}
    for lesson in lessons:
        features = Features.unpack(lesson.features)
        if lesson.sender:
            by_site.setdefault(_site(lesson.sender), []).append((lesson, features))
        if lesson.mark and features.traits:
            marks.setdefault(features, Mark(lesson.mark))  # A mail's latest mark stands.
    examples: list[Example] = []
    for mark in Mark:
        examples += [each for each in marks.items() if each[1] is mark][:_MOST_EXAMPLES_PER_MARK]
    return Experience(by_site, _learner(tuple(examples)))


@lru_cache(maxsize=4)
def _learner(examples: tuple[Example, ...]) -> Learner:
    """Lessons seldom change between one batch and the next."""
    return Learner(examples)


def _site(address: str) -> str:
    """Who stands behind an address: its organisation, or on free mail only itself."""
    domain = address.partition("@")[2]
    return address.lower() if origin.is_free_mail(domain) else site(domain)
