"""One POST that follows no redirect and ends within its time and size, whatever the server does."""

import socket
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx2

from assistant_site.core.network import trusted_context

_LARGEST_REPLY_BYTES = 1024 * 1024
_CONNECT_SECONDS = 10


class NoReply(Exception):
    """The server could not be reached, or did not finish its reply."""


class TooSlow(NoReply):
    pass


class TooLong(NoReply):
    pass


@dataclass(frozen=True)
class HttpReply:
    status: int
    text: str
    retry_after: str


def post(
    url: str, content: bytes, headers: Mapping[str, str], *, seconds: float, through_proxy: bool
) -> HttpReply:
    """Send one request, by the environment's proxy only if told to. Raises NoReply."""
    with _client(seconds, through_proxy) as client, _Deadline(seconds) as deadline:
        try:
            with client.stream(
                "POST", url, content=content, headers=headers, extensions={"trace": deadline.watch}
            ) as response:
                text = _read(response.iter_raw())
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            if not deadline.has_passed:
                raise NoReply(str(error)) from None
        if deadline.has_passed:
            raise TooSlow(f"{seconds:g} seconds")
    return HttpReply(response.status_code, text, response.headers.get("Retry-After", ""))


class _Deadline:
    """Cuts the connection when time is up. A read timeout would let a trickle go on for ever."""

    def __init__(self, seconds: float) -> None:
        self.has_passed = False
        self._sockets: list[socket.socket] = []
        self._timer = threading.Timer(seconds, self._cut)

    def __enter__(self) -> "_Deadline":
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        self._timer.join()
        for each in self._sockets:
            each.close()

    def watch(self, event: str, details: Mapping[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            # A copy, because starting TLS takes over the original.
            self._sockets.append(details["return_value"].get_extra_info("socket").dup())
            if self.has_passed:
                self._cut()

    def _cut(self) -> None:
        self.has_passed = True
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)


def _client(seconds: float, through_proxy: bool) -> httpx2.Client:
    return httpx2.Client(
        headers={"Accept-Encoding": "identity"},  # Unpacked, a small reply could be of any size.
        timeout=httpx2.Timeout(None, connect=min(seconds, _CONNECT_SECONDS)),
        follow_redirects=False,
        verify=trusted_context(),
        trust_env=through_proxy,
    )


def _read(chunks: Iterable[bytes]) -> str:
    received = bytearray()
    for chunk in chunks:
        received += chunk
        if len(received) > _LARGEST_REPLY_BYTES:
            raise TooLong(f"over {_LARGEST_REPLY_BYTES} bytes")
    return received.decode(errors="replace")
