import imaplib
import itertools
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.utils import timezone
from imapclient import IMAPClient

from mail_app import actions, jobs
from mail_app.judge.batches import judge_all
from mail_app.models import Account, Batch, Cursor, Mail
from mail_app.sources import fetching, storage
from mail_app.sources.fetching import check_account
from mail_app.sources.texts import NoText, read_message
from tests.support.mail import again, bill, letter, offer, scam
from tests.support.mail_servers import PASSWORD
from tests.support.outside import free_port


def check(account):
    return check_account(again(account))


def subjects():
    return sorted(Mail.objects.values_list("subject", flat=True))


def days_ago(days):
    return datetime.now(UTC) - timedelta(days)


def test_the_first_fetch_reaches_back_30_days_and_later_ones_take_what_is_new(nadia, server):
    server.deliver(letter("Recent"), at=days_ago(28))
    server.deliver(letter("Old"), at=days_ago(33))
    server.deliver(letter("Junk"), folder=server.junk_folder)
    server.deliver(letter("Elsewhere"), folder="Archive")
    account = server.add_to(nadia)
    assert check(account).added == 2
    server.deliver(letter("New"))
    assert [check(account).added, check(account).added] == [1, 0]
    assert {mail.subject: (mail.is_backlog, mail.is_junk) for mail in Mail.objects.all()} == {
        "Recent": (True, False),
        "Junk": (True, True),
        "New": (False, False),
    }


def test_flags_never_change_whatever_is_done(nadia, server):
    server.deliver(bill())
    server.deliver(offer(), flags=[r"\Seen"])
    check(server.add_to(nadia))
    judge_all(nadia)
    for mail in Mail.objects.all():
        actions.remember_mail(user=nadia, mail_id=mail.pk)
        actions.correct_mail(user=nadia, mail_id=mail.pk, mark="scam warning")
        actions.handle_mail(user=nadia, mail_id=mail.pk)
    assert server.flags() == [set(), {rb"\Seen"}]


def test_a_recreated_folder_loses_and_doubles_nothing(nadia, server):
    server.deliver(letter("One"), letter("Two"), folder="Post")
    account = server.add_to(nadia, folders=["Post"])
    check(account)
    two = Mail.objects.get(subject="Two")
    actions.correct_mail(user=nadia, mail_id=two.pk, mark="matters")
    server.recreate("Post", letter("Three"), letter("Four"), letter("Two"))
    assert "Hi." in read_message(two).text
    assert check(account).added == 2
    assert subjects() == ["Four", "One", "Three", "Two"]
    assert (again(two).mark, again(two).uid) == ("matters", two.uid + 1)
    assert not Mail.objects.get(subject="Three").is_backlog


def test_another_mailbox_starts_with_new_cursors(nadia, dovecot):
    other = replace(dovecot, username=dovecot.username + "2")
    dovecot.deliver(letter("One"))
    other.deliver(letter("Two"))
    account = dovecot.add_to(nadia)
    check(account)
    with other.client() as client:  # Even where the two servers happen to agree on this.
        Cursor.objects.update(uid_validity=client.select_folder("INBOX")[b"UIDVALIDITY"])
    Account.objects.update(username=other.username)
    assert check(account).added == 1


def test_a_move_to_junk_is_the_same_mail_and_it_is_judged_again(nadia, server):
    server.deliver(scam())
    account = server.add_to(nadia)
    check(account)
    judge_all(nadia)
    server.move_all("INBOX", server.junk_folder)
    assert check(account).added == 0
    mail = Mail.objects.get()
    assert (mail.folder, mail.is_junk, judge_all(nadia)) == (server.junk_folder, True, 1)


def test_a_junk_flag_set_later_is_noticed(nadia, dovecot):
    dovecot.deliver(offer())
    account = dovecot.add_to(nadia)
    junk = []
    for flag in ("$Junk", "NonJunk"):
        check(account)
        with dovecot.client() as client:
            client.add_flags(client.search(), [flag])
        check(account)
        junk.append(Mail.objects.get().is_junk)
    assert junk == [True, False]


def test_one_mail_under_several_labels_is_one_mail(nadia, server):
    for folder in ("INBOX", "Bills", "Quarantine"):
        server.deliver(bill(), folder=folder)
    account = server.add_to(
        nadia, folders=["Quarantine", "INBOX", "Bills"], junk_folder="Quarantine"
    )
    assert check(account).added == 1
    assert Mail.objects.get().is_junk


