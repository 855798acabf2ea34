"""Parse one mail. Any bytes give a `Message`; past a limit, only its headers are read."""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime
from email.message import Message as Part
from email.parser import BytesFeedParser, BytesParser
from email.policy import Compat32, compat32
from functools import partial

from mail_app.authentication import receivers_results
from mail_app.message.body import Body, content_digest, raw_bytes, read_body
from mail_app.message.charsets import one_line
from mail_app.message.headers import addresses, header_text, message_id, moment
from mail_app.message.message import Address, Limit, Message

MAX_BYTES = 25 * 1024 * 1024
MAX_DEPTH = 50
MAX_PARTS = 1000
# Attachments of the largest size take 350,000. The parser compares each line with the boundary of
# every part that it lies in, so a deep mail may have fewer.
MAX_LINES = 750_000
_MAX_COMPARISONS = 10 * MAX_LINES
MAX_SUBJECT_LENGTH = 500
_MAX_HEAD_BYTES = 256 * 1024
_PIECE_BYTES = 64 * 1024
# The standard library takes quadratic time over the parameters of a very long header.
_MAX_HEADER_LENGTH, _MAX_PARAMETERS = 4000, 60
_MAX_KEPT_LENGTH = 500
_MAX_NAMES, _MAX_NAME_LENGTH = 50, 40

# What the judge weighs besides the addresses.
_KEPT_HEADERS = (
    "auto-submitted",
    "content-type",
    "feedback-id",
    "in-reply-to",
    "list-id",
    "list-post",
    "list-unsubscribe",
    "mailing-list",
    "precedence",
    "references",
    "return-path",
    "user-agent",
    "x-autoreply",
    "x-mailer",
    "x-priority",
    "x-spam-flag",
)
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_NEXT_HEADER = re.compile(r"\n(?![ \t])")
_HEADER_NAME = re.compile(r"([!-9;-~]+):[ \t]*")
_LONE_RETURN = re.compile(rb"\r(?!\n|\Z)")
_SPACE_BEFORE_COLON = re.compile(rb"^([\w-]+)[ \t]+:", re.MULTILINE)


class _PastLimit(Exception):
    def __init__(self, limit: Limit) -> None:
        self.limit = limit


@dataclass
class _Allowance:
    """How many more parts one mail may have, and how deep."""

    parts: int
    depth: int


class _Part(Part):
    """Stops the parser at a limit, before it spends any time beyond it."""

    depth = 0

    def __init__(self, policy: Compat32 = compat32, allowance: _Allowance | None = None) -> None:
        super().__init__(policy)
        self._allowance = allowance

    def attach(self, payload: Part | str) -> None:
        if isinstance(payload, _Part) and self._allowance:
            payload.depth = self.depth + 1
            self._allowance.parts -= 1
            if payload.depth > MAX_DEPTH:
                raise _PastLimit(Limit.TOO_DEEP)
            if self._allowance.parts < 0 or payload.depth > self._allowance.depth:
                raise _PastLimit(Limit.TOO_COMPLEX)
        super().attach(payload)

    def get_boundary(self, failobj: object = None) -> str | None:  # type: ignore[override]
        try:
            return super().get_boundary()
        except (TypeError, ValueError):  # Continuations that are numbered wrongly.
            return None


