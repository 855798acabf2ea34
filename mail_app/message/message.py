"""A mail as the rest of Forenoon sees it. Every string is free of control characters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from typing import Any, NamedTuple, Self


class Limit(StrEnum):
    """Why only the headers of a mail were read."""

    TOO_LARGE = "too large"
    TOO_DEEP = "too deep"
    TOO_COMPLEX = "too complex"


class Address(NamedTuple):
    name: str = ""
    address: str = ""

    @property
    def domain(self) -> str:
        return self.address.partition("@")[2].lower()


class Link(NamedTuple):
    """What a link shows, and where it leads. The target is always an http or https address."""

    text: str
    target: str


class Invitation(NamedTuple):
    """A calendar event. `starts` is ISO 8601: a day, or a time with its offset where it has one."""

    title: str
    starts: str
    method: str

    def day_for(self, sent_at: datetime | None) -> date:
        """The event's day. A time given in UTC says nothing of place, so the mail's zone does."""
        moment = datetime.fromisoformat(self.starts)
        if sent_at and self.starts.endswith("+00:00"):
            moment = moment.astimezone(sent_at.tzinfo)
        return moment.date()


@dataclass(frozen=True, slots=True)
class Message:
    identity: str
    message_id: str
    sender: Address
    subject: str
    sent_at: datetime | None
    text: str = ""
    reply_to: Address = field(default_factory=Address)
    recipients: tuple[Address, ...] = ()
    headers: Mapping[str, str] = field(default_factory=dict)
    header_names: tuple[str, ...] = ()
    attachments: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    invitation: Invitation | None = None
    is_html: bool = False
    is_cut: bool = False  # Its text went on past `MAX_TEXT_BYTES`.
    limit: Limit | None = None

    def as_record(self) -> dict[str, Any]:
        """Everything but the text, as JSON values, for a mail that will be judged later."""
        return {
            "identity": self.identity,
            "message_id": self.message_id,
            "sender": self.sender,
            "subject": self.subject,
            "sent_at": self.sent_at and self.sent_at.isoformat(),
            "reply_to": self.reply_to,
            "recipients": self.recipients,
            "headers": dict(self.headers),
            "header_names": self.header_names,
            "attachments": self.attachments,
            "links": self.links,
            "invitation": self.invitation,
            "is_html": self.is_html,
            "is_cut": self.is_cut,
            "limit": self.limit,
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any], text: str) -> Self:
        return cls(
            identity=record["identity"],
            message_id=record["message_id"],
            sender=Address(*record["sender"]),
            subject=record["subject"],
            sent_at=record["sent_at"] and datetime.fromisoformat(record["sent_at"]),
            text=text,
            reply_to=Address(*record["reply_to"]),
            recipients=tuple(Address(*each) for each in record["recipients"]),
            headers=record["headers"],
            header_names=tuple(record["header_names"]),
            attachments=tuple(record["attachments"]),
            links=tuple(Link(*each) for each in record["links"]),
            invitation=record["invitation"] and Invitation(*record["invitation"]),
            is_html=record["is_html"],
            is_cut=record.get("is_cut", False),
            limit=record["limit"] and Limit(record["limit"]),
        )
