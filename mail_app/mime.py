"""Split the bytes of a mail into its parts, and decode their text. Imports no Django.

`email` reads the parts and UnicodeDammit the charsets. This module keeps a huge or malformed mail
from taking much time or memory.
"""

import binascii
import codecs
import encodings.aliases
import re
from contextlib import suppress
from dataclasses import dataclass
from email import policy
from email.message import EmailMessage
from email.parser import BytesFeedParser, BytesParser
from email.utils import collapse_rfc2231_value
from enum import StrEnum
from functools import partial
from typing import Any, cast

# Past one of these limits, only the headers of a mail are read.
MAX_BYTES = 25 * 1024 * 1024
MAX_DEPTH = 50
MAX_PARTS = 1000
MAX_LINES = 750_000  # Attachments of the largest size take 350,000.
# `email` compares each line with the boundary of every part that it lies in.
_MAX_LINES_TIMES_DEPTH = 10 * MAX_LINES

# Past these, the rest is left out.
_MAX_HEAD_BYTES = 256 * 1024
MAX_HEADER_LENGTH, _MAX_PARAMETERS = 4000, 60  # `email` takes quadratic time over parameters.

_FEED_BYTES = 16 * 1024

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


class Limit(StrEnum):
    """Why only the headers of a mail were read."""

    TOO_LARGE = "too large"
    TOO_DEEP = "too deep"
    TOO_COMPLEX = "too complex"
    UNREADABLE = "unreadable"


class PastLimit(Exception):
    def __init__(self, limit: Limit) -> None:
        self.limit = limit


class _HeadersAsWritten(policy.EmailPolicy):
    """Leaves headers unparsed while a mail is split, so that a bad one cannot spoil the rest."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = ";".join(value[:MAX_HEADER_LENGTH].split(";")[:_MAX_PARAMETERS])
        return value.strip() if name.lower() == "content-transfer-encoding" else value


_POLICY = _HeadersAsWritten()


@dataclass
class _Allowance:
    """How many more parts one mail may have, and how deep they may lie."""

    parts: int = MAX_PARTS
    depth: int = MAX_DEPTH


class Part(EmailMessage):
    """A part that stops the parser at a limit, before it spends any time beyond it."""

    def __init__(self, policy: Any = None, allowance: _Allowance | None = None) -> None:
        super().__init__(policy)
        self.allowance = allowance or _Allowance()
        self.depth = 0

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        self.allowance.parts -= 1
        if payload.depth > MAX_DEPTH:
            raise PastLimit(Limit.TOO_DEEP)
        if self.allowance.parts < 0 or payload.depth > self.allowance.depth:
            raise PastLimit(Limit.TOO_COMPLEX)
        super().attach(payload)

    def is_attachment(self) -> bool:
        return self.get_content_disposition() == "attachment"

    def decoded(self) -> bytes:
        """Return the bytes of a part that has no parts of its own."""
        if self.get("content-transfer-encoding", "").lower() == "base64":
            # `email` takes five times the size in memory, so it gets only what needs mending.
            with suppress(ValueError):
                return binascii.a2b_base64(str(self.get_payload()))
        return cast(bytes, self.get_payload(decode=True))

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


def read_head(raw: bytes) -> Part:
    """Return a mail of which only the headers are read."""
    head, _body = split_head(raw)
    return cast(Part, BytesParser(Part, policy=_POLICY).parsebytes(head, headersonly=True))


def split_head(raw: bytes) -> tuple[bytes, memoryview]:
    # `email` takes a byte-order mark, a blank line or "From :" for the start of the body.
    raw = raw.removeprefix(codecs.BOM_UTF8).lstrip()
    end = _END_OF_HEAD.search(raw, 0, _MAX_HEAD_BYTES)
    length = end.end() if end else _MAX_HEAD_BYTES
    return _SPACE_BEFORE_COLON.sub(rb"\1:", raw[:length]), memoryview(raw)[length:]


def with_body(root: Part, raw: bytes) -> Part:
    """Return the whole mail, given what `read_head` made of it. Raises PastLimit."""
    head, body = split_head(raw)
    has_parts = root.get_content_maintype() in ("multipart", "message")
    is_whole_head = head.endswith((b"\n\n", b"\n\r\n")) and not root.get_payload()
    if is_whole_head and not has_parts:  # No line of the body needs looking at.
        root.set_payload(bytes(body))
        return root
    lines = raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n")
    if lines > MAX_LINES:
        raise PastLimit(Limit.TOO_COMPLEX)
    allowance = _Allowance(depth=_MAX_LINES_TIMES_DEPTH // (lines + 1))
    parser = BytesFeedParser(partial(Part, allowance=allowance), policy=_POLICY)
    parser.feed(head)
    for start in range(0, len(body), _FEED_BYTES):  # All at once takes six times the memory.
        parser.feed(bytes(body[start : start + _FEED_BYTES]))
    return cast(Part, parser.close())


def decode(data: bytes, *stated: str | None) -> str:
    """Return bytes as text in the first charset that fits: a stated one, UTF-8 or a Western one."""
    from bs4 import UnicodeDammit

    if not data:
        return ""
    charsets = [*filter(None, map(_real_charset, stated)), "utf-8", "windows-1252", "latin-1"]
    if charsets[0] == "utf-8":  # A footer in another charset must not garble all the rest.
        text = data.decode("utf-8", "replace")
        not_ascii = len(text) - len(text.encode("ascii", "ignore"))
        if 0 < 2 * text.count("\ufffd") < not_ascii:
            return text
    return UnicodeDammit(data, charsets, exclude_encodings=_NOT_CHARSETS).unicode_markup or ""


def _real_charset(stated: str | None) -> str | None:
    try:
        name = codecs.lookup(stated or "").name
    except (LookupError, ValueError):
        return None
    return _REAL_CHARSETS.get(name, name)


def as_sent(value: str) -> bytes:
    return value.encode("utf-8", "surrogateescape")
