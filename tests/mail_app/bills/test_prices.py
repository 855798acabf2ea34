"""A sum that differs notably from the last says so, and matters."""

import pytest

from assistant_site.core.web.dates import day_words
from mail_app import actions
from mail_app.models import Mail
from tasks_app.models import Task
from tests.support.bills import billed, receipt, sent, written
from tests.support.mail import bill, in_days, judged

STREAMLY = "Streamly <billing@streamly.example>"


def renewal(amount, ago=0, *, plan="subscription", more=""):
    text = (
        f"Your {plan} renews automatically on {written(20 - ago)} for {amount}. {more}"
        "You don't need to do anything."
    )
    return sent("Your renewal", text, sender=STREAMLY, ago=ago)


def order(amount, ago):
    text = f"Thank you for your order. You paid {amount} by card."
    return sent("Your receipt", text, sender="Paper Boat <shop@paperboat.example>", ago=ago)


def debit(amount, ago):
    text = f"Den Betrag von {amount} für Ihren Vertrag buchen wir wie gewohnt von Ihrem Konto ab."
    return sent("Ihre Rechnung", text, sender="Netzwelt <rechnung@netzwelt.example>", ago=ago)


def test_a_renewal_at_half_as_much_again_matters_and_makes_no_task(nadia, as_nadia):
    old, new = judged(nadia, renewal("£80.00", 365), renewal("£120.00"))
    assert (old.mark, new.mark, new.due_on) == ("neither", "matters", in_days(20))
    assert new.why == f"Up 50%, renews {day_words(in_days(20))}: £120.00, was £80.00."
    assert new.why in as_nadia.get("/").text
    assert not Task.objects.exists()


@pytest.mark.parametrize(
    ("mails", "opening"),
    [
        ([renewal("£618.00", more="Last year's premium was £412.00. ")], "Up 50%"),
        ([debit("1.000,00 €", 30), debit("1.300,00 €", 0)], "Up 30%"),
        ([renewal("£80.00", 30), renewal("£40.00")], "Down 50%"),
        ([receipt("£10.00", ago=61), receipt("£10.00", ago=31), receipt("£15.00")], "Up 50%"),
        ([billed("£80.00", ago=92), billed("£120.00")], "Up 50%, due"),
        (
            [
                renewal("£10.00", 45, plan="Music plan"),
                renewal("£30.00", 30, plan="Storage plan"),
                renewal("£12.00", 14, plan="Music plan"),
            ],
            "Up 20%",
        ),
    ],
)
def test_a_notable_change_opens_the_reason(nadia, mails, opening):
    last = judged(nadia, *mails)[-1]
    assert (last.mark, last.why[: len(opening)]) == ("matters", opening)


@pytest.mark.parametrize(
    "mails",
    [
        [renewal("£80.00", 365), renewal("£83.00")],
        [renewal("£80.00", 365), renewal("$120.00")],
        [renewal("£80.00", 800), renewal("£120.00", 435)],
        [order("£12.00", 30), order("£95.00", 0)],
        [renewal("£10.00", 30, plan="Music plan"), renewal("£30.00", plan="Storage plan")],
        [
            renewal("£10.00", 30, more="Account 440011. "),
            renewal("£30.00", more="Account 990022. "),
        ],
        [renewal("£10.00", 30, plan="monthly plan"), renewal("£99.00", plan="annual plan")],
        [renewal("£10.00", 45), renewal("£30.00", 31), renewal("£10.00", 14), renewal("£30.00")],
        [renewal("£0.01", 365), renewal("£950,000.00")],
    ],
    ids=["small", "currency", "old", "shop", "products", "accounts", "periods", "in turn", "huge"],
)
def test_other_differences_are_no_change_of_price(nadia, mails):
    assert {(mail.mark, "%" in mail.why) for mail in judged(nadia, *mails)} == {("neither", False)}


def test_a_coming_rise_stays_on_today_behind_unhandled_bills(nadia, as_nadia):
    bills = [bill(f"Bill {n}", amount=f"£{n + 1}.50", due_in=3) for n in range(4)]
    *_, risen = judged(nadia, *bills, renewal("£80.00", 365), renewal("£120.00"))
    Mail.objects.update(is_backlog=False)
    assert risen.why in as_nadia.get("/").text


def test_the_owners_lesson_comes_first(nadia):
    _, risen = judged(nadia, renewal("£10.00", 62), renewal("£15.00", 31))
    actions.correct_mail(user=nadia, mail_id=risen.pk, mark="neither")
    (last,) = judged(nadia, renewal("£30.00"))
    assert (last.mark, last.why[:7]) == ("neither", "Up 100%")
