"""What a mailbox knows of a sender changes the judgement, for its owner alone."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from mail_app.judge.assessment import Assessment
from mail_app.judge.batches import judge_all
from mail_app.models import Mail
from mail_app.sources.fetching import check_account
from tests.support.judge import PASSED
from tests.support.mail import again, in_days, letter

FAVOUR = "Could you pay the £80 deposit for me by Friday? I can't get into my bank."
BILL = f"Dear Nadia,\n\nYour card bill comes to £118.42. Please pay by {in_days(10):%d %B %Y}."


@pytest.fixture
def tom(tom):
    """A second manager, who needs no leave to reach a server on loopback."""
    tom.is_superuser = True
    tom.save()
    return tom


def fetched(account, subject):
    """Check the account, and return its judged mails of this subject by their sender."""
    check_account(again(account))
    judge_all(account.owner)
    return {mail.sender: mail for mail in Mail.objects.filter(account=account, subject=subject)}


def is_trusted(mail):
    return mail.mark == "matters" and not mail.is_unsure


def test_a_correspondent_is_trusted_where_a_stranger_with_the_same_words_is_not(
    nadia, tom, dovecot, monkeypatch
):
    monkeypatch.setattr(Assessment, "scam", 0.3)  # Words that could be either.
    friend, stranger = "ben.ortiz@gmail.com", "ben.ortis@gmail.com"
    toms = replace(dovecot, username=uuid4().hex)
    dovecot.deliver(letter(sender="nadia@home.example", To=friend), folder="Sent")
    for server in (dovecot, toms):
        for address in (friend, stranger):
            server.deliver(letter("A favour", FAVOUR, sender=f"Ben <{address}>", **PASSED))
    hers = fetched(dovecot.add_to(nadia), "A favour")
    assert is_trusted(hers[friend])
    assert "You have written to this address." in hers[friend].why
    assert not is_trusted(hers[stranger])
    assert not is_trusted(fetched(toms.add_to(tom), "A favour")[friend])


def test_a_bill_from_another_domain_is_not_from_the_bank_that_usually_writes(nadia, tom, dovecot):
    bank, namesake = "cards@northbank.example", "cards@northbankcards.example"
    toms = replace(dovecot, username=uuid4().hex)
    account = dovecot.add_to(nadia)
    check_account(account)
    for days in (100, 70, 40):
        raw = letter(f"Statement {days}", "It is ready.", sender=f"Northbank <{bank}>", **PASSED)
        dovecot.deliver(raw, at=datetime.now(UTC) - timedelta(days))
    for server in (dovecot, toms):
        for address in (bank, namesake):
            server.deliver(letter("Your bill", BILL, sender=f"Northbank <{address}>", **PASSED))
    hers = fetched(account, "Your bill")
    assert "£118.42" in hers[bank].task.text
    assert (is_trusted(hers[namesake]), hers[namesake].task) == (False, None)
    assert "that usually writes to you (northbank.example)" in hers[namesake].why
    assert is_trusted(fetched(toms.add_to(tom), "Your bill")[namesake])
