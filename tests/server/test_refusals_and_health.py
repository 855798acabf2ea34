import re

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone

from assistant_site.server.models import JobFailure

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
