"""Everything known about one mail. Each fact is worked out once, when first wanted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, wraps
from typing import TypeVar, cast

from assistant_site.core.text.folding import fold
from mail_app.judge import origin
from mail_app.judge.cues import Cue
from mail_app.judge.due import Due, find_due
from mail_app.judge.reading import Reading, read_sentence
from mail_app.judge.tokens import tokens
from mail_app.message import Message

# People's mail has a signature link or two; mailings have many.
_MOST_PERSONAL_LINKS = 5
_LONGEST_NOTE_WORDS = 120
_SELLING = (Cue.OFFER, Cue.PROMOTED_EVENT, Cue.SURVEY, Cue.APPEAL, Cue.SOCIAL)
_CIRCLES = frozenset({Cue.SCHOOL, Cue.CLUB})
_OWN_AFFAIRS = (
    *(Cue.SCHOOL, Cue.CLUB, Cue.HEALTH, Cue.HOME, Cue.OFFICIAL, Cue.PAPERWORK, Cue.OBLIGATION),
    *(Cue.BILL, Cue.PAY, Cue.APPOINTMENT, Cue.EXPIRY, Cue.COLLECT, Cue.TRAVEL, Cue.CHANGED),
    *(Cue.DISRUPTION, Cue.VISIT, Cue.LIBRARY),
)

_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class Evidence:
    message: Message
    junk: bool = False
    date_order: str = "dmy"
    answers: dict[object, object] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def reading(self) -> Reading:
        return Reading(self.message)

    @cached_property
    def due(self) -> Due | None:
        return find_due(self.message, self.reading, self.date_order)

    def is_ahead(self, day: date) -> bool:
        return self.message.sent_at is not None and day > self.message.sent_at.date()

    @cached_property
    def authentication(self) -> origin.Authentication:
        return origin.authentication(self.message)

    @cached_property
    def sender_cues(self) -> frozenset[Cue]:
        """What the sender's name and mailbox say of it: a school, a bank, a secretary."""
        sender = self.message.sender
        return read_sentence(f"{sender.name} {sender.address.partition('@')[0]}").cues

    @cached_property
    def is_from_close_by(self) -> bool:
        """A school or a club writes to all its families at once, and still means each of them.

        Whatever it is called, it writes plainly and from somebody's own mailbox, as no shop does.
        """
        message = self.message
        is_plain = self.authentication is origin.Authentication.PASSED and not (
            message.is_html
            or self.reading.says(Cue.NEWSLETTER, *_SELLING)
            or origin.has_role_address(message)
            or origin.has_promotional_address(message)
            or origin.is_discussion(message)
        )
        is_plain = is_plain and self.reading.says(Cue.READER, Cue.REQUEST, Cue.OBLIGATION)
        is_named_so = self.sender_cues & _CIRCLES and not origin.has_promotional_address(message)
        return is_plain or bool(is_named_so) or self._speaks_as_a_circle

    @property
    def _speaks_as_a_circle(self) -> bool:
        """Talks of a class or a team, wants something, and sells nothing."""
        reading = self.reading
        return (
            self.authentication is origin.Authentication.PASSED
            and reading.says(*_CIRCLES)
            and (reading.says(Cue.SCHOOL) or not origin.has_role_address(self.message))
            and reading.says(Cue.REQUEST, Cue.OBLIGATION, Cue.WANTED, Cue.BY, Cue.CHANGED)
            and not (reading.says(*_SELLING) or origin.has_promotional_address(self.message))
            and not origin.is_discussion(self.message)
        )

    @cached_property
    def is_mailing(self) -> bool:
        """Sent to many, by its headers or its footer."""
        has_header = "list-unsubscribe" in self.message.headers or origin.is_bulk(self.message)
        return has_header or origin.is_feed(self.message) or self.reading.says(Cue.FOOTER)

    @cached_property
    def is_broadcast(self) -> bool:
        """A mailing that sells and is no bill, is a periodical, or touches nothing of yours."""
        if not self.is_mailing:
            return False
        reading = self.reading
        is_bill = any({Cue.PAY, Cue.BILL} <= each.cues for each in reading.saying(Cue.PAY))
        is_selling = not is_bill and any(reading.strength(cue) >= 1 for cue in _SELLING)
        is_a_host = reading.says(Cue.INVITATION) and not origin.has_role_address(self.message)
        is_own = is_a_host or reading.says(*_OWN_AFFAIRS) or self.is_from_close_by
        is_an_issue = Cue.NEWSLETTER in reading.sentences[0].cues and not self.is_from_close_by
        return is_selling or is_an_issue or not is_own

    @cached_property
    def is_news(self) -> bool:
        """Sent in bulk to be read. A notice is sent the same way, but neither sells nor reports."""
        if self.is_from_close_by or not origin.is_bulk(self.message):
            return False
        return (
            self.is_broadcast
            or self.reading.says(Cue.NEWSLETTER, Cue.TERMS, *_SELLING)
            or origin.has_promotional_address(self.message)
            or origin.is_discussion(self.message)
            or not self.reading.says(Cue.READER, Cue.OBLIGATION, Cue.PAY, Cue.BILL)
        )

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
    def is_a_plain_note(self) -> bool:
        """A few unadorned lines to somebody whose name the sender has."""
        message = self.message
        return (
            any(each.name for each in message.recipients)
            and not (message.links or message.is_html or self.reading.says(Cue.PITCH))
            and self.reading.length <= _LONGEST_NOTE_WORDS
        )

    @cached_property
    def names_the_reader(self) -> bool:
        names = {word for each in self.message.recipients for word in tokens(fold(each.name))}
        opening = {word for sentence in self.reading.sentences[1:3] for word in sentence.words}
        return any(len(name) > 2 for name in names & opening)


def once(question: Callable[[Evidence], _Answer]) -> Callable[[Evidence], _Answer]:
    """Keep the answer with the mail, for a question that several signals ask."""

    @wraps(question)
    def ask(evidence: Evidence) -> _Answer:
        if question not in evidence.answers:
            evidence.answers[question] = question(evidence)
        return cast("_Answer", evidence.answers[question])

    return ask
