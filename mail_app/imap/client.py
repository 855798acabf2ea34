"""A mailbox, read through IMAPClient. Folders are only examined and bodies only peeked at."""

import imaplib
import logging
import re
import socket
import ssl
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from mail_app.files.filed import START_BYTES, FiledMail
from mail_app.imap.login import Login, MailboxError, Problem, Security, is_loopback
from mail_app.parsing import MAX_BYTES, is_junk_folder

TIMEOUT_SECONDS = 30  # IMAPClient would wait for ever.
# A server that is stuck may say “still here” without end, and the one worker would wait on it.
LONGEST_VISIT_SECONDS = 20 * 60
_PLAIN = re.compile(r"[A-Za-z0-9<>@._+=$-]+")
_MOST_NAMESAKES = 5

# At debug level the library logs the whole conversation: the password and every mail.
logging.getLogger("imapclient").setLevel(logging.WARNING)


@dataclass(frozen=True)
class ServerFolder:
    name: str
    is_junk: bool
    holds_everything: bool


class Mailbox:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._folder = ""
        self._uid_validity = 0

    def folders(self) -> list[ServerFolder]:
        with _explained():
            listed = self._client.list_folders()
        named = [(str(name), {flag.lower() for flag in _words(flags)}) for flags, _, name in listed]
        return [
            ServerFolder(name, is_junk_folder(name, attributes), r"\all" in attributes)
            for name, attributes in named
            if not attributes & {r"\noselect", r"\nonexistent"}
        ]

    def open(self, folder: str) -> int:
        """Turn to a folder, and give its UIDVALIDITY: UIDs hold only while that stays the same."""
        if folder != self._folder:
            self._folder = ""  # A refusal leaves no folder open.
            with _explained():
                status = self._client.select_folder(folder, readonly=True)
            self._folder, self._uid_validity = folder, int(status.get(b"UIDVALIDITY", 0))
        return self._uid_validity

    def uids(self, *, after: int, since: date | None = None) -> list[int]:
        recent: list[str | date] = ["SINCE", since] if since else []
        found = self._search("UID", f"{after + 1}:*", *recent)
        return [uid for uid in found if uid > after]  # "n:*" always matches the last mail.

    def last_uid(self) -> int:
        return max(self._search("UID", "*"), default=0)

    def uids_of(self, message_id: str) -> list[int]:
        """Mails that may have this ID. A sender wrote it, so only a plain part is sought."""
        part = max(_PLAIN.findall(message_id), key=len, default="")
        return self._search("HEADER", "Message-ID", part)[-_MOST_NAMESAKES:] if part else []

    def flags(self, uids: Sequence[int]) -> dict[int, frozenset[str]]:
        with _explained():
            found = self._client.fetch(uids, ["FLAGS"])
        return {uid: _words(items.get(b"FLAGS")) for uid, items in found.items()}

    def fetch(self, uid: int) -> FiledMail | None:
        """One mail, or nothing if it is gone. A server may leave out any item that is asked for."""
        if (about := self._peek(uid, START_BYTES)) is None:
            return None
        size, raw = about.get(b"RFC822.SIZE") or 0, _body(about)
        if len(raw) >= START_BYTES and size <= MAX_BYTES:
            raw = _body(self._peek(uid, MAX_BYTES + 1) or {})
        if not raw:
            raise MailboxError(Problem.REFUSED)
        filed_at = about.get(b"INTERNALDATE")
        return FiledMail(
            raw=raw,
            size=max(size, len(raw)),
            where=f"{self._folder} #{uid}",
            folder=self._folder,
            flags=_words(about.get(b"FLAGS")),
            filed_at=filed_at if filed_at and filed_at.tzinfo else None,
        )

    def _peek(self, uid: int, most_bytes: int) -> dict[bytes, Any] | None:
        items = [f"BODY.PEEK[]<0.{most_bytes}>", "FLAGS", "INTERNALDATE", "RFC822.SIZE"]
        with _explained():
            found: dict[int, dict[bytes, Any]] = self._client.fetch([uid], items)
        return found.get(uid)

    def _search(self, *criteria: str | date) -> list[int]:
        with _explained():
            return sorted(self._client.search(list(criteria)))


