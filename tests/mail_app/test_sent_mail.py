"""Of sent mail only the addresses written to are kept, and reading it holds nothing up."""

import io

import pytest

from assistant_site.core.models.history import HistoryEntry
from mail_app import actions
from mail_app.folders import is_sent_folder
from mail_app.models import Correspondent, Mail
from mail_app.sources import sent
from mail_app.sources.fetching import check_account
from mail_app.sources.files import read_mails
from mail_app.sources.imap.client import Mailbox
from mail_app.sources.imap.login import MailboxError, Problem
from mail_app.sources.storage import import_mails
from tests.support.mail import again, imported, letter


def to(address, **headers):
    return letter(f"To {address}", sender="nadia@home.example", To=address, **headers)


def written_to():
    return list(Correspondent.objects.values_list("address", flat=True))


def test_only_the_addresses_in_to_and_cc_are_kept_and_nothing_is_marked(nadia, server):
    server.deliver(
        to("Ben <Ben@One.example>, nadia@home.example", Cc="cy@two.example", Bcc="di@two.example"),
        to("stranger@three.example", Auto_Submitted="auto-replied"),
        to("undisclosed-recipients:;"),
        folder="Отправленные",
    )
    assert check_account(server.add_to(nadia)).error is None
    assert written_to() == ["ben@one.example", "cy@two.example"]
    assert not Mail.objects.exists()
    assert server.flags("Отправленные") == [set()] * 3


def test_a_long_folder_is_read_newest_first_over_several_visits(nadia, dovecot, monkeypatch):
    monkeypatch.setattr(sent, "MAILS_PER_VISIT", 2)
    monkeypatch.setattr(sent, "_MAILS_AT_ONCE", 2)
    dovecot.deliver(*(to(f"{name}@x.example") for name in "abc"), folder="Sent")
    account = dovecot.add_to(nadia)
    assert check_account(account).has_more
    assert written_to() == ["b@x.example", "c@x.example"]
    Correspondent.objects.all().delete()
    dovecot.deliver(to("d@x.example"), folder="Sent")
    assert not check_account(again(account)).has_more
    assert written_to() == ["a@x.example", "d@x.example"]
    dovecot.recreate("Sent", to("e@x.example"))
    check_account(again(account))
    assert "e@x.example" in written_to()


@pytest.mark.parametrize("problem", [Problem.REFUSED, Problem.DROPPED])
def test_a_sent_folder_that_fails_stops_nothing(nadia, dovecot, monkeypatch, problem):
    def fail(*_):
        raise MailboxError(problem)

    monkeypatch.setattr(Mailbox, "headers", fail)
    dovecot.deliver(to("a@x.example"), folder="Sent")
    dovecot.deliver(letter())
    account = dovecot.add_to(nadia)
    checks = [check_account(again(account)) for _ in range(2)]
    assert (Mail.objects.count(), again(account).problem, checks[-1].has_more) == (1, "", False)


def test_removing_the_account_forgets_them_and_adding_it_reads_them_again(nadia, dovecot):
    dovecot.deliver(to("ben@one.example"), folder="Sent")
    account = dovecot.add_to(nadia)
    check_account(account)
    actions.remove_account(user=nadia, account_id=account.pk)
    assert written_to() == []
    assert "ben@one" not in str(list(HistoryEntry.objects.values()))
    check_account(dovecot.add_to(nadia))
    assert written_to() == ["ben@one.example"]


def test_imported_sent_mail_counts_until_its_text_is_wiped(nadia):
    imported(nadia, to("a@x.example"), to("a@x.example", Cc="b@x.example"), folder="Sent Items")
    imported(nadia, to("received@x.example"))
    start, label = b"From 1@xxx Mon Mar 02 09:00:00 2026\n", b"X-Gmail-Labels: Opened,Sent\n"
    mbox = start + b"X-GM-THRID: 1\n" + label + to("c@x.example")
    mbox += start + b"Received: by mx.home.example\n" + label + to("forged@x.example")
    import_mails(user=nadia, mails=read_mails(io.BytesIO(mbox), "takeout.mbox"))
    assert written_to() == ["a@x.example", "b@x.example", "c@x.example"]
    actions.wipe_texts(user=nadia)
    assert written_to() == []


def test_the_folder_is_known_by_its_usual_names():
    names = ["INBOX.Sent", "[Gmail]/Sent Mail", "Gesendet", "已发送", "Enviados", "Itens Enviados"]
    names += ["Éléments envoyés", "Verzonden items", "Posta inviata"]
    assert all(map(is_sent_folder, names))
    assert not any(map(is_sent_folder, ["Consent", "Sent by Ben", "Clients/Sent"]))
