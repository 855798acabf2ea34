"""Waitress, with limits that keep idle connections and strangers' requests from holding it up.

Waitress reads a whole request before Django sees it, so these limits cannot be middleware.
"""

import os
import re
import socket
import time
from argparse import ArgumentTypeError
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import DatabaseError, connection
from django.http import parse_cookie
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser, ParsingError
from waitress.server import BaseWSGIServer, create_server
from waitress.task import WSGITask
from waitress.utilities import RequestEntityTooLarge, RequestHeaderFieldsTooLarge

from assistant_site.api.tokens import CALDAV_SCOPES, basic_credentials, find_token
from assistant_site.core.queries import household
from assistant_site.server import shared_connection

KIB = 1024
MIB = 1024 * KIB

THREADS = 4
MOST_CONNECTIONS = 150  # Within the 256 open files that some systems give a process.
LARGEST_UPLOAD_BYTES = 256 * MIB
LARGEST_BODY_BEFORE_LOGIN_BYTES = 256 * KIB  # Waitress keeps this much in memory.
LARGEST_HEAD_BYTES = 64 * KIB
LONGEST_HEADER_BYTES = 8 * KIB  # Parsing some takes time that grows with the square of this.

_ADDRESS_HEADERS = {"REFERER", "HX_CURRENT_URL"}  # As long as a page's address may be.
# Waitress's own patterns take many seconds to reject a long head that fails these.
_REQUEST_LINE = re.compile(rb"\S+ \S+ HTTP/\d\.\d\r\n")
_LONG_GAP = re.compile(rb"\s{100}")
_MOST_UPLOADS_SPARED = 20
_MOST_PIPELINED = 16
_LINGER_SECONDS = 5


@dataclass(frozen=True)
class Bind:
    """The address that `serve` listens on."""

    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Bind":
        host, _, port = text.rpartition(":")
        if not port.isdecimal() or len(port) > 5 or int(port) > 65535:
            raise ArgumentTypeError(f"{text!r} is not HOST:PORT, such as 0.0.0.0:8000")
        return cls(host.strip("[]") or "127.0.0.1", int(port))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_everywhere(self) -> bool:
        return self.host in ("0.0.0.0", "::")

    @property
    def origin(self) -> str:
        """The scheme, host and port with which a link to this server begins."""
        if settings.PUBLIC_URL:
            return settings.PUBLIC_URL.origin
        return f"http://localhost:{self.port}" if self.is_everywhere else f"http://{self}"


def listen(bind: Bind) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(bind.host, bind.port, type=socket.SOCK_STREAM)[0]
        both_families = bind.host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(address, family=family, dualstack_ipv6=both_families)
    except (socket.gaierror, UnicodeError):
        cause = "No such host"
    except OSError as error:
        cause = os.strerror(error.errno or 0)
    raise CommandError(f"Cannot listen on {bind}: {cause}. Choose another address with --bind.")


def create(listener: socket.socket) -> BaseWSGIServer:
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=2 * MOST_CONNECTIONS,  # Reached only if that many are being answered.
        max_request_header_size=LARGEST_HEAD_BYTES,
        max_request_body_size=LARGEST_BODY_BEFORE_LOGIN_BYTES,
        clear_untrusted_proxy_headers=False,  # HostMiddleware knows which proxies to believe.
        ident="Forenoon",
    )
    assert isinstance(server, BaseWSGIServer)  # It is, for a single socket.
    server.channel_class = _Channel
    return server


