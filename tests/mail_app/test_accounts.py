import pytest

from assistant_site.core.models import HistoryEntry
from mail_app.models import Account, Mail
from mail_app.queries import model_for
from mail_app.sources.fetching import check_account
from mail_app.sources.imap.login import MailboxError
from tests.support.mail import again, bill
from tests.support.mail_servers import PASSWORD
from tests.support.pages import HTMX, everything, toast, undo_last

ADD = ["/mail/accounts/new/", "/admin/mail_app/account/add/"]
EDIT = ["/mail/accounts/{}/", "/admin/mail_app/account/{}/change/"]


def typed(**fields):
    return {
        "username": "nadia@home.example",
        "password": PASSWORD,
        "host": "imap.home.example",
    } | fields


def local(server, **fields):
    place = {"host": "127.0.0.1", "port": server.port, "security": "none"}
    return typed(username=server.username, **place | fields)


@pytest.mark.parametrize("url", ADD)
@pytest.mark.parametrize("fields", [{"username": "n@GMAIL.com"}, {"provider": "Gmail"}])
def test_a_known_provider_needs_only_an_address_and_a_password(as_nadia, url, fields):
    as_nadia.post(url, typed(host="", **fields))
    login = Account.objects.get().login()
    assert (login.host, login.port, login.security) == ("imap.gmail.com", 993, "tls")
    assert login.password == PASSWORD
    assert PASSWORD not in repr(everything())
    assert Account.objects.get().sealed_password not in repr(list(HistoryEntry.objects.values()))


@pytest.mark.parametrize("url", ADD)
@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"security": "none"}, "Plain text is allowed only to this machine"),
        ({"username": "nadia@hotmail.com", "host": ""}, "give the application ID"),
        ({"host": ""}, "name the server"),
        ({"host": "https://imap.home.example/"}, "only the server’s name"),
        ({"port": 70_000}, "65535"),
        ({"password": ""}, "Type the password"),
        ({"username": ""}, "required"),
    ],
)
def test_a_bad_account_is_refused_with_its_cause(as_nadia, url, fields, words):
    page = as_nadia.post(url, typed(**fields)).text
    assert words in page
    assert PASSWORD not in page
    assert not Account.objects.exists()


@pytest.mark.parametrize("url", ADD)
def test_a_mailbox_is_added_once(as_nadia, url):
    as_nadia.post(url, typed())
    assert "already added" in as_nadia.post(url, typed(name="Again")).text


@pytest.mark.parametrize("url", EDIT)
def test_the_password_is_kept_but_must_be_typed_again_for_another_host(as_nadia, url):
    as_nadia.post(ADD[0], typed())
    account = Account.objects.get()
    url = url.format(account.pk)
    page = as_nadia.get(url).text
    assert PASSWORD not in page
    assert account.sealed_password not in page
    as_nadia.post(url, typed(password="", name="Home"))
    assert (again(account).name, again(account).login().password) == ("Home", PASSWORD)
    refused = as_nadia.post(url, typed(password="", host="other.example"))
    assert "Type the password again" in refused.text
    assert again(account).host == "imap.home.example"


def test_an_undo_does_not_send_a_new_password_to_the_old_host(nadia, as_nadia):
    as_nadia.post(ADD[0], typed())
    account = Account.objects.get()
    as_nadia.post(EDIT[0].format(account.pk), typed(password="new", host="other.example"))
    undo_last(nadia)
    with pytest.raises(MailboxError):
        again(account).login()


def test_testing_the_connection_offers_the_folders_and_saves_nothing(as_nadia, pymap):
    pymap.deliver(folder="Счета")
    page = as_nadia.post(ADD[0], local(pymap, test="yes"), headers=HTMX).text
    assert "Connected" in page
    assert 'value="Счета"' in page
    assert "As the server says: Junk" in page
    assert "refused" in as_nadia.post(ADD[0], local(pymap, test="yes", password="wrong")).text
    assert not Account.objects.exists()
    as_nadia.post(ADD[0], local(pymap, folders=["Счета"]))
    assert Account.objects.get().folders == ["Счета"]


def test_the_admin_tests_a_connection_too(nadia, as_nadia, pymap):
    chosen = {"action": "test", "_selected_action": pymap.add_to(nadia).pk}
    assert toast(as_nadia.post("/admin/mail_app/account/", chosen)).startswith("Home: Connected")


@pytest.mark.parametrize("url", ADD)
def test_the_form_says_where_the_text_would_go_and_opts_in(nadia, as_nadia, model_server, url):
    assert "at 127.0.0.1" in as_nadia.get(url).text
    as_nadia.post(url, typed(uses_model="on"))
    account = Account.objects.get()
    assert (bool(model_for(nadia, account)), model_for(nadia, None)) == (True, None)
    assert "Stop using the language model" in as_nadia.get("/mail/accounts/").text
    as_nadia.post(f"/mail/accounts/{account.pk}/model/")
    assert model_for(nadia, account) is None


def test_removing_an_account_keeps_its_mail_and_forgets_its_password(nadia, as_nadia, pymap):
    pymap.deliver(bill())
    check_account(account := pymap.add_to(nadia))
    as_nadia.post(f"/mail/accounts/{account.pk}/remove/")
    assert "its account was removed" in as_nadia.get(Mail.objects.get().get_absolute_url()).text
    undo_last(nadia)
    check_account(again(account))
    assert "Type it again" in again(account).trouble
