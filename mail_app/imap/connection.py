"""IMAPClient, on a socket that is under a deadline from its first byte and cannot flood memory."""

import imaplib
import logging
import re
import socket

from imapclient import IMAPClient

from assistant_site.core.tls import trusted_context
from mail_app.imap.deadline import Deadline
from mail_app.imap.login import Login, Security

# Of the answer to one request. The library holds all of it until the server says that it is done.
MOST_LINES = 100_000
MOST_BYTES = 64 * 1024 * 1024
_UNQUOTED_FOLDER = re.compile(rb'(\* LIST \([^)]*\) (?:NIL|"\\?.") )([^"{ ].*)\r\n')

# At debug level the library logs the whole conversation: the password and every mail.
logging.getLogger("imapclient").setLevel(logging.WARNING)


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
