"""Servers that stall, refuse or cannot search. No mail is lost, misjudged or held up by another."""

import socket
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest
from django.apps import apps

from assistant_site.core import llm
from assistant_site.core.models import PrivateAddress
from assistant_site.server.jobs import JOBS
from assistant_site.server.worker import work
from mail_app import actions, jobs
from mail_app.judge.batches import judge_all
from mail_app.models import Account, Batch, Mail
from mail_app.models.accounts import FormerPlace
from mail_app.sources.fetching import check_account
from mail_app.sources.imap import client
from mail_app.sources.imap.login import Security
from mail_app.sources.texts import NoText, read_message
from memory_app.models import Memory
from tests.support.mail import again, bill, imported, letter, offer
from tests.support.mail_relay import chatter, drip, flood, hang_up, relay_to, saying, silence
from tests.support.mail_servers import PASSWORD
from tests.support.pages import toast, undo_last
from tests.support.server import wait_for

UNAVAILABLE = saying("TAG NO [UNAVAILABLE] Backend down")


@pytest.fixture
def relay(dovecot):
    with relay_to(dovecot) as relay:
        yield relay


@pytest.fixture
def account(nadia, relay):
    return relay.front.add_to(nadia)


@pytest.fixture
def impatient(monkeypatch):
    def allow(**seconds):
        monkeypatch.setattr(client, "IN_BACKGROUND", replace(client.IN_BACKGROUND, **seconds))

    return allow


def check(account):
    return check_account(again(account))


def marks():
    return dict(Mail.objects.values_list("subject", "mark"))


@pytest.mark.parametrize("stall", [silence, chatter, drip])
@pytest.mark.parametrize("step", ["GREETING", "CAPABILITY", "LOGIN", "EXAMINE", "FETCH"])
def test_a_server_that_stalls_at_any_step_is_left_and_nothing_is_lost(
    account, dovecot, relay, impatient, step, stall
):
    dovecot.deliver(bill())
    relay.rules = {step: stall}
    impatient(step_seconds=0.2)
    assert check(account).error.problem == "timed_out"
    relay.rules = {}
    impatient(step_seconds=30)
    assert check(account).added == 1


def test_a_tls_handshake_that_never_ends_is_left(nadia, relay, impatient):
    def endless_record(peer, tag):
        peer.sendall(b"\x16\x03\x03\x3f\xff")
        drip(peer, tag)

    relay.rules = {"GREETING": endless_record}
    impatient(step_seconds=0.3)
    assert check(relay.front.add_to(nadia, security="tls")).error.problem == "timed_out"


def test_the_whole_visit_has_a_deadline_too(account, relay, impatient):
    relay.rules = {"LIST": chatter}
    impatient(step_seconds=3600, visit_seconds=0.3)
    assert check(account).error.problem == "timed_out"


@pytest.mark.parametrize("answer", [flood, saying("* LIST () NIL {99999999999}")])
def test_an_endless_answer_is_cut_off_before_it_fills_memory(account, relay, impatient, answer):
    relay.rules = {"LIST": answer}
    impatient(step_seconds=3600, visit_seconds=3600)
    assert check(account).error.problem == "timed_out"


def test_health_tells_of_a_stalling_server_until_it_answers(account, relay, impatient, as_nadia):
    relay.rules = {"CAPABILITY": chatter}
    impatient(step_seconds=0.2)
    check(account)
    health = as_nadia.get("/healthz").json()
    assert (health["status"], health["stuck_jobs"]) == ("degraded", ["fetch mail"])
    relay.rules = {}
    impatient(step_seconds=30)
    check(account)
    assert as_nadia.get("/healthz").json()["status"] == "ok"


def test_however_slow_a_server_is_each_visit_gets_further(nadia, account, dovecot, monkeypatch):
    monkeypatch.setattr(client.Mailbox, "is_time_to_leave", True)
    dovecot.deliver(letter("One"), letter("Two"))
    dovecot.deliver(offer(), folder=dovecot.junk_folder)
    visits = [check(account) for _ in range(3)]
    assert [(each.added, each.has_more, each.error) for each in visits] == [
        (1, True, None),
        (1, True, None),
        (1, False, None),
    ]
    assert judge_all(nadia) == 3


@pytest.mark.parametrize("answer", [UNAVAILABLE, saying("TAG NO Oops"), hang_up])
@pytest.mark.parametrize("step", ["LOGIN", "EXAMINE", "FETCH"])
def test_a_mail_that_the_server_withholds_waits_and_is_then_judged_on_its_text(
    nadia, account, dovecot, relay, step, answer
):
    dovecot.deliver(bill("Hello"))
    check(account)
    relay.rules = {step: answer}
    assert (judge_all(nadia), jobs.judge_is_due()) == (0, False)
    assert Batch.objects.get().reason.startswith("Home: The")
    relay.rules = {}
    check(account)
    judge_all(nadia)
    assert marks() == {"Hello": "matters"}


