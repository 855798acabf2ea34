"""Signing in with Microsoft, against an issuer and a real Dovecot on loopback."""

from dataclasses import replace
from uuid import uuid4

import lxml.html
import pytest
from django.contrib.sessions.models import Session

from assistant_site.core.models import HistoryEntry, User
from mail_app.models import Account, Mail
from mail_app.sources.fetching import check_account
from tests.support import mail_servers
from tests.support.issuer import APP_ID, Issuer
from tests.support.mail import again, bill
from tests.support.pages import everything

ADD = "/mail/accounts/new/"


@pytest.fixture(scope="module")
def running():
    with Issuer() as issuer, mail_servers.dovecot(issuer_url=issuer.url) as server:
        yield issuer, server


@pytest.fixture
def issuer(running, settings):
    running[0].reset()
    settings.MICROSOFT_LOGIN_URL = running[0].url
    return running[0]


@pytest.fixture
def outlook(running):
    return replace(running[1], username=uuid4().hex)


def typed(outlook, **fields):
    place = {"host": "127.0.0.1", "port": outlook.port, "security": "none"}
    return {"username": outlook.username, "app_id": APP_ID, **place, **fields}


@pytest.fixture
def account(as_nadia, issuer, outlook):
    response = as_nadia.post(ADD, typed(outlook))
    account = Account.objects.get()
    assert response.url == f"/mail/accounts/{account.pk}/sign-in/"
    return account


def begin(client, account, **extra):
    url = f"/mail/accounts/{account.pk}/sign-in/"
    return lxml.html.fromstring(client.post(url, follow=True, **extra).text)


def finish(client, account, **fields):
    return client.post(f"/mail/accounts/{account.pk}/signed-in/", fields, follow=True).text


def sign_in(client, issuer, account, username=None):
    issuer.type_code(begin(client, account).findtext(".//li//code"), username or account.username)
    assert "Signed in" in finish(client, account)


def link_on(page):
    return page.xpath("//a[contains(@href, '/authorize?')]/@href")[0]


def check(account):
    return check_account(again(account))


def test_an_account_lives_through_a_refresh_and_a_revocation(as_nadia, issuer, outlook, account):
    outlook.deliver(bill())
    sign_in(as_nadia, issuer, account)
    assert check(account).added == 1
    assert issuer.grants.count("refresh_token") == 0

    for renewals in (1, 2):  # The second shows that the new refresh token was kept.
        issuer.access_tokens.clear()
        assert check(account).error is None
        assert issuer.grants.count("refresh_token") == renewals

    issuer.access_tokens.clear()
    issuer.refresh_tokens.clear()
    outlook.deliver(bill(subject="Your gas bill"))
    check(account)
    check(account)
    assert issuer.grants.count("refresh_token") == 3
    assert "Sign in with Microsoft to check" in again(account).trouble
    assert "could not be read" in as_nadia.get("/").text
    assert f"/mail/accounts/{account.pk}/sign-in/" in as_nadia.get("/mail/accounts/").text

    sign_in(as_nadia, issuer, account)
    assert (check(account).added, Mail.objects.count(), again(account).trouble) == (1, 2, "")


def test_an_expired_token_is_renewed_before_it_is_tried(as_nadia, issuer, account):
    issuer.lifetime = 0
    sign_in(as_nadia, issuer, account)
    assert check(account).error is None
    assert issuer.grants.count("refresh_token") == 1


@pytest.mark.parametrize(
    "outage",
    [(503, {"error": "invalid_grant"}), (429, {}), (200, b"<h1>Hotel wifi</h1>"), (200, [])],
)
def test_an_issuer_in_trouble_costs_no_sign_in(as_nadia, issuer, account, outage):
    issuer.lifetime = 0
    sign_in(as_nadia, issuer, account)
    issuer.outage = outage
    check(account)
    assert "did not answer" in again(account).trouble
    issuer.outage = None
    assert check(account).error is None


