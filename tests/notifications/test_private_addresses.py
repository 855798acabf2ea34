"""Every connection here is to a server on loopback that the test itself started."""

import re
import socket
from datetime import time
from importlib import import_module
from ipaddress import IPv4Address
from types import SimpleNamespace
from urllib.request import urlopen

import pytest
from django.apps import apps
from hypothesis import given
from hypothesis import strategies as st

from assistant_site.core import secrets
from assistant_site.core.addresses import is_public
from assistant_site.core.models import PrivateAddress
from assistant_site.core.private_addresses import NeedsLeave, contacting
from assistant_site.notifications import digest
from assistant_site.notifications.models import Channel, Digest
from mail_app.models import Account
from tasks_app.actions import add_task
from tests.support.notifying import work_off
from tests.support.pages import everything, toast

DIGEST = "/settings/digest/"
HOUSEHOLD = "/settings/household/"


def save(client, address):
    return client.post(DIGEST, {"is_on": "on", "send_at": "07:00", "address": address})


def trial(client):
    return toast(client.post(f"{DIGEST}test/"))


def press(client, button):
    return client.post(f"{HOUSEHOLD}addresses/{PrivateAddress.objects.get().pk}/{button}/")


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "127.8.9.1", "0.0.0.0", "10.1.2.3", "172.20.0.1", "192.168.1.1"),
        *("169.254.7.7", "100.64.0.1", "224.0.0.251", "255.255.255.255"),
        *("::", "::1", "fe80::1", "fe80::1%eth0", "fd12::1", "fec0::1", "ff02::1"),
        *(
            "::ffff:127.0.0.1",
            "::ffff:a01:203",
            "::10.1.2.3",
            "64:ff9b::10.1.2.3",
            "2002:a01:203::",
        ),
        *("localhost", "example.com", "", "2130706433"),
    ],
)
def test_an_address_at_home_is_not_public_however_it_is_written(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"])
def test_an_address_on_the_internet_is_public(address):
    assert is_public(address)


@given(st.integers(0, 2**32 - 1).map(IPv4Address))
def test_an_ipv6_address_that_carries_an_ipv4_one_is_judged_as_that_one(address):
    for prefix in ("::ffff:", "64:ff9b::"):
        assert is_public(f"{prefix}{address}") == is_public(str(address))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_a_members_digest_does_not_reach_the_servers_own_network(as_tom, service, host):
    save(as_tom, service.address.replace("127.0.0.1", host))
    assert "on the server’s own network" in trial(as_tom)
    assert service.messages == []


def test_the_morning_digest_is_guarded_as_a_test_is(tom, service):
    add_task(user=tom, text="Water the ferns")
    digest.set_digest(user=tom, is_on=True, send_at=time(0), address=service.address)
    Digest.objects.update(handled_on=None)
    work_off()
    assert service.messages == []
    assert Channel.objects.get().failed_at


def test_a_manager_gives_and_withdraws_leave_for_one_address(as_nadia, as_tom, service):
    assert "needs a manager’s leave" in toast(save(as_tom, service.address))
    assert f"127.0.0.1:{service.server_port}" in as_nadia.get(HOUSEHOLD).text
    assert "private-topic" not in str(everything())
    press(as_nadia, "allow")
    assert trial(as_tom) == "Sent it through JSON"
    press(as_nadia, "withdraw")
    assert "own network" in trial(as_tom)
    press(as_nadia, "allow")
    Channel.objects.all().delete()
    save(as_tom, f"{service.address}?method=PUT")
    assert "own network" in trial(as_tom)
    assert len(service.messages) == 1


def test_a_member_can_dismiss_their_request_but_not_grant_it(as_tom, service):
    save(as_tom, service.address)
    assert press(as_tom, "allow").status_code == 404
    assert not PrivateAddress.objects.get().is_allowed
    press(as_tom, "dismiss")
    assert not PrivateAddress.objects.exists()


@pytest.mark.parametrize("scheme", ["mailto://tom:secret@{}?from=tom@example.com", "ntfy://{}/t"])
def test_other_protocols_are_stopped_before_they_connect(as_tom, scheme):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        save(as_tom, scheme.format(f"127.0.0.1:{server.getsockname()[1]}"))
        assert "own network" in trial(as_tom)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_datagram_is_stopped_too(as_tom):
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        server.setblocking(False)
        save(as_tom, f"rsyslog://localhost:{server.getsockname()[1]}")
        assert "own network" in trial(as_tom)
        with pytest.raises(BlockingIOError):
            server.recv(1)


def test_the_guard_ends_with_its_block(tom, service):
    url = f"http://127.0.0.1:{service.server_port}/"
    with pytest.raises(NeedsLeave), contacting(tom, url):
        urlopen(url, b"1")
    urlopen(url, b"2").close()
    assert service.messages == [2]


def test_addresses_in_use_at_the_upgrade_keep_working(as_nadia, as_tom, tom, service):
    sealed = secrets.seal(service.address)
    row = SimpleNamespace(owner_id=tom.pk, sealed_address=sealed, service="JSON", failed_at=None)
    Account.objects.create(owner=tom, host="127.0.0.1", port=service.server_port)
    Account.objects.create(owner=tom, host="imap.example.com")
    upgrade(row)
    page = as_nadia.get(HOUSEHOLD).text
    assert len(re.findall(r"\d/withdraw/", page)) == 2
    assert "imap.example.com" not in page
    assert trial(as_tom) == "Sent it through JSON"
    with contacting(tom, f"127.0.0.1:{service.server_port}"):
        socket.create_connection(service.server_address).close()


def upgrade(released_digest):
    """Run the two migrations that read a digest's address, whose column is gone by the end."""
    rows = SimpleNamespace(
        filter=lambda **_: [released_digest], exclude=lambda **_: [released_digest]
    )
    then = SimpleNamespace(
        get_model=lambda app, name: (
            SimpleNamespace(objects=rows) if name == "Digest" else apps.get_model(app, name)
        )
    )
    for name in (
        "server.migrations.0002_allow_addresses_in_use",
        "notifications.migrations.0002_make_channels_of_digest_addresses",
    ):
        import_module(f"assistant_site.{name}").Migration.operations[0].code(then, None)
