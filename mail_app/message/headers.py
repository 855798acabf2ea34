"""Read header values as mailers really write them. A broken value is empty, never an error."""

import binascii
import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import groupby

from mail_app.message.charsets import decode, one_line
from mail_app.message.message import Address

MAX_ADDRESS_LENGTH = 254
MAX_NAME_LENGTH = 200
MAX_RECIPIENTS = 20

_ENCODED_WORD = re.compile(rb"=\?([\w.:-]*)(?:\*[\w-]+)?\?([bq])\?([^?]*)\?=", re.IGNORECASE)
_COMMENT = re.compile(r"\(((?:\\.|[^()\\])*)\)")
_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"')
_ANGLED = re.compile(r"<([^<>]*)>?")
_MAILBOX = re.compile(r'(?:"(?:\\.|[^"\\])*"|[^,;])+')
_BARE_ADDRESS = re.compile(r"""(?<![^\s<>,;:"'])[^\s<>,;:"'@][^\s<>,;:"@]*@[^\s<>,;:"'@]+""")
# No mail is older; a clock that says so was never set.
_FIRST_YEAR, _LAST_YEAR = 1971, 2200


def header_text(raw: bytes, charset: str | None = None) -> str:
    """Decode encoded words, and raw 8-bit text in the body's `charset` unless it is UTF-8."""
    if b"=?" not in raw:
        return one_line(_raw_text(raw, charset))
    pieces: list[tuple[str | None, bytes]] = []
    position = 0
    for word in _ENCODED_WORD.finditer(raw):
        between = raw[position : word.start()]
        if between.strip():
            pieces.append((None, between))
        pieces.append((word[1].decode().lower(), _unwrap(word[2], word[3])))
        position = word.end()
    pieces.append((None, raw[position:]))
    # Neighbouring words are joined first, because mailers split them inside a character.
    runs = [
        (name, b"".join(data for _, data in run)) for name, run in groupby(pieces, lambda p: p[0])
    ]
    return one_line(
        "".join(decode(data, name) if name else _raw_text(data, charset) for name, data in runs)
    )


def addresses(raw: bytes, charset: str | None = None) -> list[Address]:
    """The mailboxes of a header. They are split before decoding, so a name cannot pose as one."""
    if not raw.strip():
        return []
    found: list[Address] = []
    name_so_far = ""
    for piece in _MAILBOX.findall(raw.decode("latin-1")):
        name, address = _split_mailbox(piece)
        name_so_far += name
        if address:
            found.append(_address(name_so_far, address, charset))
            name_so_far = ""
            if len(found) == MAX_RECIPIENTS:
                break
        else:
            name_so_far += ","  # An unquoted "Okafor, Nadia <…>".
    return found or [_address(name_so_far, "", charset)]


def moment(raw: bytes) -> datetime | None:
    """A date with its own zone, UTC where it names none, or None where it cannot be true."""
    text = _COMMENT.sub(" ", raw.decode("latin-1")).strip()
    for read in (parsedate_to_datetime, datetime.fromisoformat):
        try:
            found = read(text)
        except (ValueError, OverflowError, IndexError):
            continue
        if _FIRST_YEAR <= found.year <= _LAST_YEAR:
            return found if found.tzinfo else found.replace(tzinfo=UTC)
    return None


def message_id(raw: bytes) -> str:
    """The Message-ID as written, brackets included, since that is what a server searches for."""
    text = one_line(raw.decode("latin-1"))
    bracketed = _ANGLED.search(text)
    return (bracketed[0] if bracketed else text)[:MAX_ADDRESS_LENGTH]


def _unwrap(encoding: bytes, data: bytes) -> bytes:
    if encoding.lower() == b"q":
        return binascii.a2b_qp(data, header=True)
    try:
        return binascii.a2b_base64(data + b"==")
    except binascii.Error:
        return data


def _raw_text(data: bytes, charset: str | None) -> str:
    if b"\x1b$" in data:
        return decode(data, "iso-2022-jp")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return decode(data, charset)


def _split_mailbox(piece: str) -> tuple[str, str]:
    masked = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), piece)
    for angled in reversed(list(_ANGLED.finditer(masked))):
        if "@" in angled[1]:
            inside = _COMMENT.sub("", piece[angled.start(1) : angled.end(1)])
            return piece[: angled.start()], "".join(inside.split()).rpartition(":")[2]
    comment = _COMMENT.search(piece)
    if bare := _BARE_ADDRESS.search(_COMMENT.sub("", piece)):
        return (comment[1] if comment else ""), bare[0]
    return piece, ""


def _address(name: str, address: str, charset: str | None) -> Address:
    unquoted = re.sub(r'\\(.)|"', r"\1", name)
    return Address(
        header_text(unquoted.encode("latin-1"), charset).strip("'\", ")[:MAX_NAME_LENGTH],
        one_line(_raw_text(address.encode("latin-1"), charset))[:MAX_ADDRESS_LENGTH],
    )