def test_a_code_that_is_not_yet_typed_or_was_declined_says_so(as_nadia, issuer, account):
    code = begin(as_nadia, account).findtext(".//li//code")
    assert "still waiting" in finish(as_nadia, account)
    issuer.type_code(code, None)
    assert "was declined" in finish(as_nadia, account)
    assert again(account).needs_sign_in


def test_signing_in_as_somebody_else_says_so(as_nadia, issuer, account):
    sign_in(as_nadia, issuer, account, username="somebody-else")
    check(account)
    assert "as this very address" in again(account).trouble
    assert again(account).needs_sign_in


def test_a_wrong_registration_gives_the_issuers_words(as_nadia, issuer, outlook):
    as_nadia.post(ADD, typed(outlook, app_id=str(uuid4())))
    words = begin(as_nadia, Account.objects.get()).text_content()
    assert "AADSTS700016" in words
    assert "Trace ID" not in words


def test_the_link_leads_back_to_a_page_that_stores_nothing_until_asked(as_nadia, issuer, account):
    page = begin(as_nadia, account, secure=True)
    back = issuer.follow(link_on(page), account.username)
    assert back.startswith("https://testserver/mail/accounts/signed-in/?")
    page = lxml.html.fromstring(as_nadia.get(back).text)
    assert again(account).needs_sign_in
    finish(as_nadia, account, returned_to=page.xpath("//*[@name='returned_to']/@value")[0])
    assert check(account).error is None


def test_without_https_the_links_last_address_is_pasted(as_nadia, issuer, account):
    earlier = issuer.follow(link_on(begin(as_nadia, account)), account.username)
    back = issuer.follow(link_on(begin(as_nadia, account)), account.username)
    assert back.startswith("http://localhost/")
    for wrong in (earlier, "", "http://["):
        assert "not where this sign-in" in finish(as_nadia, account, returned_to=wrong)
    finish(as_nadia, account, returned_to=f" {back}#\n")
    assert check(account).error is None


def test_no_secret_is_stored_in_clear_or_kept_in_the_history(as_nadia, issuer, account):
    begin(as_nadia, account)
    assert "device-" not in repr([session.get_decoded() for session in Session.objects.all()])
    sign_in(as_nadia, issuer, account)
    as_nadia.post(f"/mail/accounts/{account.pk}/remove/")
    stored = repr(everything()) + repr(list(HistoryEntry.objects.values()))
    assert not any(token in stored for token in (*issuer.access_tokens, *issuer.refresh_tokens))
    assert "sealed_tokens" not in stored


@pytest.mark.parametrize(
    ("change", "is_kept"),
    [({"name": "Work"}, True), ({"host": "localhost"}, False), ({"tenant": "x.example"}, False)],
)
def test_tokens_go_to_no_other_server(as_nadia, issuer, outlook, account, change, is_kept):
    sign_in(as_nadia, issuer, account)
    as_nadia.post(f"/mail/accounts/{account.pk}/", typed(outlook, **change))
    assert again(account).needs_sign_in != is_kept


def test_another_member_cannot_sign_the_account_in(as_nadia, client_of, issuer, account):
    ida = client_of(User.objects.create_user("ida"))
    url = f"/mail/accounts/{account.pk}/sign-in/"
    assert (ida.get(url).status_code, ida.post(url).status_code) == (404, 404)
    assert "No sign-in is under way" in ida.get("/mail/accounts/signed-in/?code=1").text


@pytest.mark.parametrize("url", [ADD, "/admin/mail_app/account/add/"])
def test_an_application_id_is_enough_for_any_address_at_microsoft(as_nadia, url):
    assert "whole ID" in as_nadia.post(url, {"username": "n@work.example", "app_id": "0a"}).text
    as_nadia.post(url, {"username": "n@work.example", "app_id": f" {APP_ID.upper()} "})
    assert Account.objects.get().host == "outlook.office365.com"
