"""Walk the parts of a mail for its text, links, attachment names and invitation."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message as Part

from mail_app.message.charsets import clean, decode, one_line
from mail_app.message.headers import header_text
from mail_app.message.html import read_html
from mail_app.message.invitations import read_invitation
from mail_app.message.message import Invitation, Link

# Far more than anyone reads; the bound keeps the cost of a huge part small.
MAX_TEXT_BYTES = 1024 * 1024
MAX_LINKS = 100
_PIECE_LENGTH = 64 * 1024
MAX_ATTACHMENTS = 50
_MAX_NAME_LENGTH = 200
_MAX_TARGET_LENGTH = 2000
# A plain alternative this much shorter than the HTML only says "view this in a browser".
_STUB_LENGTH = 300

_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"\u3000-\u303f\uff00-\uffef]+")
_META_CHARSET = re.compile(rb"charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_MARKUP = re.compile(r"\s*<(?:!doctype html|html|body)\b", re.IGNORECASE)


@dataclass
class Body:
    texts: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    invitation: Invitation | None = None
    is_html: bool = False
    charset: str | None = None
    is_cut: bool = False
    room: int = MAX_TEXT_BYTES

    @property
    def text(self) -> str:
        return "\n\n".join(self.texts)

    @property
    def distinct_links(self) -> tuple[Link, ...]:
        cut = (Link(t[:_MAX_NAME_LENGTH], to[:_MAX_TARGET_LENGTH]) for t, to in self.links)
        return tuple(dict.fromkeys(cut))[:MAX_LINKS]


def read_body(root: Part) -> Body:
    body = Body()
    _read(root, body)
    return body


def content_digest(root: Part) -> bytes:
    """A hash of what the parts hold, blind to line ends, boundaries and mbox escapes."""
    digest = hashlib.sha256()
    for part in root.walk():
        if not part.is_multipart():
            for piece in _pieces(part):
                digest.update(piece.translate(None, b"> \t\r\n"))
    return digest.digest()


def _pieces(part: Part) -> Iterator[bytes]:
    """An attachment is left encoded: decoding it would take five times its size in memory."""
    is_text = (
        part.get_content_maintype() == "text" or "charset" in part.get("content-type", "").lower()
    )
    if is_text or part.get("content-transfer-encoding", "").lower() != "base64":
        yield _content(part)
        return
    payload = str(part.get_payload())
    for start in range(0, len(payload), _PIECE_LENGTH):
        yield raw_bytes(payload[start : start + _PIECE_LENGTH])


def raw_bytes(value: str) -> bytes:
    """The bytes behind a string from the standard parser."""
    return value.encode("utf-8", "surrogateescape")


def _read(part: Part, body: Body) -> None:
    kind = part.get_content_type()
    name = _file_name(part, body.charset)
    if name and len(body.attachments) < MAX_ATTACHMENTS:
        body.attachments.append(name)
    if kind == "multipart/alternative" and part.is_multipart():
        _read_alternatives(part, body)
    elif part.is_multipart():
        for child in _children(part):
            _read(child, body)
    elif kind in ("text/calendar", "application/ics") or name.lower().endswith(".ics"):
        body.invitation = body.invitation or read_invitation(_text(part, body))
    elif _is_shown(part, name, body):
        _read_text(_text(part, body), kind, body)


def _read_alternatives(part: Part, body: Body) -> None:
    """Keep one wording: the plain one, unless it is a stub. Links come from all of them."""
    before = body.texts
    wordings = []
    for child in _children(part):
        body.texts = []
        _read(child, body)
        wordings.append(body.text)
    full = next((text for text in wordings if len(text) > _STUB_LENGTH), None)
    first = wordings[0] if wordings else ""
    longest = max(wordings, key=len, default="")
    chosen = full or (first if 2 * len(first) > len(longest) else longest)
    body.texts = before
    body.texts += [chosen] if chosen else []


def _read_text(text: str, kind: str, body: Body) -> None:
    if kind == "text/html" or _MARKUP.match(text):
        text, links = read_html(text)
        body.links += links
        body.is_html = True
        shown = {link.text for link in links}
    else:
        text, shown = clean(text).strip(), set()
    body.texts += [text] if text else []
    written = (address.rstrip(".,;:!?)]'") for address in _WEB_ADDRESS.findall(text))
    body.links += [Link("", address) for address in written if address not in shown]


def _is_shown(part: Part, name: str, body: Body) -> bool:
    kind = part.get_content_type()
    # A multipart whose boundary never comes is left whole by the parser, and is read as text.
    if kind not in ("text/plain", "text/html") and not kind.startswith("multipart/"):
        return False
    is_file = bool(name) or part.get_content_disposition() == "attachment"
    return not (is_file and body.texts)


def _text(part: Part, body: Body) -> str:
    whole = _content(part)
    data = whole[: body.room]
    body.is_cut |= len(data) < len(whole)
    body.room -= len(data)
    charset = _parameter(part, "charset", "content-type")
    if not charset and (meta := _META_CHARSET.search(data[:2000])):
        charset = meta[1].decode()
    body.charset = body.charset or charset
    text = decode(data, charset)
    if _parameter(part, "format", "content-type").lower() == "flowed":
        joint = "" if _parameter(part, "delsp", "content-type").lower() == "yes" else " "
        text = re.sub(r"(?<!--) \r?\n(?=[^>\r\n])", joint, text)
    return text


def _children(part: Part) -> list[Part]:
    return [child for child in part.get_payload() if isinstance(child, Part)]


def _content(part: Part) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _file_name(part: Part, charset: str | None) -> str:
    name = _parameter(part, "filename", "content-disposition")
    name = name or _parameter(part, "name", "content-type")
    return header_text(raw_bytes(name), charset)[:_MAX_NAME_LENGTH] if name else ""


def _parameter(part: Part, name: str, header: str) -> str:
    if name not in part.get(header, "").lower():
        return ""
    try:
        value = part.get_param(name, "", header)
    except (TypeError, ValueError):  # Continuations that are numbered wrongly.
        return ""
    if isinstance(value, tuple):
        charset, _language, text = value
        return one_line(decode(text.encode("latin-1", "surrogateescape"), charset))
    return value
