"""Turn the bytes of one mail into a `Message`, whatever state they are in. Imports no Django.

`mime` splits it into parts and `html_text` reads the HTML. This module chooses what to show.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, date, datetime, time
from email import policy
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import parseaddr, parsedate_to_datetime
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple, Self

from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.date_words import LAST_DAY
from mail_app.attachments import schema_org
from mail_app.attachments.documents import Document, Invoice, distinct_invoices
from mail_app.authentication import receivers_results
from mail_app.html_text import WEB_ADDRESS, Link, clean_text, read_html
from mail_app.identity import content_digest, identify
from mail_app.mime import (
    MAX_BYTES,
    MAX_HEADER_LENGTH,
    Limit,
    Part,
    PastLimit,
    as_sent,
    decode,
    read_head,
    split_head,
    with_body,
)

# Past these, the rest is left out.
MAX_TEXT_BYTES = 1024 * 1024
_MAX_SUBJECT_LENGTH, _MAX_NAME_LENGTH, _MAX_ADDRESS_LENGTH, _MAX_URL_LENGTH = 500, 200, 254, 2000
_MAX_RECIPIENTS, _MAX_HEADER_NAMES, _MAX_ATTACHMENTS, _MAX_LINKS = 20, 50, 50, 100
_MAX_INVITATION_BYTES = 100_000  # Anything larger is somebody's whole calendar.

_FIRST_YEAR = 1971  # No mail is older; a clock that says so was never set.

# What the judge weighs besides the addresses.
_KEPT_HEADERS = (
    *("auto-submitted", "content-type", "feedback-id", "in-reply-to", "list-id", "list-post"),
    *("list-unsubscribe", "mailing-list", "precedence", "references", "return-path"),
    *("user-agent", "x-autoreply", "x-mailer", "x-priority", "x-spam-flag"),
)

_AS_IT_CAME = policy.default.clone(refold_source="none")

_UNQUOTED_NAME = re.compile(r'[^"<]+(?=<)')
_BRACKETED = re.compile(r"<[^<>]*>?")
_SOFT_LINE_BREAK = re.compile(r"(?<!--) \n(?=[^>\n])")
_HTML_START = re.compile(r"\s*<(?:!doctype html|html|body)\b", re.IGNORECASE)


class Address(NamedTuple):
    name: str = ""
    address: str = ""

    @property
    def domain(self) -> str:
        return self.address.partition("@")[2].lower()


class AttachedFile(NamedTuple):
    name: str
    content: bytes


class Invitation(NamedTuple):
    """A calendar event. `starts` is ISO 8601: a day, or a time with its offset where it has one."""

    title: str
    starts: str
    method: str
    uid: str = ""  # With the date that it replaces, for one date of a recurring event.
    sequence: int = 0

    def start_for(self, sent_at: datetime | None) -> tuple[date, time | None]:
        """Return the event's day and time. A time in UTC is taken to the zone of the mail."""
        moment = datetime.fromisoformat(self.starts)
        if sent_at and self.starts.endswith("+00:00"):
            moment = moment.astimezone(sent_at.tzinfo)
        return moment.date(), moment.time() if "T" in self.starts else None


@dataclass(frozen=True, slots=True)
class Message:
    """A mail as the rest of Forenoon sees it. Every string is free of control characters."""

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
    documents: tuple[Document, ...] = ()  # `attachments.reading` adds those of its files.

    @property
    def invoices(self) -> list[Invoice]:
        return list(distinct_invoices(self.documents))

    @property
    def thread(self) -> str:
        """Return the headers that name the mails before it, as one text."""
        return " ".join(self.headers.get(name, "") for name in ("references", "in-reply-to"))

    @property
    def text_with_attachments(self) -> str:
        """Return a sentence for each invoice, then the text, then that of attached letters."""
        statements = [invoice.statement for invoice in self.invoices]
        letters = [each.text for each in self.documents if not each.invoice]
        return "\n\n".join(filter(None, [*statements, self.text, *letters]))

    def as_record(self) -> dict[str, Any]:
        """Return everything but the text as JSON values, for a mail that will be judged later."""
        record = {each.name: getattr(self, each.name) for each in fields(self)}
        record["sent_at"] = self.sent_at and self.sent_at.isoformat()
        record["documents"] = [document.as_record() for document in self.documents]
        del record["text"]
        return record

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
            documents=tuple(map(Document.from_record, record.get("documents", ()))),
        )


def parse(raw: bytes, *, received_at: datetime | None = None, size: int | None = None) -> Message:
    """Read a mail. Any bytes give a `Message`; its `limit` says why it has only its headers.

    `received_at` (a server's or a file's time) dates a mail whose headers do not. `size` is the
    mail's full size, for a caller that fetched only the headers of one over `MAX_BYTES`.
    """
    root = read_head(raw)
    digest = b""
    try:
        if max(size or 0, len(raw)) > MAX_BYTES:
            raise PastLimit(Limit.TOO_LARGE)
        root = with_body(root, raw)
        digest = content_digest(root)
        return _read_body(root, _read_headers(root, digest, received_at))
    except PastLimit as past:
        limit = past.limit
    except Exception:  # noqa: BLE001 - The libraries raise many kinds, and the mail must be kept.
        limit = Limit.UNREADABLE
        _head, body = split_head(raw)
        digest = digest or hashlib.sha256(b"".join(bytes(body).split())).digest()
    return replace(_read_headers(root, digest, received_at), limit=limit)


