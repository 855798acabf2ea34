"""Everything known about one mail. Each fact is worked out once, when first wanted."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from assistant_site.core.text.folding import fold
from mail_app.judge import origin
from mail_app.judge.cues import Cue
from mail_app.judge.due import Due, find_due
from mail_app.judge.phrases import tokens
from mail_app.judge.reading import Reading, read_sentence
from mail_app.parsing import Message

# People's mail has a signature link or two; mailings have many.
_MOST_PERSONAL_LINKS = 5
_SELLING = (Cue.OFFER, Cue.PROMOTED_EVENT, Cue.SURVEY, Cue.APPEAL, Cue.SOCIAL)
_OWN_AFFAIRS = (
    *(Cue.SCHOOL, Cue.CLUB, Cue.HEALTH, Cue.HOME, Cue.OFFICIAL, Cue.PAPERWORK, Cue.OBLIGATION),
    *(Cue.BILL, Cue.PAY, Cue.APPOINTMENT, Cue.EXPIRY, Cue.COLLECT, Cue.TRAVEL, Cue.CHANGED),
    *(Cue.INVITATION, Cue.DISRUPTION),
)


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
        return is_plain or bool(self.sender_cues & {Cue.SCHOOL, Cue.CLUB})

    @cached_property
    def is_mailing(self) -> bool:
        """Sent to many, by its headers or its footer."""
        has_header = "list-unsubscribe" in self.message.headers or origin.is_bulk(self.message)
        return has_header or self.reading.says(Cue.FOOTER)

    @cached_property
    def is_broadcast(self) -> bool:
        """A mailing that sells and is no bill, or that touches none of the reader's affairs."""
        reading = self.reading
        is_bill = any({Cue.PAY, Cue.BILL} <= each.cues for each in reading.saying(Cue.PAY))
        is_selling = not is_bill and any(reading.strength(cue) >= 1 for cue in _SELLING)
        is_own = reading.says(*_OWN_AFFAIRS) or self.is_from_close_by
        return self.is_mailing and (is_selling or not is_own)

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
    def names_the_reader(self) -> bool:
        names = {word for each in self.message.recipients for word in tokens(fold(each.name))}
        opening = {word for sentence in self.reading.sentences[1:3] for word in sentence.words}
        return any(len(name) > 2 for name in names & opening)