class _RawHeaders(Compat32):
    """Hands header values over undecoded; `policy.default` is slow and raises on odd ones."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = ";".join(value[:_MAX_HEADER_LENGTH].split(";")[:_MAX_PARAMETERS])
        return value.strip() if name.lower() == "content-transfer-encoding" else value


_POLICY = _RawHeaders()
_PARSER = BytesParser(_Part, policy=_POLICY)


def parse(raw: bytes, *, received_at: datetime | None = None, size: int | None = None) -> Message:
    """Read a mail.

    `received_at` (a server's or a file's time) dates a mail whose headers do not. `size` is the
    mail's full size, for a caller that fetched only the headers of one over `MAX_BYTES`.
    """
    root, limit = _parts(raw, max(size or 0, len(raw)))
    body = Body() if limit else read_body(root)
    values: dict[str, list[str]] = {}
    for name, value in root.raw_items():
        values.setdefault(name.lower(), []).append(value)

    def first(name: str) -> bytes:
        return _as_sent(values[name][0]) if name in values else b""

    senders = addresses(first("from").strip() or first("sender"), body.charset)
    return Message(
        identity=_identity(
            [first(name) for name in ("message-id", "from", "to", "subject", "date")],
            b"" if limit else content_digest(root),
        ),
        message_id=message_id(first("message-id")),
        sender=next(iter(senders), Address()),
        subject=header_text(first("subject"), body.charset)[:MAX_SUBJECT_LENGTH],
        sent_at=moment(first("date")) or _arrival(values.get("received", [])) or received_at,
        text=body.text,
        reply_to=next(iter(addresses(first("reply-to"), body.charset)), Address()),
        recipients=tuple(each for each in addresses(first("to"), body.charset) if each.address),
        headers=_kept_headers(root, values),
        header_names=tuple(name[:_MAX_NAME_LENGTH] for name in values)[:_MAX_NAMES],
        attachments=tuple(body.attachments),
        links=body.distinct_links,
        invitation=body.invitation,
        is_html=body.is_html,
        is_cut=body.is_cut,
        limit=limit,
    )


def _parts(raw: bytes, size: int) -> tuple[Part, Limit | None]:
    # The standard parser takes a byte-order mark, a blank line or "From :" for the body's start.
    raw = raw.removeprefix(b"\xef\xbb\xbf").lstrip()
    start = raw[:_MAX_HEAD_BYTES]
    end = _END_OF_HEAD.search(start)
    length = end.start() if end else len(start)
    head = start[:length]
    if b" :" in head or b"\t:" in head:
        head = _SPACE_BEFORE_COLON.sub(rb"\1:", head)
    if size > MAX_BYTES:
        return _PARSER.parsebytes(head, headersonly=True), Limit.TOO_LARGE
    if end and (root := _single_part(head)) is not None:
        root.set_payload(raw[end.end() :])
        return root, None
    try:
        return _parse_in_pieces(head, raw, length), None
    except _PastLimit as past:
        return _PARSER.parsebytes(head, headersonly=True), past.limit


def _single_part(head: bytes) -> Part | None:
    """Only a mail with parts, or with a faulty header, needs the parser to look at every line."""
    lowered = head.lower()
    if b"multipart/" in lowered or b"message/" in lowered or _LONE_RETURN.search(head):
        return None
    root = _Part(_POLICY)
    for line in _NEXT_HEADER.split(head.decode("ascii", "surrogateescape")):
        named = _HEADER_NAME.match(line)
        if not named:
            return None
        root.set_raw(named[1], line[named.end() :].rstrip("\r"))
    return root


def _parse_in_pieces(head: bytes, raw: bytes, start: int) -> Part:
    """`parsebytes` would first make copies of the mail that come to six times its size."""
    lines = raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n")
    if lines > MAX_LINES:
        raise _PastLimit(Limit.TOO_COMPLEX)
    allowance = _Allowance(MAX_PARTS, _MAX_COMPARISONS // (lines + 1))
    parser = BytesFeedParser(partial(_Part, allowance=allowance), policy=_POLICY)
    parser.feed(head)
    for offset in range(start, len(raw), _PIECE_BYTES):
        parser.feed(raw[offset : offset + _PIECE_BYTES])
    return parser.close()


def _identity(headers: list[bytes], content: bytes) -> str:
    """Leaves out what servers add on the way. A Message-ID alone can be missing or reused."""
    unfolded = b"\n".join(b"".join(value.split()) for value in headers)
    return hashlib.sha256(unfolded + b"\n" + content).hexdigest()


def _as_sent(value: str) -> bytes:
    return raw_bytes(value[:_MAX_HEADER_LENGTH])


def _arrival(received: list[str]) -> datetime | None:
    moments = (moment(_as_sent(line).rpartition(b";")[2]) for line in received)
    return next(filter(None, moments), None)


def _kept_headers(root: Part, values: dict[str, list[str]]) -> dict[str, str]:
    kept = {
        name: header_text(_as_sent(values[name][0])[:_MAX_KEPT_LENGTH])
        for name in _KEPT_HEADERS
        if name in values
    }
    if "authentication-results" in values:
        as_sent = ((name, _as_sent(value).decode("latin-1")) for name, value in root.raw_items())
        kept["authentication-results"] = one_line(receivers_results(as_sent))
    return kept