@contextmanager
def connect(login: Login) -> Iterator[Mailbox]:
    client = _reach(login)
    deadline = threading.Timer(LONGEST_VISIT_SECONDS, _cut, [client])
    try:
        deadline.start()
        _log_in(client, login)
        yield Mailbox(client)
    finally:
        deadline.cancel()
        with suppress(OSError):
            client.shutdown()  # Nothing was changed, so there is nothing to wait for.


def _cut(client: Any) -> None:
    with suppress(OSError):
        client.socket().shutdown(socket.SHUT_RDWR)


def _reach(login: Login) -> Any:
    from imapclient import IMAPClient

    if login.security == Security.NONE and not is_loopback(login.host):
        raise MailboxError(Problem.NO_TLS)
    try:
        return IMAPClient(
            login.host,
            login.port,
            ssl=login.security == Security.TLS,
            ssl_context=ssl.create_default_context(),
            timeout=TIMEOUT_SECONDS,
        )
    except ssl.SSLCertVerificationError as error:
        raise MailboxError(Problem.CERTIFICATE, error.verify_message) from None
    except ssl.SSLError:
        raise MailboxError(Problem.NO_TLS) from None
    except (OSError, UnicodeError, imaplib.IMAP4.error) as error:
        raise MailboxError(Problem.UNREACHABLE, str(error)) from None


def _log_in(client: Any, login: Login) -> None:
    client.normalise_times = False
    # The library sends a search in several writes, each of which would wait for the last.
    client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if login.security == Security.STARTTLS:
        with _explained(refusal=Problem.NO_TLS):
            client.starttls(ssl.create_default_context())
    with _explained(refusal=Problem.PASSWORD, secret=login.password):
        offered = _words(client.capabilities())
        credentials = login.username + login.password
        if "LOGINDISABLED" not in offered and credentials.isascii() and credentials.isprintable():
            client.login(login.username, login.password)
        elif "AUTH=XOAUTH2" in offered and "AUTH=PLAIN" not in offered:
            raise MailboxError(Problem.NEEDS_OAUTH)
        else:
            client.plain_login(login.username, login.password)
    with _explained():
        if client.has_capability("ID"):  # NetEase opens no folder for a client without a name.
            client.id_({"name": "Forenoon"})


@contextmanager
def _explained(*, refusal: Problem = Problem.REFUSED, secret: str = "") -> Iterator[None]:
    """Turn the library's many errors into one."""
    try:
        yield
    except MailboxError:
        raise
    except ssl.SSLCertVerificationError as error:
        raise MailboxError(Problem.CERTIFICATE, error.verify_message) from None
    except (OSError, imaplib.IMAP4.abort):
        raise MailboxError(Problem.DROPPED) from None
    except (imaplib.IMAP4.error, ValueError) as error:
        if isinstance(error.__context__, imaplib.IMAP4.abort):  # Passed on as a refused login.
            raise MailboxError(Problem.DROPPED) from None
        detail = str(error).removeprefix("b'").removesuffix("'")
        raise MailboxError(refusal, detail.replace(secret, "…") if secret else detail) from None
    except Exception as error:  # noqa: BLE001  Its parser raises anything on a reply that is odd.
        raise MailboxError(Problem.REFUSED, type(error).__name__) from None


def _body(items: dict[bytes, Any]) -> bytes:
    return items.get(b"BODY[]<0>") or items.get(b"BODY[]") or b""


def _words(atoms: Sequence[object] | None) -> frozenset[str]:
    return frozenset(
        atom.decode("ascii", "replace") if isinstance(atom, bytes) else str(atom)
        for atom in atoms or ()
    )
