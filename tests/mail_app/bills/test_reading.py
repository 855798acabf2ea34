"""Bills, automatic payments and receipts are told apart, and their sums are read."""

import random
from pathlib import Path

import pytest

from mail_app.bills.reading import read_notice
from mail_app.judge import assess
from mail_app.message import parse
from mail_app.sums import Money, read_money, with_amount
from tests.support.mail import letter

LINES = Path(__file__).with_name("charges.txt").read_text().splitlines()
LABELLED = [line.split(" | ") for line in LINES if not line.startswith("#")]


def label_of(sender, subject, text):
    date = "Tue, 05 Jan 2027 09:00:00 +0000"
    message = parse(letter(subject, text.replace("//", "\n"), sender=sender, Date=date))
    notice = read_notice(assess(message))
    if notice is None:
        return "none"
    if notice.money is None:
        return f"{notice.kind} -"
    before = read_money(notice.stated_before)
    label = f"{notice.kind} {notice.money.cents / 100:.2f} {notice.money.currency}"
    return f"{label} was {before.cents / 100:.2f}" if before else label


def test_labelled_mail_in_nine_languages_is_read_as_labelled():
    read = [(label, label_of(*mail), mail[1]) for label, *mail in LABELLED]
    assert [each for each in read if each[0] != each[1]] == []


@pytest.mark.parametrize(
    ("written", "sign"),
    [("£{}", "£"), ("{} €", "€"), ("EUR {}", "€"), ("{}\u00a0руб.", "₽"), ("R$ {}", "R$")],
)
def test_a_sum_has_one_value_however_its_figures_are_grouped(written, sign):
    chance = random.Random(14)
    for _ in range(200):
        cents = chance.randrange(1, 10 ** chance.randrange(2, 10))
        group, point = chance.choice([",.", ".,", " ,", "\u202f,", "'.", ("", ",")])
        figure = f"{cents // 100:,}".replace(",", group) + f"{point}{cents % 100:02}"
        assert read_money(written.format(figure.removesuffix(f"{point}00"))) == Money(cents, sign)


def test_a_figure_too_long_to_be_a_sum_is_none():
    assert read_money("£" + "9" * 5000) is None


def test_a_bills_sum_replaces_the_one_in_a_tasks_text():
    assert with_amount("Pay £800 rent", "£812.44") == "Pay £812.44 rent"
    assert with_amount("Pay rent", "£812.44") == "Pay rent £812.44"
