from ipaddress import ip_network

import pytest

from assistant_site.core.addresses import is_home_name
from assistant_site.server.middleware import client_address

PROXIES = [ip_network("127.0.0.1"), ip_network("172.18.0.0/16")]


@pytest.mark.parametrize(
    "name",
    ["localhost", "nas", "pi.local", "nas.home.arpa", "192.168.1.5", "100.64.0.9", "[fd00::5]"],
)
def test_private_addresses_and_local_names_are_at_home(name):
    assert is_home_name(name)


@pytest.mark.parametrize(
    "name", ["", "stranger.example", "192.168.1.5.example", "local.example", "1.2.3.4", "[2a00::1]"]
)
def test_names_that_a_stranger_could_own_are_not(name):
    assert not is_home_name(name)


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("192.168.1.9", "203.0.113.1", "192.168.1.9"),
        ("127.0.0.1", "", "127.0.0.1"),
        ("127.0.0.1", "203.0.113.1", "203.0.113.1"),
        ("::ffff:127.0.0.1", "2001:db8::1", "2001:db8::1"),
        ("127.0.0.1", "198.51.100.7, 203.0.113.1", "203.0.113.1"),
        ("127.0.0.1", "198.51.100.7, 203.0.113.1, 172.18.0.2", "203.0.113.1"),
        ("127.0.0.1", "203.0.113.1, unknown", "127.0.0.1"),
    ],
)
def test_only_listed_proxies_are_believed_about_the_client(peer, forwarded_for, client):
    assert client_address(peer, forwarded_for, PROXIES) == client
