"""Make outgoing connections safe: which certificates they trust, and where they may lead."""

import errno
import ssl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from assistant_site.core.addresses import is_public

_SENDING_EVENTS = frozenset({"socket.connect", "socket.sendto", "socket.sendmsg"})

_watch: ContextVar["Watch | None"] = ContextVar("watch", default=None)


def trusted_context() -> ssl.SSLContext:
    """Return a context that trusts the system's certificates and those in `SSL_CERT_FILE`.

    OpenSSL reads that file in the place of the system's, so naming a home server's certificate
    would otherwise end the trust in every public one.
    """
    context = ssl.create_default_context()
    system_file = Path(ssl.get_default_verify_paths().openssl_cafile)
    if system_file.is_file():
        context.load_verify_locations(system_file)
    return context


@dataclass
class Watch:
    allows_private: bool
    private_peer: str = ""
    """The last private address that the block connected to, or tried to."""


@contextmanager
def watching(*, allow_private: bool) -> Iterator[Watch]:
    """Note the block's private connections. Unless allowed, each fails with PermissionError.

    The check is made through Python's audit events, on the address that a socket is about to use.
    So it holds for any library and protocol, after every redirect, and whatever a name resolves to.
    A thread that the block starts is watched only if it is given the block's context.
    """
    _install_hook()
    watch = Watch(allow_private)
    token = _watch.set(watch)
    try:
        yield watch
    finally:
        _watch.reset(token)


@cache
def _install_hook() -> None:
    sys.addaudithook(_check_peer)


def _check_peer(event: str, args: tuple[Any, ...]) -> None:
    if event not in _SENDING_EVENTS:
        return
    watch, peer = _watch.get(), args[1]
    if watch is None or peer is None:
        return
    if isinstance(peer, tuple):
        host, port = str(peer[0]), peer[1]
        if is_public(host):
            return
        watch.private_peer = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    else:
        watch.private_peer = str(peer)  # The path of a Unix socket.
    if not watch.allows_private:
        raise PermissionError(errno.EACCES, "A private address needs the manager's leave")
