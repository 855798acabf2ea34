"""Keep a block of code from connecting to this machine or to the network that it is on.

The check is made on the address that a socket is about to use, through Python's audit events. So
it holds for any library and protocol, after every redirect, and whatever a name resolves to.

The certificates that Forenoon trusts when it connects to another server.
"""

import errno
import ssl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from pathlib import Path
from typing import Any

_SENDING_EVENTS = frozenset({"socket.connect", "socket.sendto", "socket.sendmsg"})
_NAT64 = IPv6Network("64:ff9b::/96")


@dataclass
class Watch:
    allows_private: bool
    private_peer: str = ""
    """The last private address that the block connected to, or tried to."""


_watch: ContextVar[Watch | None] = ContextVar("watch", default=None)


def is_public(address: str) -> bool:
    """Return True if the text is an IP address on the internet. A name is not."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    if isinstance(parsed, IPv6Address):
        if parsed.is_site_local:
            return False
        parsed = _carried_ipv4(parsed) or parsed
    return parsed.is_global and not parsed.is_multicast and not parsed.is_reserved


@contextmanager
def watching(*, allow_private: bool) -> Iterator[Watch]:
    """Note the block's private connections. Unless allowed, each fails with PermissionError.

    A thread that the block starts is watched only if it is given the block's context.
    """
    _install_hook()
    watch = Watch(allow_private)
    token = _watch.set(watch)
    try:
        yield watch
    finally:
        _watch.reset(token)


def _carried_ipv4(address: IPv6Address) -> IPv4Address | None:
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour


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
