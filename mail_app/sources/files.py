"""Stream mails out of .eml files, mboxes (plain or gzipped) and Maildirs, without parsing them.

Memory does not grow with the file, and no file is changed. The standard `mailbox` cannot do this:
its mbox needs a whole file on disk and splits at every line that begins "From ", and its Maildir
needs both cur/ and new/ and sees only folders whose names begin with a dot.
"""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from itertools import chain, groupby
from pathlib import Path
from typing import IO

from mail_app.mime import MAX_BYTES

START_BYTES = 256 * 1024  # Of a mail that is too large only this is held, for its headers.
INBOX = "INBOX"

_GZIP_MAGIC = b"\x1f\x8b"
_BLOCK_BYTES = 64 * 1024
_LINE_END = re.compile(rb"\r\n?|\n")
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
# Only at the very top, where Takeout writes it and no sender can.
_GMAIL_SENT = re.compile(rb"X-GM-THRID: \d+\r?\nX-Gmail-Labels: (?:.*,)?Sent[,\r\n]")

_DELIVERED = ("cur", "new")  # tmp/ holds mails that are still being written.
_FLAGS = {"D": r"\Draft", "F": r"\Flagged", "R": r"\Answered", "S": r"\Seen", "T": r"\Deleted"}


@dataclass(frozen=True)
class FiledMail:
    """A mail as a file or a server holds it: its bytes, and where and when it was filed."""

    raw: bytes
    size: int
    where: str
    folder: str = INBOX
    flags: frozenset[str] = frozenset()
    filed_at: datetime | None = None


class Fault(Enum):
    NOT_MAIL = auto()
    DAMAGED = auto()
    TOO_LARGE = auto()
    NOT_UNDERSTOOD = auto()


@dataclass(frozen=True)
class Unreadable:
    where: str
    fault: Fault
    detail: str = ""


class _TooLarge(Exception):
    pass


def is_mail(start: bytes) -> bool:
    """Return True if a file that begins with these bytes holds mail."""
    if start.startswith(_GZIP_MAGIC):
        try:
            start = zlib.decompressobj(wbits=31).decompress(start, START_BYTES)
        except zlib.error:
            return False
    start = start.removeprefix(codecs.BOM_UTF8).lstrip()
    return _opens_a_mail(start) or _count_mail_fields(start.splitlines()) >= 2


def read_mails(
    stream: IO[bytes], name: str, *, unpacked_limit: int | None = None
) -> Iterator[FiledMail | Unreadable]:
    """Yield each mail of a file. If the file breaks off, the last item says what went wrong."""
    try:
        pieces = _pieces(_tidied(_blocks(stream, unpacked_limit)))
        first = next(pieces)
        pieces = chain([first], pieces)
        if _opens_a_mail(first):
            yield from _split(pieces, name)
        else:
            yield _gather(pieces, name) if is_mail(first) else Unreadable(name, Fault.NOT_MAIL)
    except _TooLarge:
        yield Unreadable(name, Fault.TOO_LARGE)
    except (OSError, EOFError, zlib.error) as error:
        yield Unreadable(name, Fault.DAMAGED, str(error))


def is_maildir(path: Path) -> bool:
    return any((path / part).is_dir() for part in _DELIVERED)


def count_maildir(path: Path) -> int:
    return sum(1 for _ in _files(path))


def read_maildir(path: Path) -> Iterator[FiledMail | Unreadable]:
    for file, folder in _files(path):
        try:
            yield from _read_file(file, folder)
        except OSError as error:
            yield Unreadable(str(file), Fault.DAMAGED, error.strerror or "")


def _blocks(stream: IO[bytes], limit: int | None) -> Iterator[bytes]:
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    try:
        is_packed = buffered.peek(2).startswith(_GZIP_MAGIC)
        source = gzip.GzipFile(fileobj=buffered) if is_packed else buffered
        read = 0
        while block := source.read1(_BLOCK_BYTES):
            read += len(block)
            if limit is not None and read > limit:
                raise _TooLarge
            yield block
    finally:
        if not buffered.closed:
            buffered.detach()  # The stream is the caller's to close.


