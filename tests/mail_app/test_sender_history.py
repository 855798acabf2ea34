"""A sender's history is made of the owner's earlier mail, and cannot be bought."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from uuid import uuid4

import pytest

from mail_app.judge import SenderHistory
from mail_app.judge.sender_histories import sender_histories
from mail_app.models import Mail
from mail_app.sources.fetching import check_account
from tests.support.mail import letter

NOW = datetime.now(UTC)
BANK = "Northbank <cards@mail.northbank.co.uk>"
FOR_MONTHS = (100, 70, 10)


def arrived(user, sender, *days_ago, **fields):
    """Store a mail for each age, and return the last."""
    name, _, address = sender.rstrip(">").partition(" <")
    fields |= {"owner": user, "sender": address, "sender_name": name, "sent_at": NOW}
    return Mail.objects.bulk_create(
        Mail(identity=uuid4().hex, arrived_at=NOW - timedelta(days), **fields) for days in days_ago
    )[-1]


def history_of(user, sender, days_ago=0):
    mail = arrived(user, sender, days_ago)
    return sender_histories(user, [mail])[mail.pk]


def test_a_domain_is_known_by_its_earlier_mail_and_free_mail_by_its_address(nadia):
    arrived(nadia, BANK, *FOR_MONTHS)
    arrived(nadia, "Ana <ana@gmail.com>", *FOR_MONTHS)
    known = SenderHistory(days_known=100, mails_before=3)
    assert history_of(nadia, "Loans <loans@Northbank.co.uk>") == known
    assert history_of(nadia, "Ana <ana@gmail.com>") == known
    assert history_of(nadia, "Ana <ana2@gmail.com>") == SenderHistory()
    assert history_of(nadia, "Shop <shop@other.co.uk>") == SenderHistory()
    assert history_of(nadia, BANK, 80) == SenderHistory(days_known=20, mails_before=1)


def test_scams_junk_and_another_members_mail_count_for_nothing(nadia, tom):
    arrived(nadia, BANK, *FOR_MONTHS, mark="scam warning")
    arrived(nadia, BANK, *FOR_MONTHS, is_junk=True)
    arrived(tom, BANK, *range(10, 200))
    assert history_of(nadia, "Northbank <cards@northbank.example>") == SenderHistory()
    assert history_of(nadia, BANK) == SenderHistory()


def test_a_burst_counts_as_one_mail(nadia):
    arrived(nadia, BANK, 100, 99.9, 99.8, 99, 98)
    assert history_of(nadia, BANK).mails_before == 1


def test_a_forged_date_buys_no_standing(nadia, dovecot):
    dates = [format_datetime(NOW - timedelta(days)) for days in (*FOR_MONTHS, 0)]
    dovecot.deliver(*(letter(date, sender=BANK, Date=date) for date in dates))
    assert check_account(dovecot.add_to(nadia)).added == 4
    histories = sender_histories(nadia, list(Mail.objects.all())).values()
    assert {history.days_known for history in histories} == {0}


@pytest.mark.parametrize(
    ("usual", "ages", "name", "domain"),
    [
        (BANK, FOR_MONTHS, "NORTH BANK", "northbank.co.uk"),
        ("Сбербанк <info@sberbank.ru>", FOR_MONTHS, "Сбербанк", "sberbank.ru"),
        (BANK, (30, 20, 10), "Northbank", ""),
        (BANK, (100, 99, 98), "Northbank", ""),
        ("Northbank <northbank@gmail.com>", FOR_MONTHS, "Northbank", ""),
        ("Ana Ruiz <ana@ruiz.example>", FOR_MONTHS, "Ana Ruiz", ""),
        ("Support <support@larch.example>", FOR_MONTHS, "Support", ""),
    ],
)
def test_only_an_organisations_long_used_name_has_a_usual_domain(nadia, usual, ages, name, domain):
    arrived(nadia, usual, *ages)
    arrived(nadia, f"{name} <hello@elsewhere.example>", 1)  # A harmless first mail changes nothing.
    assert history_of(nadia, f"{name} <pay@elsewhere.example>").usual_domain == domain


def test_a_name_that_comes_from_two_domains_has_no_usual_one(nadia):
    arrived(nadia, BANK, *FOR_MONTHS)
    arrived(nadia, "Northbank <news@northbank.example>", *FOR_MONTHS)
    assert history_of(nadia, "Northbank <pay@elsewhere.example>").usual_domain == ""


def test_a_whole_batch_takes_four_queries(nadia, django_assert_num_queries):
    arrived(nadia, BANK, *range(1, 200))
    stranger = arrived(nadia, "Northbank <pay@elsewhere.example>", 0)
    mails = list(Mail.objects.order_by("arrived_at"))
    with django_assert_num_queries(4):
        histories = sender_histories(nadia, mails)
    assert histories[stranger.pk].is_established
    assert not histories[mails[60].pk].is_established