@pytest.mark.parametrize("step", ["LIST", "EXAMINE .Everything", "SEARCH"])
def test_a_moved_mail_is_not_gone_while_a_folder_cannot_be_searched(
    nadia, account, dovecot, relay, step
):
    dovecot.deliver(bill())
    check(account)
    dovecot.move_all("INBOX", "Everything")
    relay.rules = {step: UNAVAILABLE}
    assert judge_all(nadia) == 0


def test_a_mail_whose_folder_was_deleted_is_gone(nadia, dovecot):
    dovecot.deliver(bill(), folder="Post")
    check(dovecot.add_to(nadia, folders=["Post"]))
    with dovecot.client() as provider:
        provider.delete_folder("Post")
    assert judge_all(nadia) == 1


@pytest.mark.parametrize("answer", [UNAVAILABLE, hang_up])
def test_mails_that_are_never_delivered_keep_no_other_from_the_judge(
    nadia, account, dovecot, relay, answer
):
    dovecot.deliver(letter("One"), letter("Two"), bill("Three"))
    check(account)
    relay.rules = {"FETCH [12] .BODY": answer}
    for _ in range(3):
        judge_all(nadia)
        check(account)
    assert marks() == {"One": "", "Two": "", "Three": "matters"}


@pytest.mark.django_db(transaction=True)
def test_a_model_that_is_slow_to_answer_delays_no_mail_of_the_built_in_judge(
    nadia, tom, model_server, monkeypatch
):
    actions.set_consent(user=nadia, account_id=None, allowed=True)
    imported(nadia, offer())
    judged_meanwhile = []

    def think_until_toms_mail_is_judged(*question, **options):
        imported(tom, bill())
        judged = Mail.objects.filter(owner=tom, mark="matters")
        judged_meanwhile.append(wait_for(judged.exists, "Tom's mail"))
        raise llm.Failed(llm.Cause.TIMED_OUT)

    monkeypatch.setattr(llm, "ask", think_until_toms_mail_is_judged)
    failed = work([job for job in JOBS if job.name == "judge mail"], should_stop=lambda: False)
    assert (failed, judged_meanwhile) == ([], [True])


def test_nothing_is_remembered_while_the_server_is_down(nadia, as_nadia, account, dovecot, relay):
    dovecot.deliver(bill(more="The meter is behind the shed."))
    check(account)
    judge_all(nadia)
    remember = f"/mail/{Mail.objects.get().pk}/remember/"
    relay.rules = {"GREETING": hang_up}
    assert toast(as_nadia.post(remember)).startswith("Nothing was remembered")
    assert not Memory.objects.exists()
    relay.rules = {}
    as_nadia.post(remember)
    assert "behind the shed" in Memory.objects.get().text


def test_remembering_a_deleted_mail_says_that_only_its_summary_is_kept(nadia, account, dovecot):
    dovecot.deliver(bill())
    check(account)
    dovecot.move_all("INBOX", "Everything")
    dovecot.recreate("Everything")
    outcome = actions.remember_mail(user=nadia, mail_id=Mail.objects.get().pk)
    assert "only the summary" in outcome.message


@pytest.mark.parametrize("how", ["undo", "add again"])
def test_old_mail_can_be_read_when_its_removed_account_is_back(nadia, dovecot, time_machine, how):
    dovecot.deliver(bill("Hello"), letter(text="Wombat", Message_ID=None))
    check(account := dovecot.add_to(nadia))
    time_machine.move_to(datetime.now(UTC) + timedelta(days=40))
    actions.remove_account(user=nadia, account_id=account.pk)
    judge_all(nadia)
    if how == "undo":
        undo_last(nadia)
        with pytest.raises(NoText, match="Type it again"):
            read_message(Mail.objects.first())
        actions.save_account(user=nadia, account=again(account), password=PASSWORD)
    else:
        account = dovecot.add_to(nadia)
    check(account)
    assert judge_all(nadia) == 2
    texts = "".join(read_message(mail).text for mail in Mail.objects.all())
    assert "£118.42" in texts
    assert "Wombat" in texts


@pytest.mark.parametrize("undone", ["before", "after"])
def test_an_upgrade_links_the_mail_of_an_account_that_was_removed(nadia, dovecot, undone):
    imported(nadia, offer())
    dovecot.deliver(bill())
    check(account := dovecot.add_to(nadia))
    actions.remove_account(user=nadia, account_id=account.pk)
    FormerPlace.objects.all().delete()
    if undone == "before":
        undo_last(nadia)
    import_module("mail_app.migrations.0003_link_mail_of_removed_accounts").link_mail(apps, None)
    if undone == "after":
        undo_last(nadia)
    assert [mail.subject for mail in again(account).mail_set.all()] == ["Your water bill"]


