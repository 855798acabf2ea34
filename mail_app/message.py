"""Turn the bytes of one mail into a `Message`, whatever state they are in. Imports no Django.

`email` reads the parts and headers, UnicodeDammit the charsets and `html_text` the HTML. This
module chooses what to show, and keeps a huge or malformed mail from taking much time or memory.
"""

import codecs
import encodings.aliases
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, date, datetime
from email import policy
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import EmailMessage
from email.parser import BytesFeedParser, BytesParser
from email.utils import collapse_rfc2231_value, parseaddr, parsedate_to_datetime
from enum import StrEnum
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, Self, cast

from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.date_words import LAST_DAY
from mail_app.authentication import receivers_results
from mail_app.html_text import WEB_ADDRESS, Link, clean_text, read_html
from mail_app.identity import content_digest, identify

# Past one of these limits, only the headers of a mail are read.
MAX_BYTES = 25 * 1024 * 1024
MAX_DEPTH = 50
MAX_PARTS = 1000
MAX_LINES = 750_000  # Attachments of the largest size take 350,000.
# `email` compares each line with the boundary of every part that it lies in.
_MAX_LINES_TIMES_DEPTH = 10 * MAX_LINES

# Past these, the rest is left out.
MAX_TEXT_BYTES = 1024 * 1024
_MAX_HEAD_BYTES = 256 * 1024
_MAX_HEADER_LENGTH, _MAX_PARAMETERS = 4000, 60  # `email` takes quadratic time over parameters.
_MAX_SUBJECT_LENGTH, _MAX_NAME_LENGTH, _MAX_ADDRESS_LENGTH, _MAX_URL_LENGTH = 500, 200, 254, 2000
_MAX_RECIPIENTS, _MAX_HEADER_NAMES, _MAX_ATTACHMENTS, _MAX_LINKS = 20, 50, 50, 100
_MAX_INVITATION_BYTES = 100_000  # Anything larger is somebody's whole calendar.

_FEED_BYTES = 16 * 1024
_FIRST_YEAR = 1971  # No mail is older; a clock that says so was never set.

# What the judge weighs besides the addresses.
_KEPT_HEADERS = (
    *("auto-submitted", "content-type", "feedback-id", "in-reply-to", "list-id", "list-post"),
    *("list-unsubscribe", "mailing-list", "precedence", "references", "return-path"),
    *("user-agent", "x-autoreply", "x-mailer", "x-priority", "x-spam-flag"),
)

# Names that Python lacks. They are registered, so that `email` knows them in headers too.
encodings.aliases.aliases.update(
    iso_8859_8_i="iso8859_8", windows_874="cp874", windows_31j="cp932", x_sjis="cp932"
)
# What mailers that state the first charset really send. Some state a Western one whatever they do.
_REAL_CHARSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "iso2022_jp": "iso2022_jp_ext",
    "iso8859-1": "utf-8",
    "cp1252": "utf-8",
}
_NOT_CHARSETS = ("punycode", "idna", "unicode-escape", "raw-unicode-escape")

_END_OF_HEAD = re.compile(rb"\n\r?\n")
_SPACE_BEFORE_COLON = re.compile(rb"^([\w-]+)[ \t]+:", re.MULTILINE)
_UNQUOTED_NAME = re.compile(r'[^"<]+(?=<)')
_BRACKETED = re.compile(r"<[^<>]*>?")
_SOFT_LINE_BREAK = re.compile(r"(?<!--) \n(?=[^>\n])")
_HTML_START = re.compile(r"\s*<(?:!doctype html|html|body)\b", re.IGNORECASE)

_JUNK_NAME = re.compile(
    r"spam|junk|junk[ -]?(?:e-?)?mail|bulk|bulk mail|spamverdacht|unerwünscht|спам"
    r"|нежелательная почта|垃圾邮件|垃圾郵件|垃圾箱|courrier indésirable|correo no deseado"
)
_SENT_NAME = re.compile(
    r"sent(?: items| mail| messages)?|отправленные|gesendet|gesendete (?:objekte|elemente)"
    r"|已发送(?:邮件)?|已傳送|寄件備份|(?:elementos |itens |mensajes )?enviad[oa]s"
    r"|(?:éléments |messages )?envoyés|verzonden(?: items| berichten)?|(?:posta )?inviata|inviati"
)
# Some servers keep every folder below one of these.
_FOLDER_ROOT = re.compile(r"^(?:inbox|\[gmail\]|\[google mail\])?[./|]")
_JUNK_FLAGS = frozenset({"\\junk", "$junk", "junk"})
_NOT_JUNK_FLAGS = frozenset({"$notjunk", "notjunk", "nonjunk", "$nonjunk"})


