"""Read an .eml or an mbox, gzipped or not, in memory that does not grow with the file."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import chain, dropwhile
from typing import IO

from mail_app.files.filed import INBOX, START_BYTES, Fault, FiledMail, Unreadable
from mail_app.parsing import MAX_BYTES

_GZIP_MAGIC = b"\x1f\x8b"
_LINE_BYTES = 64 * 1024  # A longer line is read in pieces.
_FIELD = re.compile(rb"([A-Za-z][!-9;-~]{0,80})[ \t]*:")
_MAIL_FIELDS = frozenset(
    b"from to cc subject date received message-id return-path delivered-to mime-version "
    b"content-type content-transfer-encoding reply-to sender".split()
)
# "From ", a sender, and the time of delivery, which some programs leave out.
_SEPARATOR = re.compile(
    rb"From (?:\S{0,320}\s*$|.{0,320}?\b(?P<when>[A-Z][a-z]{2} +\d\d? \d\d:\d\d.{0,20}\d{4}))"
)
_ESCAPED_FROM = re.compile(rb"\n>(?=>*From )")
_GMAIL_SPAM = re.compile(rb"^X-Gmail-Labels: (?:.*,)?Spam(?:,|\r?$)", re.MULTILINE)


class _TooLarge(Exception):
    pass


def is_mail(start: bytes) -> bool:
    """Whether a file that begins with these bytes holds mail."""
    if start.startswith(_GZIP_MAGIC):
        try:
            start = zlib.decompressobj(wbits=31).decompress(start, START_BYTES)
        except zlib.error:
            return False
    lines = start.removeprefix(codecs.BOM_UTF8).lstrip().splitlines(keepends=True)
    if lines and _SEPARATOR.match(lines[0]):
        return _opens_a_mail(lines[0], _read_headers(iter(lines[1:])))
    return _count_mail_fields(_read_headers(iter(lines))) >= 2


def read_mails(
    stream: IO[bytes], name: str, *, unpacked_limit: int | None = None
) -> Iterator[FiledMail | Unreadable]:
    """Each mail of a file. If it breaks off, the whole ones come first, then what went wrong."""
    try:
        lines = _read_lines(stream, unpacked_limit)
        first = next(lines, b"").removeprefix(codecs.BOM_UTF8)
        lines = dropwhile(bytes.isspace, chain([first], lines))
        first = next(lines, b"")
        if _SEPARATOR.match(first):
            yield from _split(first, lines, name)
            return
        mail = _gather(chain([first], lines), name)
        yield mail if is_mail(mail.raw[:START_BYTES]) else Unreadable(name, Fault.NOT_MAIL)
    except _TooLarge:
        yield Unreadable(name, Fault.TOO_LARGE)
    except (OSError, EOFError, zlib.error) as error:
        yield Unreadable(name, Fault.DAMAGED, str(error))


def _read_lines(stream: IO[bytes], limit: int | None) -> Iterator[bytes]:
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    try:
        is_packed = buffered.peek(2).startswith(_GZIP_MAGIC)
        source = io.BufferedReader(gzip.GzipFile(fileobj=buffered)) if is_packed else buffered
        read = 0
        while line := source.readline(_LINE_BYTES):
            read += len(line)
            if limit is not None and read > limit:
                raise _TooLarge
            yield line
    finally:
        if not buffered.closed:
            buffered.detach()  # The stream is the caller's to close.


def _split(separator: bytes, lines: Iterator[bytes], name: str) -> Iterator[FiledMail]:
    ahead: list[bytes] = []  # Lines that were read to tell a separator from text, last first.
    separators = [separator]

    def remaining() -> Iterator[bytes]:
        while line := ahead.pop() if ahead else next(lines, b""):
            yield line

    def until_the_next_mail() -> Iterator[bytes]:
        for line in remaining():
            if line.startswith(b"From ") and _SEPARATOR.match(line):
                headers = _read_headers(remaining())
                ahead.extend(reversed(headers))
                if _opens_a_mail(line, headers):
                    separators.append(line)
                    return
            yield line

    number = 0
    while separators:
        number += 1
        filed_at = _delivery_time(separators.pop())
        mail = _gather(until_the_next_mail(), f"{name} #{number}")
        yield replace(mail, raw=_ESCAPED_FROM.sub(b"\n", mail.raw), filed_at=filed_at)


def _gather(lines: Iterable[bytes], where: str) -> FiledMail:
    kept = bytearray()
    size = 0
    for line in lines:
        size += len(line)
        if size <= MAX_BYTES:
            kept += line
    raw = bytes(kept if size <= MAX_BYTES else kept[:START_BYTES])
    return FiledMail(raw, size, where, "Spam" if _GMAIL_SPAM.search(raw, 0, 1024) else INBOX)


def _read_headers(lines: Iterator[bytes]) -> list[bytes]:
    """The header lines that come next, and the one line that ends them."""
    headers = []
    size = 0
    for line in lines:
        headers.append(line)
        size += len(line)
        continues = line[:1] in b" \t" and not line.isspace()
        if size > START_BYTES or not (continues or _FIELD.match(line)):
            break
    return headers


def _opens_a_mail(separator: bytes, headers: list[bytes]) -> bool:
    """Text may begin with "From " too, but is not followed by a mail's headers."""
    if _delivery_time(separator):
        return bool(headers and _FIELD.match(headers[0]))
    return _count_mail_fields(headers) >= 2


def _count_mail_fields(headers: list[bytes]) -> int:
    names = {field[1].lower() for line in headers if (field := _FIELD.match(line))}
    return len(names & _MAIL_FIELDS)


def _delivery_time(separator: bytes) -> datetime | None:
    found = _SEPARATOR.match(separator)
    if not found or not found["when"]:
        return None
    try:
        when = parsedate_to_datetime(found["when"].decode("latin-1"))
    except (ValueError, OverflowError):
        return None
    return when if when.tzinfo else when.replace(tzinfo=UTC)
