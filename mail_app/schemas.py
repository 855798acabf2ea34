"""Mail as programs get it: the same from `--json`, the API and MCP."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Self

from mail_app.models import Charge, Lesson, Mail
from mail_app.offers.base import OfferKind
from mail_app.offers.requests import request_key


@dataclass(frozen=True)
class RequestOut:
    title: str
    quote: str
    due: date | None
    due_time: time | None
    amount: str | None
    attachment: str | None
    key: str


@dataclass(frozen=True)
class AttachmentOut:
    position: int
    name: str


@dataclass(frozen=True)
class ChargeOut:
    kind: str
    amount: str | None
    due: date | None

    @classmethod
    def of(cls, charge: Charge) -> Self:
        return cls(charge.kind, charge.amount or None, charge.due_on)


@dataclass(frozen=True)
class MailOut:
    id: int
    message_id: str | None
    sender: str | None
    subject: str | None
    mark: str | None
    group: str | None
    summary: str | None
    why: str | None
    due: date | None
    judge: str | None
    sender_name: str | None
    sent_at: datetime
    folder: str
    junk: bool
    attachments: tuple[str, ...]
    handled: bool
    task: int | None
    requests: tuple[RequestOut, ...]
    is_unsure: bool
    conversation: str | None
    price_change: int | None
    charge: ChargeOut | None

    @classmethod
    def of(cls, mail: Mail) -> Self:
        return cls(
            id=mail.pk,
            message_id=mail.message_id or None,
            sender=mail.sender or None,
            subject=mail.subject or None,
            mark=mail.mark or None,
            group=mail.group_label or None,
            summary=mail.summary or None,
            why=mail.why or None,
            due=mail.due_on,
            judge=mail.judge or None,
            sender_name=mail.sender_name or None,
            sent_at=mail.sent_at,
            folder=mail.folder,
            junk=mail.is_junk,
            attachments=tuple(mail.attachments),
            handled=mail.is_handled,
            task=mail.task_id,
            requests=tuple(
                RequestOut(
                    each.title,
                    each.quote,
                    each.due_on,
                    each.due_time,
                    each.amount or None,
                    each.attachment or None,
                    request_key(each),
                )
                for each in mail.asked
            ),
            is_unsure=mail.is_unsure,
            conversation=mail.conversation if mail.conversation_size > 1 else None,
            price_change=mail.price_change or None,
            charge=ChargeOut.of(mail.charge) if hasattr(mail, "charge") else None,
        )


@dataclass(frozen=True)
class OfferOut:
    """`take` and `decline` say in words what each answer does."""

    id: int
    mail: int
    kind: str
    title: str
    note: str | None
    evidence: str | None
    take: str
    decline: str
    task: int | None

    @classmethod
    def of(cls, standing: OfferKind) -> Self:
        offer = standing.offer
        return cls(
            id=offer.pk,
            mail=offer.mail_id,
            kind=standing.name,
            title=standing.title,
            note=standing.note or None,
            evidence=standing.evidence or None,
            take=standing.take_label,
            decline=standing.decline_label,
            task=offer.task_id,
        )


@dataclass(frozen=True)
class LessonOut:
    id: int
    mail: int | None
    sender: str | None
    subject: str | None
    change: str
    made_at: datetime
    undone_at: datetime | None

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        return cls(
            id=lesson.pk,
            mail=lesson.mail_id,
            sender=lesson.sender or None,
            subject=lesson.subject or None,
            change=lesson.change,
            made_at=lesson.made_at,
            undone_at=lesson.undone_at,
        )
