from datetime import timedelta
from ipaddress import ip_network

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

pytestmark = pytest.mark.django_db


@pytest.fixture
def proxy(settings):
    """Django's test client comes from this address."""
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.1")]


@pytest.fixture
def log_in(nadia, tom):
    for member in (nadia, tom):
        member.set_password("right")
        member.save()

    def attempt(name, password, forwarded_for=""):
        form = {"username": name, "password": password}
        return Client().post("/login/", form, headers={"X-Forwarded-For": forwarded_for})

    return attempt


def test_guessing_locks_one_name_for_a_while_whatever_address_it_claims(log_in):
    for number in range(5):
        log_in("nadia", "wrong", f"203.0.113.{number}")
    locked = log_in("nadia", "right")
    assert locked.status_code == 429
    assert "Too many wrong passwords" in locked.text
    assert log_in("tom", "right").status_code == 302
    with time_machine.travel(timezone.now() + timedelta(minutes=9)) as clock:
        assert log_in("nadia", "wrong").status_code == 429
        clock.shift(timedelta(minutes=2))
        assert log_in("nadia", "right").status_code == 302


def test_behind_a_listed_proxy_a_guesser_locks_out_only_itself(log_in, proxy):
    for _ in range(5):
        log_in("nadia", "wrong", "203.0.113.1")
    assert log_in("nadia", "right", "198.51.100.7, 203.0.113.1").status_code == 429
    assert log_in("nadia", "right", "198.51.100.7").status_code == 302


def test_the_admin_has_no_login_of_its_own_to_guess_at(log_in, client):
    answer = client.post("/admin/login/", {"username": "nadia", "password": "right"})
    assert answer.url.startswith("/login/")
    assert client.get("/admin/").status_code == 302
