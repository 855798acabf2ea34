"""Tell from its spelling whether a host is this machine, at home or on the internet.

No name is looked up. In doubt, each function gives the answer that is safe for its caller.
"""

import re
from enum import StrEnum
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

_HOME_NETWORK_SUFFIXES = (".local", ".lan", ".home.arpa", ".internal")
# Nobody can register a name under these, so no stranger's page can be served from one.
_UNREGISTRABLE_SUFFIXES = (*_HOME_NETWORK_SUFFIXES, ".home", ".localhost")
_MACHINE_NAME = re.compile(r"[a-z][a-z0-9_-]*")  # Not "16909060", which is also 1.2.3.4.
_NAT64 = IPv6Network("64:ff9b::/96")


class Reach(StrEnum):
    THIS_MACHINE = "this_machine"
    HOME_NETWORK = "home_network"
    INTERNET = "internet"


def reach_of(host: str) -> Reach:
    """Return how far text that is sent to the host travels. In doubt, it is the internet."""
    address = parse_ip(host)
    if host == "localhost" or (address and address.is_loopback):
        return Reach.THIS_MACHINE
    if address:
        return Reach.INTERNET if address.is_global else Reach.HOME_NETWORK
    is_at_home = _MACHINE_NAME.fullmatch(host) or host.endswith(_HOME_NETWORK_SUFFIXES)
    return Reach.HOME_NETWORK if is_at_home else Reach.INTERNET


def is_home_name(name: str) -> bool:
    """Return True if a request's Host is a private address or a name that nobody can register.

    Any other name could be one that a stranger's page has pointed at this machine.
    """
    address = parse_ip(name)
    if address:
        return not address.is_global
    return bool(name) and ("." not in name or name.endswith(_UNREGISTRABLE_SUFFIXES))


def is_plainly_private(host: str) -> bool:
    """Return True if a host that a member typed is surely at home. One word may be a token."""
    is_one_word = "." not in host and parse_ip(host) is None
    return host == "localhost" or (is_home_name(host) and not is_one_word)


def is_public(host: str) -> bool:
    """Return True if a socket's peer is an IP address on the internet. A name is not."""
    address = parse_ip(host)
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return False
        address = _carried_ipv4(address) or address
    if address is None:
        return False
    return address.is_global and not address.is_multicast and not address.is_reserved


def parse_ip(text: str) -> IPv4Address | IPv6Address | None:
    """Return the IP address that the text spells, or None. "[::ffff:10.0.0.1]" is 10.0.0.1."""
    if ":" in text:
        text = text.strip("[]").partition("%")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _carried_ipv4(address: IPv6Address) -> IPv4Address | None:
    return IPv4Address(address.packed[-4:]) if address in _NAT64 else address.sixtofour