def _tidied(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Drop a byte-order mark and blank lines at the start, and mend an old Mac's line ends."""
    first = next(blocks, b"").removeprefix(codecs.BOM_UTF8).lstrip()
    is_mac = b"\r" in first and b"\n" not in first
    for block in chain([first], blocks):
        yield block.replace(b"\r", b"\n") if is_mac else block


def _pieces(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the bytes, cut before each line that begins "From " and wherever a piece is long."""
    held = b""
    for block in blocks:
        held, *others = (held + block).split(b"\nFrom ")
        for other in others:
            yield held + b"\n"
            held = b"From " + other
        if len(held) > START_BYTES:
            # The end is held back, as a separator may begin there. It never starts with "From ".
            cut = len(held) - len(b"\nFrom") - held.endswith(b"From ")
            yield held[:cut]
            held = held[cut:]
    yield held


def _split(pieces: Iterable[bytes], name: str) -> Iterator[FiledMail]:
    number = 0

    def number_of_mail(piece: bytes) -> int:
        nonlocal number
        number += _opens_a_mail(piece)
        return number

    for place, own in groupby(pieces, number_of_mail):
        separator, _line_end, start = next(own).partition(b"\n")
        mail = _gather(chain([start], own), f"{name} #{place}")  # noqa: B031
        raw = _ESCAPED_FROM.sub(b"\n", mail.raw)
        yield replace(mail, raw=raw, filed_at=_delivery_time(separator))


def _gather(pieces: Iterable[bytes], where: str) -> FiledMail:
    kept = bytearray()
    size = 0
    for piece in pieces:
        if size <= MAX_BYTES:
            kept += piece
        size += len(piece)
    raw = bytes(kept if size <= MAX_BYTES else kept[:START_BYTES])
    return FiledMail(raw, size, where, _takeout_folder(raw))


def _takeout_folder(raw: bytes) -> str:
    if _GMAIL_SPAM.search(raw, 0, 1024):
        return "Spam"
    return "Sent" if _GMAIL_SENT.match(raw, 0, 1024) else INBOX


def _opens_a_mail(piece: bytes) -> bool:
    """Return True if the piece begins with an mbox separator and the headers of a mail."""
    if not piece.startswith(b"From "):
        return False
    separator, *rest = _LINE_END.split(piece, maxsplit=1)
    if not (rest and _SEPARATOR.match(separator) and _FIELD.match(rest[0])):
        return False
    return bool(_delivery_time(separator)) or _count_mail_fields(rest[0].splitlines()) >= 2


def _count_mail_fields(lines: Iterable[bytes]) -> int:
    """Count the usual mail headers among the header lines at the start."""
    names = set()
    for line in lines:
        if field := _FIELD.match(line):
            names.add(field[1].lower())
        elif not (line.strip() and line.startswith((b" ", b"\t"))):
            break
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


def _read_file(file: Path, folder: str) -> Iterator[FiledMail | Unreadable]:
    filed_at = datetime.fromtimestamp(file.stat().st_mtime, UTC)
    with file.open("rb") as stream:
        for mail in read_mails(stream, str(file)):
            if isinstance(mail, FiledMail):
                yield replace(mail, folder=folder, flags=_flags(file.name), filed_at=filed_at)
            else:
                yield mail


def _files(root: Path, folder: str = "") -> Iterator[tuple[Path, str]]:
    for child in sorted(root.iterdir()):
        if not child.is_dir() or child.is_symlink():
            continue
        if child.name in _DELIVERED:
            files = (file for file in sorted(child.iterdir()) if not file.name.startswith("."))
            yield from ((file, folder or INBOX) for file in files if file.is_file())
        elif child.name != "tmp":
            yield from _files(child, f"{folder}/{child.name.lstrip('.')}".lstrip("/"))


def _flags(file_name: str) -> frozenset[str]:
    letters = file_name.partition("2,")[2]
    return frozenset(flag for letter, flag in _FLAGS.items() if letter in letters)