def files_of(raw: bytes) -> Iterator[AttachedFile]:
    """Yield the files of a mail that `parse` read whole, in the order of its `attachments`."""
    for name, part in _named_parts(with_body(read_head(raw), raw)):
        if part.is_multipart():  # A forwarded mail.
            content = b""
            with suppress(Exception):  # `email` cannot write out everything that it can read.
                content = part.get_payload(0).as_bytes(policy=_AS_IT_CAME)
        else:
            content = part.decoded()
        yield AttachedFile(name, content)


# Headers


def _read_headers(root: Part, digest: bytes, received_at: datetime | None) -> Message:
    charset = next(filter(None, root.get_charsets()), None)

    def header(name: str) -> str:
        return _unfold(root.get(name, ""), charset)

    names = dict.fromkeys(name.lower() for name in root)
    kept = {name: header_text(header(name)) for name in _KEPT_HEADERS if name in names}
    if "authentication-results" in names:
        as_written = (
            (name, as_sent(value[:MAX_HEADER_LENGTH]).decode("latin-1"))
            for name, value in root.raw_items()
        )
        kept["authentication-results"] = one_line(receivers_results(as_written))
    message_id = one_line(as_sent(root.get("message-id", "")).decode("latin-1"))
    bracketed = _BRACKETED.search(message_id)
    arrivals = (line.rpartition(";")[2] for line in root.get_all("received", []))
    return Message(
        identity=identify(root, digest),
        message_id=(bracketed[0] if bracketed else message_id)[:_MAX_ADDRESS_LENGTH],
        sender=_mailbox(header("from") or header("sender")),
        subject=header_text(header("subject")),
        sent_at=next(filter(None, map(_moment, [header("date"), *arrivals])), received_at),
        reply_to=_mailbox(header("reply-to")),
        recipients=_mailboxes(header("to"))[:_MAX_RECIPIENTS],
        headers=kept,
        header_names=tuple(name[:40] for name in names)[:_MAX_HEADER_NAMES],
    )


def _unfold(value: str, charset: str | None) -> str:
    """Return a header as one line. Raw 8-bit text is in UTF-8, or else in the body's charset."""
    if not value.isascii():
        value = decode(as_sent(value), "utf-8", charset)
    return one_line(value)


def header_text(value: str) -> str:
    """Return a header with its encoded words decoded, or as written if they are malformed."""
    try:
        pieces = decode_header(value) if "=?" in value else []
    except HeaderParseError:
        pieces = []
    # `policy.default` would trust the stated charset. What lies between the words comes escaped.
    encoded = [(data, charset) for data, charset in pieces if isinstance(data, bytes)]
    text = "".join(
        decode(data, charset) if charset else data.decode("raw-unicode-escape", "replace")
        for data, charset in encoded
    )
    return one_line(clean_text(text if encoded else value))[:_MAX_SUBJECT_LENGTH]


@lru_cache(maxsize=128)  # Most mail is to the same few addresses, and `email` is slow to read them.
def _mailboxes(value: str) -> tuple[Address, ...]:
    try:
        found = policy.default.header_factory("to", value).addresses
    except Exception:  # noqa: BLE001 - `email` raises many kinds on a malformed header.
        return ()
    return tuple(
        Address(
            one_line(clean_text(_unfold(each.display_name, None))).strip("'")[:_MAX_NAME_LENGTH],
            one_line(each.addr_spec)[:_MAX_ADDRESS_LENGTH],
        )
        for each in found
        if each.username and each.domain
    )


def _mailbox(value: str) -> Address:
    """Return the one mailbox of a header. A header without an address is all name."""
    # `email` would take the name in "help@bank.example <thief@example.org>" for the address.
    match = _UNQUOTED_NAME.match(value)
    unquoted = match[0] if match else ""
    found = _mailboxes(value.removeprefix(unquoted))
    if not found:
        return Address(header_text(value).strip('"<> ')[:_MAX_NAME_LENGTH])
    # `parseaddr` finds the name in "ann@example.org (Ann)".
    name = found[0].name or header_text(unquoted or parseaddr(value)[0]).strip("'")
    return Address(name[:_MAX_NAME_LENGTH], found[0].address)


def _moment(value: str) -> datetime | None:
    """Return a date in its own zone, in UTC if it names none, or None if it cannot be true."""
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError, IndexError):
        return None
    if not _FIRST_YEAR <= moment.year <= LAST_DAY.year:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


# The body


def _read_body(root: Any, headers: Message) -> Message:
    """Add the text, as HTML words it. HTML that is only pictures gives way to the plain text."""
    for part in root.walk():
        if part.get_content_maintype() == "multipart" and not part.is_multipart():
            del part["content-type"]  # Its boundary never came, so it is read as plain text.
    message = _read_text(_shown_parts(root, "html", "plain"), headers)
    if not message.text:
        plain = _read_text(_shown_parts(root, "plain", "html"), message)
        message = plain if plain.text else message
    attachments = tuple(name for name, _part in _named_parts(root))
    invitation = _invitation(root) or message.invitation
    return replace(message, attachments=attachments, invitation=invitation)