def test_a_removed_accounts_mail_goes_to_no_other_mailbox_or_member(nadia, tom, dovecot):
    dovecot.deliver(bill())
    check(account := dovecot.add_to(nadia))
    actions.remove_account(user=nadia, account_id=account.pk)
    dovecot.add_to(nadia, username="another")
    dovecot.add_to(tom)
    assert Mail.objects.get().account is None


def test_an_empty_folder_is_not_searched_as_proton_bridge_would_refuse(account, dovecot, relay):
    relay.rules = {"EMPTY .*(SEARCH|FETCH)": saying("TAG NO no such message")}
    assert check(account).error is None
    dovecot.deliver(bill())
    assert (check(account).added, again(account).trouble) == (1, "")


@pytest.mark.parametrize(
    "answer",
    [
        "ALL",
        saying("TAG NO [CANNOT] Unsupported search criterion"),
        saying("* SEARCH\r\nTAG OK Done"),
    ],
)
def test_a_moved_mail_is_found_where_headers_cannot_be_searched(account, dovecot, relay, answer):
    dovecot.deliver(bill())
    check(account)
    dovecot.move_all("INBOX", "Archive")
    dovecot.deliver(*(letter(f"Later {number}") for number in range(25)), folder="Archive")
    relay.rules = {r"HEADER Message-ID \S+": answer}
    assert "£118.42" in read_message(Mail.objects.get()).text


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"LOGIN": UNAVAILABLE}, "unavailable for now"),
        ({"LOGIN": saying("TAG NO Too many simultaneous connections")}, "unavailable for now"),
        ({"GREETING": saying("* BYE Down for repairs")}, "unavailable for now"),
        ({"LOGIN": saying("TAG NO [AUTHENTICATIONFAILED] No")}, "user name or password"),
    ],
)
def test_passing_trouble_at_login_is_not_called_a_wrong_password(account, relay, rules, words):
    relay.rules = rules
    check(account)
    assert words in again(account).trouble


@pytest.mark.parametrize("address", ["n@gmx.de", "n@web.de", "n@yandex.ru"])
def test_a_refused_login_says_where_imap_must_be_switched_on(nadia, relay, address):
    relay.rules = {"LOGIN": saying("TAG NO authentication failed")}
    check(account := relay.front.add_to(nadia, username=address))
    assert "switch IMAP on" in again(account).trouble


def test_a_user_name_is_quoted(nadia, relay):
    relay.rules = {"LOGIN": saying("TAG NO Enough")}
    check(relay.front.add_to(nadia, username='HOME\\Anna "B" Ruiz'))
    assert r'LOGIN "HOME\\Anna \"B\" Ruiz" "' in relay.caught[0]


def test_a_folder_that_is_listed_without_quotes_keeps_its_spaces(account, relay):
    listed = (
        '* LIST () "/" INBOX\r\n* LIST (\\Sent) "/" Sent Items\r\n* LIST () NIL 007\r\nTAG OK .'
    )
    relay.rules = {"LIST": saying(listed)}
    check(account)
    names = [folder["name"] for folder in again(account).server_folders]
    assert names == ["INBOX", "Sent Items", "007"]


@pytest.mark.parametrize("banner", ["SSH-2.0-Wombat_9", "220 wombat ESMTP", "* NO Wombat"])
def test_another_services_banner_is_never_shown(account, relay, banner):
    relay.rules = {"GREETING": saying(banner)}
    check(account)
    assert "not an IMAP server" in again(account).trouble
    assert "wombat" not in again(account).trouble.lower()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_members_server_on_this_network_is_contacted_only_with_leave(
    nadia, tom, as_tom, dovecot, relay, host
):
    dovecot.deliver(bill())
    typed = {"username": dovecot.username, "password": PASSWORD, "security": "none"}
    typed |= {"host": host, "port": relay.front.port, "test": "yes"}
    assert "own network" in as_tom.post("/mail/accounts/new/", typed).text
    account = relay.front.add_to(tom, host=host)
    assert (check(account).error.problem, relay.connections) == ("private", 0)
    assert again(account).failures == 0
    PrivateAddress.objects.update(is_allowed=True)
    assert check(account).added == 1
    PrivateAddress.objects.update(is_allowed=False)
    assert "own network" in as_tom.get(Mail.objects.get().get_absolute_url()).text
    assert (judge_all(tom), relay.connections) == (0, 1)


def test_in_a_container_protons_preset_reaches_the_bridge_outside(
    as_nadia, dovecot, settings, monkeypatch
):
    settings.BRIDGE_HOST = "bridge.test"
    as_nadia.post("/mail/accounts/new/", {"username": "n@proton.me", "password": PASSWORD})
    account = Account.objects.get()
    assert (account.host, account.port, account.security) == ("bridge.test", 1143, Security.NONE)
    here = socket.getaddrinfo("127.0.0.1", dovecot.port, type=socket.SOCK_STREAM)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: here)
    assert check(account).error is None