class Limit(StrEnum):
    """Why only the headers of a mail were read."""

    TOO_LARGE = "too large"
    TOO_DEEP = "too deep"
    TOO_COMPLEX = "too complex"
    UNREADABLE = "unreadable"


class Address(NamedTuple):
    name: str = ""
    address: str = ""

    @property
    def domain(self) -> str:
        return self.address.partition("@")[2].lower()


class Invitation(NamedTuple):
    """A calendar event. `starts` is ISO 8601: a day, or a time with its offset where it has one."""

    title: str
    starts: str
    method: str

    def day_for(self, sent_at: datetime | None) -> date:
        """Return the day of the event. A time in UTC is taken to the zone of the mail."""
        moment = datetime.fromisoformat(self.starts)
        if sent_at and self.starts.endswith("+00:00"):
            moment = moment.astimezone(sent_at.tzinfo)
        return moment.date()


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

    def as_record(self) -> dict[str, Any]:
        """Return everything but the text as JSON values, for a mail that will be judged later."""
        record = asdict(self) | {"sent_at": self.sent_at and self.sent_at.isoformat()}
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
        )


def parse(raw: bytes, *, received_at: datetime | None = None, size: int | None = None) -> Message:
    """Read a mail. Any bytes give a `Message`; its `limit` says why it has only its headers.

    `received_at` (a server's or a file's time) dates a mail whose headers do not. `size` is the
    mail's full size, for a caller that fetched only the headers of one over `MAX_BYTES`.
    """
    head, body = _split_head(raw)
    root = cast(_Part, BytesParser(_Part, policy=_POLICY).parsebytes(head, headersonly=True))
    digest = b""
    try:
        if max(size or 0, len(raw)) > MAX_BYTES:
            raise _PastLimit(Limit.TOO_LARGE)
        lines = raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n")
        root = _with_body(root, head, body, lines)
        digest = content_digest(root)
        return _read_body(root, _read_headers(root, digest, received_at))
    except _PastLimit as past:
        limit = past.limit
    except Exception:  # noqa: BLE001 - The libraries raise many kinds, and the mail must be kept.
        limit = Limit.UNREADABLE
        digest = digest or hashlib.sha256(b"".join(bytes(body).split())).digest()
    return replace(_read_headers(root, digest, received_at), limit=limit)


def is_junk_folder(name: str, attributes: Iterable[str] = ()) -> bool:
    r"""Return True for a folder with the `\Junk` attribute, or with a usual name for one."""
    if any(attribute.casefold() == "\\junk" for attribute in attributes):
        return True
    return bool(_JUNK_NAME.fullmatch(_FOLDER_ROOT.sub("", name.strip().casefold())))


def is_sent_folder(name: str) -> bool:
    """Return True for a usual name of the folder that holds the owner's own mail."""
    return bool(_SENT_NAME.fullmatch(_FOLDER_ROOT.sub("", name.strip().casefold())))


def is_junk(folder: str, flags: Iterable[str] = (), attributes: Iterable[str] = ()) -> bool:
    """Return True in a junk folder or with a junk flag, unless a not-junk flag overrules them."""
    folded = {flag.casefold() for flag in flags}
    if folded & _NOT_JUNK_FLAGS:
        return False
    return bool(folded & _JUNK_FLAGS) or is_junk_folder(folder, attributes)


# Splitting a mail into its parts


class _PastLimit(Exception):
    def __init__(self, limit: Limit) -> None:
        self.limit = limit