def test_an_archived_mail_is_found_again_and_a_deleted_one_says_why_not(nadia, dovecot):
    dovecot.deliver(bill())
    check(dovecot.add_to(nadia))
    dovecot.move_all("INBOX", "Everything")
    assert "£118.42" in read_message(Mail.objects.get()).text
    dovecot.recreate("Everything")
    with pytest.raises(NoText, match="no longer on the server"):
        read_message(Mail.objects.get())
    judge_all(nadia)
    assert "text was gone" in Mail.objects.get().why


def test_a_message_id_is_never_read_as_a_command(nadia, server):
    odd = '<(odd)%"*"é-2026-bill@water.example{9}'
    server.deliver(f"Message-ID: {odd}\n".encode() + letter("Odd", Message_ID=None), letter())
    check(server.add_to(nadia))
    server.move_all("INBOX", "Archive")
    assert read_message(Mail.objects.get(subject="Odd")).subject == "Odd"


class Killed(BaseException):
    """Nothing catches it, so no code of ours tidies up."""


@pytest.mark.django_db(transaction=True)
def test_a_kill_at_each_step_then_a_resume_loses_and_doubles_nothing(nadia, server, monkeypatch):
    monkeypatch.setattr(fetching, "MAILS_PER_TRANSACTION", 1)
    server.deliver(bill(), offer())
    server.deliver(scam(), folder=server.junk_folder)
    account = server.add_to(nadia)
    send = imaplib.IMAP4._command
    for last_step in itertools.count():
        steps = itertools.count()

        def step(steps=steps, last_step=last_step):
            if next(steps) == last_step:
                raise Killed

        def before_a_write(execute, sql, *rest, step=step):
            if sql.startswith(("INSERT", "UPDATE", "DELETE")):
                step()
            return execute(sql, *rest)

        with monkeypatch.context() as patch, connection.execute_wrapper(before_a_write):
            patch.setattr(imaplib.IMAP4, "_command", lambda *all, step=step: step() or send(*all))
            try:
                check(account)
                break
            except Killed:
                pass
        check(account)
        assert len(subjects()) == len(set(subjects())) == 3
        Mail.objects.all().delete()
        Cursor.objects.all().delete()
    assert last_step > 20


@pytest.mark.parametrize("error", [imaplib.IMAP4.error, ConnectionResetError, TypeError])
def test_a_mail_that_cannot_be_had_is_shown_and_holds_up_no_other(
    nadia, as_nadia, pymap, monkeypatch, error
):
    pymap.deliver(letter("One"), letter("Broken"), letter("Three"))
    account, fetch = pymap.add_to(nadia), IMAPClient.fetch

    def failing(client, *asked):
        if b"Broken" in repr(answer := fetch(client, *asked)).encode():
            raise error
        return answer

    with monkeypatch.context() as patch:
        patch.setattr(IMAPClient, "fetch", failing)
        check(account)
        check(account)
    assert subjects() == ["One", "Three"]
    assert "1 mail in INBOX could not be read" in as_nadia.get("/mail/accounts/").text
    assert check(account).added == 1
    assert "could not be read" not in as_nadia.get("/mail/accounts/").text


def test_a_server_may_leave_out_the_date_and_the_size(nadia, pymap, monkeypatch):
    pymap.deliver(bill())
    fetch = IMAPClient.fetch
    monkeypatch.setattr(
        IMAPClient, "fetch", lambda client, uids, items: fetch(client, uids, items[:1])
    )
    assert check(pymap.add_to(nadia)).added == 1


def test_a_mail_whose_body_the_server_leaves_out_is_asked_for_again(nadia, pymap, monkeypatch):
    pymap.deliver(bill())
    account, fetch = pymap.add_to(nadia), IMAPClient.fetch
    with monkeypatch.context() as patch:
        patch.setattr(IMAPClient, "fetch", lambda client, uids, _: fetch(client, uids, ["FLAGS"]))
        assert check(account).added == 0
    assert check(account).added == 1


def test_the_client_names_itself_where_the_server_asks(nadia, dovecot, monkeypatch):
    names = []
    monkeypatch.setattr(IMAPClient, "id_", lambda client, fields: names.append(fields["name"]))
    check(dovecot.add_to(nadia))
    assert names == ["Forenoon"]


