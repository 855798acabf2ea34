"""Connect through IMAPClient, within limits of time and memory that hold whatever a server does."""

import imaplib
import logging
import re
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Self

from imapclient import IMAPClient

from assistant_site.core.network import trusted_context
from mail_app.sources.imap.login import Login, Security

# Of the answer to one request. The library holds all of it until the server says that it is done.
MOST_LINES = 100_000
MOST_BYTES = 64 * 1024 * 1024
_UNQUOTED_FOLDER = re.compile(rb'(\* LIST \([^)]*\) (?:NIL|"\\?.") )([^"{ ].*)\r\n')

# At debug level the library logs the whole conversation: the password and every mail.
logging.getLogger("imapclient").setLevel(logging.WARNING)


@dataclass(frozen=True)
class Patience:
    step_seconds: float  # For connecting, logging in, or the whole answer to one request.
    visit_seconds: float


class Deadline:
    """Cuts the connection when time is up. A read timeout would let a trickle go on for ever."""

    def __init__(self, patience: Patience) -> None:
        self.patience = patience
        self.has_passed = False
        self._started_at = time.monotonic()
        self._visit_ends_at = self._step_ends_at = self._started_at + patience.visit_seconds
        self._socket: socket.socket | None = None
        self._is_over = False
        self._changed = threading.Condition()

    def __enter__(self) -> Self:
        threading.Thread(target=self._cut_when_due, name="deadline", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._is_over = True
            self._changed.notify()
            if self._socket:
                self._socket.close()

    @property
    def is_near(self) -> bool:
        """Return True once a quarter of the visit is spent. The rest is for the mail in hand."""
        return time.monotonic() - self._started_at > self.patience.visit_seconds / 4

    @property
    def is_connected(self) -> bool:
        return self._socket is not None

    def watch(self, connected: socket.socket) -> None:
        with self._changed:
            self._socket = connected.dup()  # Starting TLS takes over the original.
            if self.has_passed:
                connected.close()
                raise TimeoutError

    @contextmanager
    def step(self) -> Iterator[None]:
        self._end_step_at(time.monotonic() + self.patience.step_seconds)
        try:
            yield
        finally:
            self._end_step_at(self._visit_ends_at)

    def _end_step_at(self, moment: float) -> None:
        with self._changed:
            self._step_ends_at = min(moment, self._visit_ends_at)
            self._changed.notify()

    def _cut_when_due(self) -> None:
        with self._changed:
            while not self._is_over and time.monotonic() < self._step_ends_at:
                self._changed.wait(self._step_ends_at - time.monotonic())
            if self._is_over:
                return
            self.has_passed = True
            if self._socket:
                with suppress(OSError):
                    self._socket.shutdown(socket.SHUT_RDWR)


class Client(IMAPClient):  # type: ignore[misc]  # The library has no annotations.
    def __init__(self, login: Login, deadline: Deadline) -> None:
        self._login, self._deadline = login, deadline
        super().__init__(login.host, login.port, ssl=login.security == Security.TLS)
        self.normalise_times = False

    def login(self, username: str, password: str) -> None:
        """Log in. The library would quote only the password, though a name may hold spaces."""
        super().login(_quoted(username.encode()).decode(), password)

    def _create_IMAP4(self) -> imaplib.IMAP4:  # noqa: N802  The library's name.
        return _Protocol(self._login, self._deadline)


class _Protocol(imaplib.IMAP4):
    def __init__(self, login: Login, deadline: Deadline) -> None:
        self._starts_with_tls, self._deadline = login.security == Security.TLS, deadline
        self._lines = self._bytes = 0
        super().__init__(login.host, login.port)

    def _create_socket(self, timeout: float | None) -> socket.socket:
        seconds = self._deadline.patience.step_seconds
        # A third of the time for each address, so that one that is dead leaves time for the next.
        connected = socket.create_connection((self.host, self.port), seconds / 3)
        connected.settimeout(seconds)
        # The library sends a search in several writes, each of which would wait for the last.
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._deadline.watch(connected)
        if self._starts_with_tls:
            return trusted_context().wrap_socket(connected, server_hostname=self.host)
        return connected

    def _new_tag(self) -> bytes:
        self._lines = self._bytes = 0  # Each request begins by taking a tag.
        return super()._new_tag()  # type: ignore[misc, no-any-return]

    def read(self, size: int) -> bytes:
        self._count(size)
        return super().read(size)

    def readline(self) -> bytes:
        line = super().readline()
        self._count(len(line))
        if listed := _UNQUOTED_FOLDER.fullmatch(line):  # Or “Sent Items” would be read as two.
            return listed[1] + _quoted(listed[2].rstrip()) + b"\r\n"
        return line

    def _count(self, size: int) -> None:
        self._lines += 1
        self._bytes += size
        if self._lines > MOST_LINES or self._bytes > MOST_BYTES:
            raise TimeoutError  # An answer without end, which only arrives faster.


def _quoted(name: bytes) -> bytes:
    return b'"' + name.replace(b"\\", b"\\\\").replace(b'"', b'\\"') + b'"'
