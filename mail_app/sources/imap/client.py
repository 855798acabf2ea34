"""A mailbox, read through IMAPClient. Folders are only examined and bodies only peeked at."""

import imaplib
import re
import ssl
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from assistant_site.core.network import trusted_context
from mail_app.folders import is_junk_folder, is_sent_folder
from mail_app.mime import MAX_BYTES
from mail_app.sources.files import START_BYTES, FiledMail
from mail_app.sources.imap.connection import Client, Deadline, Patience
from mail_app.sources.imap.login import (
    Login,
    MailboxError,
    Problem,
    Security,
    is_loopback,
    needs_imap_switched_on,
)

IN_BACKGROUND = Patience(step_seconds=30, visit_seconds=240)
FOR_A_PERSON = Patience(step_seconds=15, visit_seconds=45)  # Proxies give up after a minute.
# RFC 5530's codes for passing trouble, and the words of servers that send no code.
_PASSING_TROUBLE = re.compile(
    r"\[(?:UNAVAILABLE|INUSE|LIMIT|SERVERBUG|THROTTLED)\]"
    r"|temporar|try again later|too many (?:\w+ )?connections",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ServerFolder:
    name: str
    is_junk: bool
    holds_everything: bool
    is_marked_sent: bool

    @property
    def is_sent(self) -> bool:
        return self.is_marked_sent or is_sent_folder(self.name)


class Mailbox:
    def __init__(self, client: Any, deadline: Deadline) -> None:
        self._client = client
        self._deadline = deadline
        self._folder = ""
        self._uid_validity = 0
        self._is_empty = False

    @property
    def is_time_to_leave(self) -> bool:
        """Return True if further mails should be left for the next visit."""
        return self._deadline.is_near

    def folders(self) -> list[ServerFolder]:
        with self._request():
            listed = self._client.list_folders()
        named = [(str(name), {flag.lower() for flag in _words(flags)}) for flags, _, name in listed]
        return [
            ServerFolder(
                name,
                is_junk_folder(name, attributes),
                r"\all" in attributes,
                r"\sent" in attributes,
            )
            for name, attributes in named
            if not attributes & {r"\noselect", r"\nonexistent"}
        ]

    def open(self, folder: str) -> int:
        """Open a folder and return its UIDVALIDITY. UIDs hold only while that stays the same."""
        if folder != self._folder:
            self._folder = ""  # A refusal leaves no folder open.
            with self._request():
                status = self._client.select_folder(folder, readonly=True)
            self._folder, self._uid_validity = folder, int(status.get(b"UIDVALIDITY", 0))
            self._is_empty = status.get(b"EXISTS") == 0
        return self._uid_validity

    def uids(self, *, after: int, since: date | None = None) -> list[int]:
        recent: list[str | date] = ["SINCE", since] if since else []
        found = self.search("UID", f"{after + 1}:*", *recent)
        return [uid for uid in found if uid > after]  # "n:*" always matches the last mail.

    def last_uid(self) -> int:
        return max(self.search("UID", "*"), default=0)

    def search(self, *criteria: str | date) -> list[int]:
        if self._is_empty:  # Proton Bridge refuses to search an empty folder.
            return []
        with self._request():
            return sorted(self._client.search(list(criteria)))

    def flags(self, uids: Sequence[int]) -> dict[int, frozenset[str]]:
        found = self._items(uids, ["FLAGS"])
        return {uid: _words(items.get(b"FLAGS")) for uid, items in found.items()}

    def message_id_headers(self, uids: Sequence[int]) -> dict[int, str]:
        """Return each mail's Message-ID header as it was written, or "" if it has none."""
        found = self.headers(uids, ["MESSAGE-ID"])
        return {uid: header.decode("latin-1").strip() for uid, header in found.items()}

    def headers(self, uids: Sequence[int], names: Sequence[str]) -> dict[int, bytes]:
        found = self._items(uids, [f"BODY.PEEK[HEADER.FIELDS ({' '.join(names)})]"])
        return {uid: _body(items) for uid, items in found.items()}

    def fetch(self, uid: int) -> FiledMail | None:
        """Return a mail, or None if it is gone. A server may leave out any item asked for."""
        try:
            about = self._peek(uid, START_BYTES)
        except MailboxError as error:
            # Some servers refuse a UID that is gone, where they should answer without it.
            if error.problem != Problem.REFUSED or uid in self.search("UID", str(uid)):
                raise
            return None
        if about is None:
            return None
        size, raw = about.get(b"RFC822.SIZE") or 0, _body(about)
        if len(raw) >= START_BYTES and size <= MAX_BYTES:
            raw = _body(self._peek(uid, MAX_BYTES + 1, is_long=True) or {})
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

    def _peek(self, uid: int, most_bytes: int, *, is_long: bool = False) -> dict[bytes, Any] | None:
        items = [f"BODY.PEEK[]<0.{most_bytes}>", "FLAGS", "INTERNALDATE", "RFC822.SIZE"]
        return self._items([uid], items, is_long=is_long).get(uid)

    def _items(
        self, uids: Sequence[int], items: list[str], *, is_long: bool = False
    ) -> dict[int, dict[bytes, Any]]:
        if self._is_empty:
            return {}
        with self._request(is_long=is_long):
            return dict(self._client.fetch(uids, items))

    def _request(self, *, is_long: bool = False) -> AbstractContextManager[None]:
        return _request(self._deadline, is_long=is_long)


@contextmanager
def connect(login: Login, patience: Patience = IN_BACKGROUND) -> Iterator[Mailbox]:
    """Log in for one visit, every part of which ends within the time given."""
    with Deadline(patience) as deadline:
        client = _reach(login, deadline)
        try:
            _log_in(client, login, deadline)
            yield Mailbox(client, deadline)
        finally:
            with suppress(OSError):
                client.shutdown()  # Nothing was changed, so there is nothing to wait for.


def _reach(login: Login, deadline: Deadline) -> Any:
    """Connect. No error quotes the other side, which may be any service."""
    if login.security == Security.NONE and not (login.is_bridge or is_loopback(login.host)):
        raise MailboxError(Problem.NO_TLS)
    try:
        with deadline.step():
            return Client(login, deadline)
    except (OSError, ValueError, imaplib.IMAP4.error) as error:
        raise _why_not_reached(error, deadline) from None


def _why_not_reached(error: Exception, deadline: Deadline) -> MailboxError:
    if not deadline.is_connected:
        return MailboxError(Problem.UNREACHABLE, str(error))
    if deadline.has_passed or isinstance(error, TimeoutError):
        return MailboxError(Problem.TIMED_OUT)
    if isinstance(error, ssl.SSLCertVerificationError):
        return MailboxError(Problem.CERTIFICATE, error.verify_message)
    if isinstance(error, ssl.SSLError):
        return MailboxError(Problem.NO_TLS)
    if isinstance(error, OSError) or "socket error" in str(error):
        return MailboxError(Problem.DROPPED)
    if "* BYE" in str(error) or _PASSING_TROUBLE.search(str(error)):
        return MailboxError(Problem.UNAVAILABLE)
    return MailboxError(Problem.NOT_IMAP)


def _log_in(client: Any, login: Login, deadline: Deadline) -> None:
    if login.security == Security.STARTTLS:
        with _request(deadline, refusal=Problem.NO_TLS):
            client.starttls(trusted_context())
    refusal = Problem.IMAP_OFF if needs_imap_switched_on(login) else Problem.PASSWORD
    refusal = Problem.TOKEN if login.is_token else refusal
    with _request(deadline, refusal=refusal, secret=login.password):
        offered = _words(client.capabilities())
        credentials = login.username + login.password
        if login.is_token:
            client.oauth2_login(login.username, login.password)
        elif "LOGINDISABLED" not in offered and credentials.isascii() and credentials.isprintable():
            client.login(login.username, login.password)
        elif "AUTH=XOAUTH2" in offered and "AUTH=PLAIN" not in offered:
            raise MailboxError(Problem.NEEDS_OAUTH)
        else:
            client.plain_login(login.username, login.password)
    with _request(deadline):
        if client.has_capability("ID"):  # NetEase opens no folder for a client without a name.
            client.id_({"name": "Forenoon"})


@contextmanager
def _request(
    deadline: Deadline,
    *,
    is_long: bool = False,
    refusal: Problem = Problem.REFUSED,
    secret: str = "",
) -> Iterator[None]:
    """Limit one step's time, and turn the library's many errors into one.

    A long step, the download of a large mail, may take what is left of the visit.
    """
    try:
        with nullcontext() if is_long else deadline.step():
            yield
    except MailboxError:
        raise
    except Exception as error:  # noqa: BLE001  Its parser raises anything on a reply that is odd.
        if deadline.has_passed:
            raise MailboxError(Problem.TIMED_OUT) from None
        raise _why_failed(error, refusal, secret) from None


def _why_failed(error: Exception, refusal: Problem, secret: str) -> MailboxError:
    if isinstance(error, TimeoutError):
        return MailboxError(Problem.TIMED_OUT)
    if isinstance(error, ssl.SSLCertVerificationError):
        return MailboxError(Problem.CERTIFICATE, error.verify_message)
    # The library passes a connection that drops during the login on as a refused login.
    if any(isinstance(each, OSError | imaplib.IMAP4.abort) for each in (error, error.__context__)):
        return MailboxError(Problem.DROPPED)
    if not isinstance(error, imaplib.IMAP4.error | ValueError):
        return MailboxError(Problem.REFUSED, type(error).__name__)
    detail = str(error).removeprefix("b'").removesuffix("'")
    detail = detail.replace(secret, "…") if secret else detail
    is_passing = _PASSING_TROUBLE.search(detail) and "[AUTHENTICATIONFAILED]" not in detail
    return MailboxError(Problem.UNAVAILABLE if is_passing else refusal, detail)


def _body(items: dict[bytes, Any]) -> bytes:
    """Return the part that was asked for. Servers differ in how they repeat its name."""
    parts = (value for name, value in items.items() if name.startswith(b"BODY["))
    return next((part for part in parts if isinstance(part, bytes)), b"")


def _words(atoms: Sequence[object] | None) -> frozenset[str]:
    return frozenset(
        atom.decode("ascii", "replace") if isinstance(atom, bytes) else str(atom)
        for atom in atoms or ()
    )
