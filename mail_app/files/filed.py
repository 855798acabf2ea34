"""A mail as a file or a server holds it: its bytes, and what is known of it besides."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

START_BYTES = 256 * 1024  # Of a mail that is too large only this is held, for its headers.
INBOX = "INBOX"


@dataclass(frozen=True)
class FiledMail:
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