class _HeadersAsWritten(policy.EmailPolicy):
    """Leaves headers unparsed while a mail is split, so that a bad one cannot spoil the rest."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = ";".join(value[:_MAX_HEADER_LENGTH].split(";")[:_MAX_PARAMETERS])
        return value.strip() if name.lower() == "content-transfer-encoding" else value


_POLICY = _HeadersAsWritten()


@dataclass
class _Allowance:
    """How many more parts one mail may have, and how deep they may lie."""

    parts: int = MAX_PARTS
    depth: int = MAX_DEPTH


class _Part(EmailMessage):
    """A part that stops the parser at a limit, before it spends any time beyond it."""

    def __init__(self, policy: Any = None, allowance: _Allowance | None = None) -> None:
        super().__init__(policy)
        self.allowance = allowance or _Allowance()
        self.depth = 0

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        self.allowance.parts -= 1
        if payload.depth > MAX_DEPTH:
            raise _PastLimit(Limit.TOO_DEEP)
        if self.allowance.parts < 0 or payload.depth > self.allowance.depth:
            raise _PastLimit(Limit.TOO_COMPLEX)
        super().attach(payload)

    def is_attachment(self) -> bool:
        return self.get_content_disposition() == "attachment"

    def get_param(
        self, param: str, failobj: Any = None, header: str = "content-type", unquote: bool = True
    ) -> Any:
        """Return a parameter as text. A malformed one counts as missing."""
        if param not in self.get(header, "").lower():
            return failobj
        try:
            value = super().get_param(param, failobj, header, unquote)
            return collapse_rfc2231_value(value) if isinstance(value, tuple) else value
        except (TypeError, ValueError):
            return failobj


def _split_head(raw: bytes) -> tuple[bytes, memoryview]:
    # `email` takes a byte-order mark, a blank line or "From :" for the start of the body.
    raw = raw.removeprefix(codecs.BOM_UTF8).lstrip()
    end = _END_OF_HEAD.search(raw, 0, _MAX_HEAD_BYTES)
    length = end.end() if end else _MAX_HEAD_BYTES
    return _SPACE_BEFORE_COLON.sub(rb"\1:", raw[:length]), memoryview(raw)[length:]


def _with_body(root: _Part, head: bytes, body: memoryview, lines: int) -> _Part:
    """Return the whole mail, given its parsed head. Raises _PastLimit."""
    has_parts = root.get_content_maintype() in ("multipart", "message")
    is_whole_head = head.endswith((b"\n\n", b"\n\r\n")) and not root.get_payload()
    if is_whole_head and not has_parts:  # No line of the body needs looking at.
        root.set_payload(bytes(body))
        return root
    if lines > MAX_LINES:
        raise _PastLimit(Limit.TOO_COMPLEX)
    allowance = _Allowance(depth=_MAX_LINES_TIMES_DEPTH // (lines + 1))
    parser = BytesFeedParser(partial(_Part, allowance=allowance), policy=_POLICY)
    parser.feed(head)
    for start in range(0, len(body), _FEED_BYTES):  # All at once takes six times the memory.
        parser.feed(bytes(body[start : start + _FEED_BYTES]))
    return cast(_Part, parser.close())


# Headers


def _read_headers(root: _Part, digest: bytes, received_at: datetime | None) -> Message:
    charset = next(filter(None, root.get_charsets()), None)

    def header(name: str) -> str:
        return _unfold(root.get(name, ""), charset)

    names = dict.fromkeys(name.lower() for name in root)
    kept = {name: _header_text(header(name)) for name in _KEPT_HEADERS if name in names}
    if "authentication-results" in names:
        as_written = (
            (name, _as_sent(value[:_MAX_HEADER_LENGTH]).decode("latin-1"))
            for name, value in root.raw_items()
        )
        kept["authentication-results"] = one_line(receivers_results(as_written))
    message_id = one_line(_as_sent(root.get("message-id", "")).decode("latin-1"))
    bracketed = _BRACKETED.search(message_id)
    arrivals = (line.rpartition(";")[2] for line in root.get_all("received", []))
    return Message(
        identity=identify(root, digest),
        message_id=(bracketed[0] if bracketed else message_id)[:_MAX_ADDRESS_LENGTH],
        sender=_mailbox(header("from") or header("sender")),
        subject=_header_text(header("subject")),
        sent_at=next(filter(None, map(_moment, [header("date"), *arrivals])), received_at),
        reply_to=_mailbox(header("reply-to")),
        recipients=tuple(_mailboxes(header("to"))[:_MAX_RECIPIENTS]),
        headers=kept,
        header_names=tuple(name[:40] for name in names)[:_MAX_HEADER_NAMES],
    )


def _unfold(value: str, charset: str | None) -> str:
    """Return a header as one line. Raw 8-bit text is in UTF-8, or else in the body's charset."""
    if not value.isascii():
        value = _decode(_as_sent(value), "utf-8", charset)
    return one_line(value)