def test_a_failing_account_says_why_backs_off_and_stops_no_other(nadia, as_nadia, pymap):
    pymap.deliver(bill())
    wrong = pymap.add_to(nadia, name="Work", username="nobody")
    right = pymap.add_to(nadia, folders=["Gone", "INBOX"])
    while jobs.fetch_is_due():
        jobs.fetch()
    check(wrong)

    def minutes_to_wait(account):
        return round((again(account).next_check_at - timezone.now()) / timedelta(minutes=1))

    assert (minutes_to_wait(wrong), minutes_to_wait(right), subjects()) == (
        20,
        5,
        ["Your water bill"],
    )
    page = as_nadia.get("/mail/accounts/").text
    assert "refused the user name or password" in page
    assert "could not be opened" in page
    as_nadia.post("/mail/accounts/check/")
    assert jobs.fetch_is_due()


@pytest.mark.parametrize("uses_model", [False, True])
def test_mail_waits_for_its_server_without_calling_on_it(
    nadia, pymap, model_server, time_machine, uses_model
):
    pymap.deliver(bill())
    check(account := pymap.add_to(nadia))
    if uses_model:
        actions.set_consent(user=nadia, account_id=account.pk, allowed=True)
    Account.objects.update(port=free_port())
    assert judge_all(nadia) == 0
    assert "could not be reached" in Batch.objects.get().reason
    time_machine.move_to(timezone.now() + timedelta(days=1))
    check(account)
    assert not jobs.judge_is_due()
    Account.objects.update(port=pymap.port)
    check(account)
    assert jobs.judge_is_due()


def test_mail_stops_waiting_for_an_account_that_is_removed(nadia, pymap):
    pymap.deliver(bill())
    check(account := pymap.add_to(nadia))
    Account.objects.update(port=free_port())
    judge_all(nadia)
    actions.remove_account(user=nadia, account_id=account.pk)
    assert judge_all(nadia) == 1


def test_a_long_fetch_is_done_in_turns(nadia, pymap, monkeypatch):
    monkeypatch.setattr(fetching, "MAILS_PER_VISIT", 2)
    monkeypatch.setattr(fetching, "MAILS_PER_TRANSACTION", 2)
    pymap.deliver(*(letter(f"Mail {number}") for number in range(3)))
    pymap.add_to(nadia)
    jobs.fetch()
    assert (len(subjects()), jobs.fetch_is_due()) == (2, True)
    jobs.fetch()
    assert (len(subjects()), jobs.fetch_is_due()) == (3, False)


@pytest.mark.django_db(transaction=True)
def test_neither_text_nor_password_is_anywhere_in_the_data_folder(nadia, as_nadia, pymap, settings):
    if connection.vendor != "sqlite":
        pytest.skip("this database is not in the data folder")
    pymap.deliver(bill(more="Our wombat Zebedee says hello: https://brightwater.example/numbat"))
    check(pymap.add_to(nadia))
    judge_all(nadia)
    mail = Mail.objects.get()
    assert "Zebedee" in as_nadia.get(mail.get_absolute_url()).text
    actions.correct_mail(user=nadia, mail_id=mail.pk, group="Water")
    actions.make_task(user=nadia, mail_id=mail.pk)

    def stored():
        files = (path for path in settings.DATA_DIR.rglob("*") if path.is_file())
        return b"".join(path.read_bytes() for path in files).lower()

    assert b"118.42" in stored()
    assert [word for word in (b"zebedee", b"numbat", PASSWORD.encode()) if word in stored()] == []
    actions.remember_mail(user=nadia, mail_id=mail.pk)
    assert b"zebedee" in stored()


def test_a_date_of_arrival_without_a_zone_holds_up_nothing(nadia, pymap, monkeypatch):
    pymap.deliver(bill())
    monkeypatch.setattr(
        "imapclient.response_parser.parse_to_datetime",
        lambda *_, **__: days_ago(1).replace(tzinfo=None),
    )
    assert check(pymap.add_to(nadia)).added == 1


def test_a_mail_that_can_no_longer_be_parsed_is_still_judged(nadia, pymap, monkeypatch):
    pymap.deliver(bill())
    check(pymap.add_to(nadia))
    monkeypatch.setattr(storage, "parse", lambda *_, **__: [][0])
    assert judge_all(nadia) == 1