def _named_parts(root: Any) -> Iterator[tuple[str, Any]]:
    charset = next(filter(None, root.get_charsets()), None)
    named = ((name, part) for part in root.walk() if (name := _file_name(part)))
    for name, part in islice(named, _MAX_ATTACHMENTS):
        yield header_text(_unfold(name, charset))[:_MAX_NAME_LENGTH], part


def _file_name(part: Part) -> str:
    return part.get_filename("document.pdf" if part.get_content_subtype() == "pdf" else "")


def _shown_parts(part: Any, *preferences: str) -> Iterator[Part]:
    """Yield the text parts that a mail program would show, those of a forwarded mail included."""
    if not part.is_multipart():
        if part.get_content_type() in ("text/plain", "text/html"):
            yield part
        return
    children = part.get_payload()
    if part.get_content_subtype() == "alternative":
        body = part.get_body(preferences)
        children = [child for child in children if body in child.walk()] or children
    for child in children:
        yield from _shown_parts(child, *preferences)


def _read_text(parts: Iterable[Part], message: Message) -> Message:
    texts: list[str] = []
    links: list[Link] = []
    things: list[schema_org.Thing] = []
    room = MAX_TEXT_BYTES
    is_html = False
    for part in parts:
        if texts and (part.is_attachment() or part.get_filename()):
            continue
        content = _part_text(part).encode()
        text = content[:room].decode(errors="ignore")
        room -= len(content)
        if part.get_content_subtype() == "html" or _HTML_START.match(text):
            things += schema_org.things_in(text)
            text, anchors = read_html(text)
            links += anchors
            is_html = True
        if text.strip():
            texts.append(text.strip())
        if room < 0:
            break
    text = "\n\n".join(texts)
    shown = {link.text for link in links}
    written = (address.rstrip(".,;:!?)]'") for address in WEB_ADDRESS.findall(text))
    links += [Link("", address) for address in written if address not in shown]
    cut = (Link(link.text[:_MAX_NAME_LENGTH], link.target[:_MAX_URL_LENGTH]) for link in links)
    distinct = tuple(dict.fromkeys(cut))[:_MAX_LINKS]
    message = replace(message, text=text, links=distinct, is_html=is_html, is_cut=room < 0)
    return _with_data(message, things) if things else message


def _with_data(message: Message, things: list[schema_org.Thing]) -> Message:
    """Add what schema.org data tells. A reservation counts as an event of a calendar."""
    events = (
        Invitation(title, starts, "CANCEL" if is_cancelled else "PUBLISH")
        for title, starts, is_cancelled in schema_org.reservations(things)
    )
    documents = tuple(Document(invoice=invoice) for invoice in schema_org.invoices(things))
    return replace(message, invitation=next(events, None), documents=documents)


def _part_text(part: Part) -> str:
    from bs4.dammit import EncodingDetector

    data = part.get_payload(decode=True)
    if not isinstance(data, bytes):
        return ""
    declared = EncodingDetector.find_declared_encoding(data[:2000], is_html=True)
    text = clean_text(decode(data, part.get_content_charset() or declared))
    if part.get_param("format", "").lower() == "flowed":
        joint = "" if part.get_param("delsp", "").lower() == "yes" else " "
        return _SOFT_LINE_BREAK.sub(joint, text)
    return text


def _invitation(root: Any) -> Invitation | None:
    """Return the first event of the first calendar, or None if there is none that can be read."""
    part = next(filter(_is_calendar, root.walk()), None)
    if part is None or part.is_multipart() or len(part.get_payload()) > _MAX_INVITATION_BYTES:
        return None
    from icalendar import Calendar

    try:
        calendar = Calendar.from_ical(_part_text(part).encode())
        event = calendar.walk("VEVENT")[0]
        starts, sequence = event.decoded("DTSTART"), int(event.get("SEQUENCE", 0))
        instance = event.decoded("RECURRENCE-ID", "")
        if not _FIRST_YEAR <= starts.year <= LAST_DAY.year:
            return None
    except Exception:  # noqa: BLE001 - icalendar raises many kinds, and the mail is still readable.
        return None
    is_cancelled = str(event.get("STATUS", "")).upper() == "CANCELLED"
    method = "CANCEL" if is_cancelled else str(calendar.get("METHOD", "PUBLISH")).upper()
    title = one_line(str(event.get("SUMMARY", "")), _MAX_NAME_LENGTH)
    uid = one_line(f"{event.get('UID', '')} {instance}".strip(), _MAX_ADDRESS_LENGTH)
    return Invitation(title, starts.isoformat(), one_line(method, 20), uid, sequence)


def _is_calendar(part: Part) -> bool:
    is_named_so = part.get_filename("").lower().endswith(".ics")
    return is_named_so or part.get_content_type() in ("text/calendar", "application/ics")