def _header_text(value: str) -> str:
    """Return a header with its encoded words decoded, or as written if they are malformed."""
    try:
        pieces = decode_header(value) if "=?" in value else []
    except HeaderParseError:
        pieces = []
    # `policy.default` would trust the stated charset. What lies between the words comes escaped.
    encoded = [(data, charset) for data, charset in pieces if isinstance(data, bytes)]
    text = "".join(
        _decode(data, charset) if charset else data.decode("raw-unicode-escape", "replace")
        for data, charset in encoded
    )
    return one_line(clean_text(text if encoded else value))[:_MAX_SUBJECT_LENGTH]


def _mailboxes(value: str) -> list[Address]:
    try:
        found = policy.default.header_factory("to", value).addresses
    except Exception:  # noqa: BLE001 - `email` raises many kinds on a malformed header.
        return []
    return [
        Address(
            one_line(clean_text(_unfold(each.display_name, None))).strip("'")[:_MAX_NAME_LENGTH],
            one_line(each.addr_spec)[:_MAX_ADDRESS_LENGTH],
        )
        for each in found
        if each.username and each.domain
    ]


def _mailbox(value: str) -> Address:
    """Return the one mailbox of a header. A header without an address is all name."""
    # `email` would take the name in "help@bank.example <thief@example.org>" for the address.
    match = _UNQUOTED_NAME.match(value)
    unquoted = match[0] if match else ""
    found = _mailboxes(value.removeprefix(unquoted))
    if not found:
        return Address(_header_text(value).strip('"<> ')[:_MAX_NAME_LENGTH])
    # `parseaddr` finds the name in "ann@example.org (Ann)".
    name = found[0].name or _header_text(unquoted or parseaddr(value)[0]).strip("'")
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
        plain = _read_text(_shown_parts(root, "plain", "html"), headers)
        message = plain if plain.text else message
    charset = next(filter(None, root.get_charsets()), None)
    names = islice(filter(None, (part.get_filename() for part in root.walk())), _MAX_ATTACHMENTS)
    attachments = (_header_text(_unfold(name, charset))[:_MAX_NAME_LENGTH] for name in names)
    return replace(message, attachments=tuple(attachments), invitation=_invitation(root))


def _shown_parts(part: Any, *preferences: str) -> Iterator[_Part]:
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


def _read_text(parts: Iterable[_Part], message: Message) -> Message:
    texts: list[str] = []
    links: list[Link] = []
    room = MAX_TEXT_BYTES
    is_html = False
    for part in parts:
        if texts and (part.is_attachment() or part.get_filename()):
            continue
        content = _part_text(part).encode()
        text = content[:room].decode(errors="ignore")
        room -= len(content)
        if part.get_content_subtype() == "html" or _HTML_START.match(text):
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
    return replace(message, text=text, links=distinct, is_html=is_html, is_cut=room < 0)


def _part_text(part: _Part) -> str:
    from bs4.dammit import EncodingDetector

    data = part.get_payload(decode=True)
    if not isinstance(data, bytes):
        return ""
    declared = EncodingDetector.find_declared_encoding(data[:2000], is_html=True)
    text = clean_text(_decode(data, part.get_content_charset() or declared))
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
        starts = event.decoded("DTSTART")
        if not _FIRST_YEAR <= starts.year <= LAST_DAY.year:
            return None
    except Exception:  # noqa: BLE001 - icalendar raises many kinds, and the mail is still readable.
        return None
    is_cancelled = str(event.get("STATUS", "")).upper() == "CANCELLED"
    method = "CANCEL" if is_cancelled else str(calendar.get("METHOD", "PUBLISH")).upper()
    title = one_line(str(event.get("SUMMARY", "")), _MAX_NAME_LENGTH)
    return Invitation(title, starts.isoformat(), one_line(method, 20))


def _is_calendar(part: _Part) -> bool:
    is_named_so = part.get_filename("").lower().endswith(".ics")
    return is_named_so or part.get_content_type() in ("text/calendar", "application/ics")


# Text


def _decode(data: bytes, *stated: str | None) -> str:
    """Return bytes as text in the first charset that fits: a stated one, UTF-8 or a Western one."""
    from bs4 import UnicodeDammit

    if not data:
        return ""
    charsets = [*filter(None, map(_real_charset, stated)), "utf-8", "windows-1252", "latin-1"]
    return UnicodeDammit(data, charsets, exclude_encodings=_NOT_CHARSETS).unicode_markup or ""


def _real_charset(stated: str | None) -> str | None:
    try:
        name = codecs.lookup(stated or "").name
    except (LookupError, ValueError):
        return None
    return _REAL_CHARSETS.get(name, name)


def _as_sent(value: str) -> bytes:
    return value.encode("utf-8", "surrogateescape")
