"""Everything known about one mail, and the named signals that weigh it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from assistant_site.core.text.folding import fold
from mail_app.judge import origin
from mail_app.judge.cues import Cue
from mail_app.judge.due import Due, find_due
from mail_app.judge.phrases import tokens
from mail_app.judge.reading import Reading, read_sentence
from mail_app.parsing import Message

# People's mail has a signature link or two; mailings have many.
_MOST_PERSONAL_LINKS = 5


@dataclass(frozen=True)
class Evidence:
    message: Message
    junk: bool = False
    date_order: str = "dmy"

    @cached_property
    def reading(self) -> Reading:
        return Reading(self.message)

    @cached_property
    def due(self) -> Due | None:
        return find_due(self.message, self.reading, self.date_order)

    @cached_property
    def authentication(self) -> origin.Authentication:
        return origin.authentication(self.message)

    @cached_property
    def sender_cues(self) -> frozenset[Cue]:
        """What the sender's name and mailbox say of it: a school, a bank, a secretary."""
        sender = self.message.sender
        return read_sentence(f"{sender.name} {sender.address.partition('@')[0]}").cues

    @cached_property
    def is_mailing(self) -> bool:
        """Sent to many, by its headers or its footer."""
        has_header = "list-unsubscribe" in self.message.headers or origin.is_bulk(self.message)
        return has_header or self.reading.says(Cue.FOOTER)

    @cached_property
    def is_personal(self) -> bool:
        """Typed by a person, as far as anything shows."""
        message = self.message
        return not (
            self.is_mailing
            or origin.is_automatic(message)
            or origin.is_discussion(message)
            or origin.has_role_address(message)
            or len(message.links) > _MOST_PERSONAL_LINKS
            or self.reading.says(Cue.NAMELESS, Cue.IF_IT_WAS_YOU)
        )

    @cached_property
    def names_the_reader(self) -> bool:
        names = {word for each in self.message.recipients for word in tokens(fold(each.name))}
        opening = {word for sentence in self.reading.sentences[1:3] for word in sentence.words}
        return any(len(name) > 2 for name in names & opening)


class Signal(NamedTuple):
    """One named piece of evidence. `test` gives its strength: 0 or False where it is absent."""

    name: str
    weight: float
    test: Callable[[Evidence], float]


class Finding(NamedTuple):
    name: str
    points: float


def weigh(signals: Iterable[Signal], evidence: Evidence) -> list[Finding]:
    """The signals that are present, the most telling first."""
    found = (
        Finding(s.name, s.weight * strength) for s in signals if (strength := s.test(evidence))
    )
    return sorted(found, key=lambda finding: -abs(finding.points))


def total(findings: Iterable[Finding]) -> float:
    return sum(finding.points for finding in findings)


def shown(test: Callable[[Message], bool], weight: float) -> Signal:
    """A signal that reads only headers and links, named after its test."""
    return Signal(test.__name__, weight, lambda evidence: test(evidence.message))
