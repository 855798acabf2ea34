import logging
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from imapclient import IMAPClient

from mail_app.sources.imap import client
from mail_app.sources.imap.client import connect
from mail_app.sources.imap.login import MailboxError, Problem, Security, is_loopback
from tests.support.mail import letter
from tests.support.mail_servers import PASSWORD
from tests.support.outside import free_port


def problem_with(login):
    with pytest.raises(MailboxError) as raised, connect(login):
        pass
    return raised.value.problem


def test_a_mail_is_read_without_being_marked_or_logged(server, caplog):
    arrived = datetime(2026, 3, 2, 7, 14, tzinfo=UTC)
    server.deliver(letter(text="Wombat"), flags=[r"\Flagged"], at=arrived)
    caplog.set_level(logging.DEBUG)
    with connect(server.login) as mailbox:
        mailbox.open("INBOX")
        (uid,) = mailbox.uids(after=0)
        mail = mailbox.fetch(uid)
        assert mailbox.uids(after=uid) == []
        assert mailbox.last_uid() == uid
        assert mailbox.fetch(uid + 1) is None
    assert b"Wombat" in mail.raw
    assert (mail.filed_at, r"\Flagged" in mail.flags) == (arrived, True)
    assert server.flags() == [{rb"\Flagged"}]
    assert "Wombat" not in caplog.text
    assert PASSWORD not in caplog.text + repr(server.login)


@pytest.mark.parametrize("name", ["Lähetetyt", "账单", "Bills & more", "2026"])
def test_a_folder_keeps_its_name_in_any_script(server, name):
    server.deliver(letter(), folder=name)
    with connect(server.login) as mailbox:
        assert name in [folder.name for folder in mailbox.folders()]
        mailbox.open(name)
        assert len(mailbox.uids(after=0)) == 1


def test_the_junk_folder_is_known_by_attribute_or_by_name(server):
    with connect(server.login) as mailbox:
        assert [each.name for each in mailbox.folders() if each.is_junk] == [server.junk_folder]


def test_only_the_start_of_a_huge_mail_is_downloaded(server, monkeypatch):
    monkeypatch.setattr(client, "MAX_BYTES", 300_000)
    server.deliver(*(letter(text="A long line.\n" * lines) for lines in (21_000, 30_000)))
    with connect(server.login) as mailbox:
        mailbox.open("INBOX")
        large, huge = map(mailbox.fetch, mailbox.uids(after=0))
    assert large.raw.count(b"A long line.") == 21_000
    assert len(huge.raw) == 256 * 1024
    assert huge.size > 390_000


def test_a_wrong_password_and_a_closed_port_are_told_apart(server):
    assert problem_with(replace(server.login, password="wröng")) == Problem.PASSWORD
    assert problem_with(replace(server.login, port=free_port())) == Problem.UNREACHABLE


@pytest.mark.parametrize("security", [Security.TLS, Security.STARTTLS])
def test_a_certificate_must_be_trusted_and_name_the_host(dovecot, security, monkeypatch):
    port = dovecot.tls_port if security == Security.TLS else dovecot.port
    login = replace(dovecot.login, host="localhost", port=port, security=security)
    assert problem_with(login) == Problem.CERTIFICATE
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
    assert problem_with(replace(login, host="127.0.0.1")) == Problem.CERTIFICATE
    with connect(login) as mailbox:
        assert mailbox.open("INBOX")


@pytest.mark.parametrize("security", [Security.TLS, Security.STARTTLS])
def test_a_server_without_tls_is_never_sent_the_password_instead(pymap, security):
    assert problem_with(replace(pymap.login, security=security)) == Problem.NO_TLS


def test_a_server_that_takes_only_oauth_is_said_to(pymap, monkeypatch):
    offered = (b"IMAP4REV1", b"LOGINDISABLED", b"AUTH=XOAUTH2")
    monkeypatch.setattr(IMAPClient, "capabilities", lambda client: offered)
    assert problem_with(pymap.login) == Problem.NEEDS_OAUTH


def test_plain_text_is_for_this_machine_only(pymap, monkeypatch):
    assert all(map(is_loopback, ["localhost", "127.0.0.1", "::1"]))
    assert not any(map(is_loopback, ["127.0.0.1.example", "localhost.example", "192.0.2.1"]))
    monkeypatch.setattr(client, "is_loopback", lambda host: False)
    assert problem_with(pymap.login) == Problem.NO_TLS