class _Parser(HTTPRequestParser):
    """Decides from a request's head how large its body may be, before any of it is stored."""

    is_from_member = False

    def parse_header(self, header_plus: bytes) -> None:
        if not _REQUEST_LINE.match(header_plus) or _LONG_GAP.search(header_plus):
            raise ParsingError("The request's first line or headers are malformed.")
        super().parse_header(header_plus)
        for name, value in self.headers.items():
            if len(value) > LONGEST_HEADER_BYTES and name not in _ADDRESS_HEADERS:
                self.error = RequestHeaderFieldsTooLarge(
                    f"The header {name.replace('_', '-').title()} is longer than "
                    f"{LONGEST_HEADER_BYTES // KIB} KiB."
                )
                return
        may_be_large = self.chunked or self.content_length >= LARGEST_BODY_BEFORE_LOGIN_BYTES
        if may_be_large and _is_from_member(self.headers):
            self.is_from_member = True
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = LARGEST_UPLOAD_BYTES

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.error:
            self.completed, self.expect_continue = True, False
        if isinstance(self.error, RequestEntityTooLarge):
            self.error = RequestEntityTooLarge(self._size_advice())
        elif self.header_bytes_received >= LARGEST_HEAD_BYTES:
            self.error = RequestHeaderFieldsTooLarge(
                f"The address and headers are longer than {LARGEST_HEAD_BYTES // KIB} KiB."
            )
        return consumed

    def _size_advice(self) -> str:
        if self.is_from_member:
            return (
                f"An upload may hold {LARGEST_UPLOAD_BYTES // MIB} MiB. Nothing was saved. "
                "On the server, `forenoon import` reads larger files."
            )
        return (
            f"Without a login or a token, a request may hold "
            f"{LARGEST_BODY_BEFORE_LOGIN_BYTES // KIB} KiB. Nothing was saved. "
            "Log in and send it again."
        )


class _Task(WSGITask):
    """The answering of one request."""

    def service(self) -> None:
        with shared_connection.borrowed():
            super().service()


class _Channel(HTTPChannel):
    """A connection. When there are too many, the one that has waited longest makes room."""

    parser_class = _Parser
    task_class = _Task
    socket: socket.socket

    def __init__(self, server: Any, *args: Any, **kwargs: Any) -> None:
        self._waiting_since = time.monotonic()
        self._was_refused = False
        self._lingers_until: float | None = None
        others = list(server.active_channels.values())
        super().__init__(server, *args, **kwargs)
        if len(others) >= MOST_CONNECTIONS:
            _close_longest_waiting(others)

    def received(self, data: bytes) -> bool:
        if self._lingers_until is not None:
            self.will_close = time.monotonic() > self._lingers_until
            return False
        is_read = super().received(data)
        if len(self.requests) > _MOST_PIPELINED:  # Unread, their answers would hold a thread.
            self.will_close = True
        return is_read

    def service(self) -> None:
        self._was_refused = self.requests[0].error is not None
        super().service()
        self._waiting_since = time.monotonic()

    def handle_close(self) -> None:
        """After a refusal, discard what still comes, or the client would see only a reset."""
        if not self._was_refused or self._lingers_until is not None:
            super().handle_close()
            return
        self._lingers_until = time.monotonic() + _LINGER_SECONDS
        self.will_close = False
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_WR)


def _close_longest_waiting(channels: list[_Channel]) -> None:
    """Spare requests that are being answered, and members' uploads. Unread answers go last."""
    uploads = [one for one in channels if getattr(one.request, "is_from_member", False)]
    spared = uploads[:_MOST_UPLOADS_SPARED]
    waiting = [one for one in channels if not one.requests and one not in spared]
    if waiting:
        longest = min(waiting, key=lambda one: (one.total_outbufs_len > 0, one._waiting_since))
        HTTPChannel.handle_close(longest)


def _is_from_member(headers: Mapping[str, str]) -> bool:
    """Return True for a good token or login. It only reads, since every connection waits on it."""
    scheme, _space, secret = headers.get("AUTHORIZATION", "").partition(" ")
    cookies = parse_cookie(headers.get("COOKIE", ""))
    try:
        if scheme.lower() == "bearer" and find_token(secret.strip()):
            return True
        if find_token(basic_credentials(headers.get("AUTHORIZATION", ""))[1], CALDAV_SCOPES):
            return True
        session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
        if SESSION_KEY not in session:
            return False
        member = household().filter(pk=session[SESSION_KEY]).first()
        return bool(member and member.get_session_auth_hash() == session.get(HASH_SESSION_KEY))
    except DatabaseError:
        return False
    finally:
        connection.close()
