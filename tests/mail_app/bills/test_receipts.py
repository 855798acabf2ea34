"""A receipt offers to tick the bill that it pays, and no other."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from mail_app import actions
from mail_app.judge.batches import judge_all
from mail_app.models import Charge, Mail
from series_app.actions import add_series, generate_occurrence
from series_app.detection import Key
from tasks_app.actions import add_task, finish_task
from tasks_app.models import Membership, Task, TaskList
from tests.support.bills import LETTINGS, billed, decline, offers, receipt, sent, take, written
from tests.support.mail import again, in_days, judged
from tests.support.pages import everything, undo_last
from tests.support.pdfs import carrying, pdf

PAYFLOW = "PayFlow <service@payflow.example>"


def offered_tasks(user):
    return [each.offer.task for each in offers(user, "paid")]


def test_a_receipt_asks_and_one_undoable_click_ticks_the_bill(nadia, as_nadia, as_tom):
    (bill,) = judged(nadia, billed("£812.44"))
    actions.make_task(user=nadia, mail_id=bill.pk)
    judged(nadia, receipt("£812.44"))
    (offer,) = offers(nadia)
    assert "Paid £812.44. Tick it?" in as_nadia.get("/").text
    assert again(bill.task).status == "open"
    before = everything(recorded_only=True)
    assert take(as_tom, offer).status_code == 404
    take(as_nadia, offer)
    assert (again(bill.task).status, offers(nadia)) == ("done", [])
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_a_declined_receipt_does_not_ask_again_when_it_is_judged_again(nadia, as_nadia):
    judged(nadia, billed(), receipt())
    decline(as_nadia, *offers(nadia))
    actions.judge_again(mails=Mail.objects.all())
    judge_all(nadia)
    assert offers(nadia) == []


@pytest.mark.parametrize(
    ("first", "second", "paid"),
    [
        (billed("£40.00"), billed("£86.40", ago=1), receipt()),
        (
            billed(subject="Invoice 7001"),
            billed(subject="Invoice 7002", ago=1),
            receipt(more=" for invoice 7002"),
        ),
        (
            billed(more="Account 440011."),
            billed(more="Account 990022.", ago=1),
            receipt(more=" on account 990022"),
        ),
        (
            billed(subject="Gas bill"),
            billed(subject="Electricity bill", ago=1),
            receipt(more=" for electricity"),
        ),
    ],
    ids=["sum", "number", "account", "service"],
)
def test_of_two_open_bills_the_right_one_is_offered(nadia, first, second, paid):
    _, right, _ = judged(nadia, first, second, paid)
    assert offered_tasks(nadia) == [right.task]


def test_the_late_receipt_of_a_ticked_bill_does_not_pay_the_next(nadia):
    old, new = judged(nadia, billed(ago=30, due_in=28), billed(due_in=28))
    finish_task(user=nadia, task_id=old.task_id)
    judged(nadia, receipt())
    assert (new.task_id != old.task_id, offers(nadia)) == (True, [])


def test_a_receipt_that_was_judged_before_its_bill_still_finds_it(nadia):
    judged(nadia, receipt())
    (bill,) = judged(nadia, billed())
    assert offered_tasks(nadia) == [bill.task]


@pytest.mark.parametrize(
    "paid",
    [
        sent("You sent a payment", "You paid £86.40 to City Water.", sender=PAYFLOW),
        receipt(sender="City Water <receipts+1@stripe.example>"),
        sent("Zahlungseingang", "Wir haben Ihre Zahlung über 86,40 GBP erhalten."),
    ],
    ids=["names the payee", "in the payee's name", "another format"],
)
def test_one_payment_is_offered_once_whoever_confirms_it(nadia, paid):
    bill, _ = judged(nadia, billed(), paid)
    assert offered_tasks(nadia) == [bill.task]
    judged(nadia, receipt(more=" today"))
    assert offered_tasks(nadia) == [bill.task]


def test_what_is_not_its_payment_closes_nothing(nadia):
    judged(nadia, billed(subject="Invoice 7001"))
    add_task(user=nadia, text="Pay City Water")
    judged(
        nadia,
        sent("Payment received", "We received £40.00 towards invoice 7001. £46.40 remains."),
        sent("Your refund", "We have refunded £86.40 for invoice 7001."),
        sent("Your payment", "Your payment of £86.40 for invoice 7001 was declined."),
        receipt(more=" for invoice 7001", dmarc="fail"),
        receipt(more=" for invoice 7001", sender="City Water <billing@city-water.example>"),
        receipt(more=" for invoice 7001", sender="Billing <billing@cityvvater.example>"),
        sent("You sent a payment", "You paid £86.40 to Bright Roofing.", sender=PAYFLOW),
    )
    assert offers(nadia) == []


@pytest.mark.parametrize(
    ("text", "is_offered"),
    [
        ("Pay rent", True),
        ("Оплатить аренду", True),
        ("Pay Harbour Lettings", True),
        ("Transfer 812.44", True),
        ("Pay rent £700", False),
        ("Call Harbour Lettings", False),
        ("Ask about the rent", False),
        ("Pay the water bill", False),
        ("Pay Harbour Dental", False),
    ],
)
def test_a_typed_task_is_offered_on_good_evidence(nadia, text, is_offered):
    task = add_task(user=nadia, text=text, due_on=in_days(2)).subject
    judged(nadia, receipt("£812.44", " for your rent", sender=LETTINGS))
    assert offered_tasks(nadia) == [task] * is_offered


@pytest.mark.parametrize("is_generated", [True, False])
def test_a_receipt_ticks_the_date_of_a_series(nadia, as_nadia, is_generated):
    series = add_series(user=nadia, name="Rent", rule="FREQ=YEARLY", start_on=in_days(2)).subject
    if is_generated:
        generate_occurrence(user=nadia, key=Key(series.pk, in_days(2)))
    judged(nadia, receipt("£812.44", " for your rent", sender=LETTINGS))
    take(as_nadia, *offers(nadia))
    assert list(Task.objects.values_list("text", "status")) == [("Rent", "done")]


def test_the_offer_goes_when_the_date_is_ticked_by_hand(nadia):
    series = add_series(user=nadia, name="Rent", rule="FREQ=YEARLY", start_on=in_days(2)).subject
    judged(nadia, receipt("£812.44", " for your rent", sender=LETTINGS))
    assert len(offers(nadia)) == 1
    task = generate_occurrence(user=nadia, key=Key(series.pk, in_days(2))).subject
    assert len(offers(nadia)) == 1
    finish_task(user=nadia, task_id=task.pk)
    assert offers(nadia) == []


def test_a_bill_without_a_day_is_handled_by_its_receipt(nadia, as_nadia):
    asking = sent("Your water bill", "Your bill comes to £86.40. Please pay it online.", ago=1)
    bill, _ = judged(nadia, asking, receipt())
    take(as_nadia, *offers(nadia))
    assert (bill.needs_answer, again(bill).needs_answer) == (True, False)


def test_an_attached_receipt_pays_an_attached_invoice(nadia):
    invoice = ["Invoice", "Invoice number: 55120", "Amount due: £812.44", f"Due date: {written(9)}"]
    paid = ["Receipt", "Invoice number: 55120", "Amount paid: £812.44", "Total: £812.44"]
    bill, _ = judged(
        nadia,
        carrying({"invoice.pdf": pdf("\n".join(invoice))}, "Document", sender=LETTINGS),
        carrying({"receipt.pdf": pdf("\n".join(paid))}, "Another document", sender=LETTINGS),
    )
    assert offered_tasks(nadia) == [bill.candidate]


def test_the_offer_for_a_shared_task_goes_when_sharing_ends(nadia, tom):
    home = TaskList.objects.create(owner=tom, name="Home")
    share = Membership.objects.create(task_list=home, member=nadia)
    task = add_task(user=tom, text="Pay the water bill", task_list=home).subject
    judged(nadia, receipt())
    assert (offered_tasks(nadia), offers(tom)) == ([task], [])
    share.delete()
    assert offers(nadia) == []


def test_another_members_receipt_pays_none_of_my_bills(nadia, tom):
    judged(nadia, billed())
    judged(tom, receipt())
    assert offers(nadia) == offers(tom) == []


def test_a_receipt_costs_no_more_queries_in_a_larger_mailbox(nadia):
    def cost(amount):
        with CaptureQueriesContext(connection) as queries:
            judged(nadia, receipt(amount))
        return len(queries)

    judged(nadia, billed(), receipt("£1.00"))
    small = cost("£2.00")
    judged(nadia, *(receipt(f"£{days}.00", ago=days) for days in range(50, 80)))
    assert (cost("£3.00"), Charge.objects.count()) == (small, 34)
