import re
from datetime import timedelta
from ipaddress import ip_network

import pytest
import time_machine
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.server.models import JobFailure
from tasks_app import actions
from tasks_app.models import Task
from tests.support.pages import HTMX

pytestmark = pytest.mark.django_db


def out_of_order(execute, sql, params, many, context):
    raise OperationalError("no such table")


def test_an_unknown_host_is_refused_with_the_setting_that_admits_it(as_nadia, settings):
    refused = as_nadia.get("/", headers={"Host": "nas.example:8000"})
    assert refused.status_code == 400
    assert all(word in refused.text for word in ["“nas.example”", "FORENOON_ALLOWED_HOSTS"])
    settings.NAMED_HOSTS = ["nas.example"]
    assert as_nadia.get("/", headers={"Host": "nas.example:8000"}).status_code == 200


@pytest.mark.parametrize("host", ["<b>nas</b>", "localhost@stranger.example", "a b", "."])
def test_a_malformed_host_is_refused(as_nadia, host):
    refused = as_nadia.get("/", headers={"Host": host})
    assert refused.status_code == 400
    assert "<b>" not in refused.text


def test_a_form_from_another_origin_is_told_both_addresses_and_the_setting():
    page = Client(enforce_csrf_checks=True).post(
        "/login/", headers={"Origin": "https://home.example", "Host": "127.0.0.1:8000"}
    )
    assert page.status_code == 403
    said = ["https://home.example", "http://127.0.0.1:8000", "FORENOON_URL"]
    assert all(words in page.text for words in said)


def test_a_form_without_its_cookie_and_a_stale_form_are_told_apart():
    client = Client(enforce_csrf_checks=True)
    assert "sent no cookie" in client.post("/login/").text
    client.get("/login/")
    assert "out of date" in client.post("/login/").text


@pytest.mark.parametrize("path", ["/", "/admin/", "/nowhere/"])
def test_pages_allow_nothing_inline_or_foreign(as_nadia, path):
    policy = as_nadia.get(path).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert not re.search(r"unsafe|\*|https?:", policy)


def test_a_wrong_address_gets_a_page_with_a_way_back(as_nadia):
    page = as_nadia.get("/nowhere/")
    assert page.status_code == 404
    assert "Go to Today" in page.text


def test_the_page_for_a_fault_needs_no_database_and_shows_no_detail(as_nadia):
    as_nadia.raise_request_exception = False
    with connection.execute_wrapper(out_of_order):
        page = as_nadia.get("/")
    assert page.status_code == 500
    assert "Something went wrong" in page.text
    assert "no such table" not in page.text


def test_health_needs_no_login_and_no_known_host(client):
    answer = client.get("/healthz", headers={"Host": "monitor.example"})
    assert (answer.status_code, answer.json()["status"]) == (200, "ok")


def test_health_names_a_failing_job(client):
    JobFailure.objects.create(job="judge mail", count=1, retry_at=timezone.now())
    answer = client.get("/healthz").json()
    assert (answer["status"], answer["failing_jobs"]) == ("degraded", ["judge mail"])


def test_health_fails_when_the_database_does(client):
    with connection.execute_wrapper(out_of_order):
        answer = client.get("/healthz")
    assert (answer.status_code, answer.json()["database"]) == (503, "unreadable")


def test_the_manifest_leads_to_real_icons_and_shares_into_today(client):
    manifest = client.get("/manifest.webmanifest").json()
    assert {client.get(icon["src"]).status_code for icon in manifest["icons"]} == {200}
    assert (manifest["share_target"]["action"], manifest["share_target"]["method"]) == ("/", "GET")
    assert 'crossorigin="use-credentials"' in client.get("/login/").text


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


def test_the_user_header_is_ignored_when_off(client, nadia, proxy):
    assert client.get("/", headers={"Remote-User": "nadia"}).status_code == 302


class TestLoginByTheProxy:
    @pytest.fixture(autouse=True)
    def _switched_on(self, settings, proxy, nadia):
        settings.USER_HEADER = "Remote-User"

    def test_two_actions_in_a_row_work_from_one_page(self, nadia):
        client = Client(enforce_csrf_checks=True, headers={"Remote-User": "nadia"})
        token = client.get("/").context["csrf_token"]
        for text in ("One", "Two"):
            task = actions.add_task(user=nadia, text=text).subject
            client.post(f"/tasks/{task.pk}/done/", {"csrfmiddlewaretoken": token}, headers=HTMX)
        assert Task.objects.filter(status="done").count() == 2

    def test_the_header_is_ignored_from_any_other_address(self, client):
        claims = {"Remote-User": "nadia", "X-Forwarded-For": "127.0.0.1"}
        assert client.get("/", headers=claims, REMOTE_ADDR="192.168.1.9").status_code == 302

    def test_an_unknown_or_disabled_name_gets_no_account_and_not_the_last_persons(
        self, client, tom
    ):
        User.objects.filter(pk=tom.pk).update(is_active=False)
        for name in ("guest", "tom"):
            assert client.get("/", headers={"Remote-User": "nadia"}).status_code == 200
            assert client.get("/", headers={"Remote-User": name}).status_code == 302
        assert User.objects.count() == 2

    def test_a_password_login_still_works(self, as_tom):
        assert as_tom.get("/").status_code == 200
