"""Decisions about addresses: which names the site answers to, and who a request is from."""

from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Network = IPv4Network | IPv6Network

# Nobody can register a name under these, so no stranger's page can be served from one.
HOME_SUFFIXES = (".localhost", ".local", ".lan", ".home", ".home.arpa", ".internal")


@dataclass(frozen=True)
class PublicUrl:
    """Where people reach the site, in the form a browser would send it."""

    scheme: str
    name: str
    port: int | None  # None for the scheme's own
    prefix: str  # "" or "/forenoon"

    @property
    def host(self) -> str:
        return f"{self.name}:{self.port}" if self.port else self.name

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host}"


def is_home_name(name: str) -> bool:
    """Whether a Host can only mean a machine at home: a private address or a local name.

    Any other name could be one that a stranger's page has pointed at this machine.
    """
    if address := _parse(name):
        return not address.is_global
    return bool(name) and ("." not in name or name.endswith(HOME_SUFFIXES))


def is_plainly_private(host: str) -> bool:
    """Return True if a host is at home by its spelling. A single word may be anything."""
    is_one_word = "." not in host and _parse(host) is None
    return host == "localhost" or (is_home_name(host) and not is_one_word)


def is_among(address: str, networks: Sequence[Network]) -> bool:
    parsed = _parse(address)
    return parsed is not None and any(parsed in network for network in networks)


def client_address(peer: str, forwarded_for: str, proxies: Sequence[Network]) -> str:
    """The nearest address that is not a listed proxy. Whatever lies beyond it may be made up."""
    client = peer
    for hop in reversed(forwarded_for.split(",")):
        address = _parse(hop.strip())
        if address is None or not is_among(client, proxies):
            break
        client = str(address)
    return client


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip("[]").partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
