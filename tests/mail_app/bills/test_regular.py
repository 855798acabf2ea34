"""Bills join their series, regular ones offer to become one, and a missing one is mentioned."""

from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from mail_app import actions
from mail_app.bills import regular
from mail_app.models import Account, Mail
from series_app.actions import add_series, generate_occurrence
from series_app.detection import Key
from series_app.models import Series
from tasks_app.models import Membership, Task, TaskList
from tests.support.bills import billed, decline, offers, receipt, sent, take, written
from tests.support.mail import in_days, judged
from tests.support.pages import everything, undo_last


def tasks():
    return list(Task.objects.order_by("pk").values_list("text", "due_on", "status"))


def water_series(user, name="Pay the water bill", **fields):
    fields = {"rule": "FREQ=MONTHLY;INTERVAL=3", "start_on": in_days(6), **fields}
    return add_series(user=user, name=name, **fields).subject


@pytest.mark.parametrize("standing", ["not yet asked", "asked", "generated"])
def test_a_bill_gives_its_series_task_its_sum_and_day(nadia, as_nadia, standing):
    series = water_series(nadia, lead_days=0 if standing == "not yet asked" else 7)
    if standing == "generated":
        generate_occurrence(user=nadia, key=Key(series.pk, in_days(6)))
    untouched = tasks()
    judged(nadia, billed())
    assert tasks() == untouched
    before = everything(recorded_only=True)
    take(as_nadia, *offers(nadia))
    assert tasks() == [("Pay the water bill £86.40", in_days(10), "open")]
    undo_last(nadia)
    assert everything(recorded_only=True) == before


@pytest.mark.parametrize(
    ("lines", "is_the_rent"),
    [
        ("Plan £39.50\n\nLine rental £6.00", False),
        ("Units £43.50\n\nMeter rent £2.00", False),
        ("Van rental £45.50", False),
        ("Rent £43.50\n\nKey £2.00", True),
    ],
)
def test_a_small_item_or_a_hired_thing_does_not_make_a_bill_the_rent(nadia, lines, is_the_rent):
    water_series(nadia, name="Pay rent")
    text = f"{lines}\n\nTotal to pay £45.50\n\nPlease pay £45.50 by {written(8)}."
    judged(nadia, sent("Your bill is ready", text, sender="Lark <billing@lark.example>"))
    assert (bool(offers(nadia)), Task.objects.exists()) == (is_the_rent, not is_the_rent)


def test_needs_you_asks_of_a_bill_once_and_marking_all_handled_leaves_its_offer(nadia, as_nadia):
    water_series(nadia)
    (bill,) = judged(nadia, billed())
    page = as_nadia.get("/mail/?show=needs-you").text
    assert "has come" in page
    assert f'id="mail-{bill.pk}"' not in page
    assert "No mail needs you" not in page
    as_nadia.post(f"{reverse('mail:handle_all')}?show=needs-you", {"newest": bill.pk})
    assert len(offers(nadia)) == 1


def test_a_bill_its_reminders_and_its_receipt_share_the_series_task(nadia, as_nadia):
    water_series(nadia)
    judged(nadia, billed(subject="Invoice 7001", ago=3, due_in=13))
    judged(nadia, billed(subject="Reminder: invoice 7001"))
    take(as_nadia, *offers(nadia))
    judged(nadia, billed(subject="Second reminder: invoice 7001", ago=1, due_in=11), receipt())
    take(as_nadia, *offers(nadia))
    assert tasks() == [("Pay the water bill £86.40", in_days(10), "done")]
    assert not any(mail.needs_answer for mail in Mail.objects.all())


def test_two_members_bills_on_one_shared_task_stay_apart(nadia, tom):
    home = TaskList.objects.create(owner=nadia, name="Home")
    Membership.objects.create(task_list=home, member=tom)
    water_series(nadia, task_list=home)
    for member, ago in ((nadia, 3), (tom, 2)):
        (bill,) = judged(member, billed(subject="Invoice 7001", ago=ago, due_in=10 + ago))
        actions.make_task(user=member, mail_id=bill.pk)
    toms = list(Mail.objects.filter(owner=tom).values())
    (reminder,) = judged(nadia, billed(subject="Reminder: invoice 7001", ago=0, due_in=15))
    assert (reminder.task, reminder.conversation_size) == (Task.objects.get(), 2)
    actions.split_mail(user=nadia, mail_id=reminder.pk)
    assert (list(Mail.objects.filter(owner=tom).values()), offers(tom)) == (toms, [])


def test_making_a_task_of_the_bill_makes_the_series_one(nadia):
    water_series(nadia)
    (bill,) = judged(nadia, billed())
    actions.make_task(user=nadia, mail_id=bill.pk)
    assert tasks() == [("Pay the water bill £86.40", in_days(10), "open")]


def test_a_declined_bill_gets_its_own_task_and_so_does_the_next(nadia, as_nadia):
    water_series(nadia)
    judged(nadia, billed())
    decline(as_nadia, *offers(nadia))
    judged(nadia, billed("£90.00", ago=0))
    assert ([status for *_, status in tasks()], offers(nadia)) == (["candidate"] * 2, [])


def test_a_second_bill_for_one_date_is_not_hidden(nadia):
    water_series(nadia)
    first, second = judged(nadia, billed(), billed("£12.00", ago=1))
    assert ([each.offer.mail for each in offers(nadia)], bool(second.candidate)) == ([first], True)


@pytest.mark.parametrize("name", ["Water the plants", "Pay the gas bill", "Read the water meter"])
def test_another_series_does_not_take_the_bill(nadia, name):
    water_series(nadia, name)
    (bill,) = judged(nadia, billed())
    assert (offers(nadia), bool(bill.candidate)) == ([], True)


def test_three_monthly_bills_offer_a_series_that_takes_the_fourth(nadia, as_nadia):
    judged(nadia, billed(ago=63), billed("£88.00", ago=32))
    assert offers(nadia) == []
    judged(nadia, billed())
    take(as_nadia, *offers(nadia))
    assert list(Series.objects.values_list("name", flat=True)) == ["Pay City Water"]
    with time_machine.travel(timezone.now() + timedelta(days=30)):
        judged(nadia, billed())
        assert [each.name for each in offers(nadia)] == ["series_bill"]


def test_a_declined_series_is_not_offered_again(nadia, as_nadia):
    judged(nadia, billed(ago=93), billed(ago=63), billed(ago=32))
    decline(as_nadia, *offers(nadia))
    judged(nadia, billed())
    assert offers(nadia) == []


@pytest.mark.parametrize("days_ago", [(70, 50, 2), (460, 430, 400)], ids=["uneven", "long ago"])
def test_other_bills_offer_no_series(nadia, days_ago):
    judged(nadia, *(billed(ago=ago) for ago in days_ago))
    assert offers(nadia) == []


@pytest.fixture
def account(nadia):
    """An account whose monthly bill should have come ten days ago."""
    judged(nadia, billed(ago=101), billed(ago=71), billed(ago=41))
    made = Account.objects.create(owner=nadia, name="Home", host="mail.home.example")
    Mail.objects.update(account=made)
    Account.objects.update(checked_at=timezone.now())
    return made


def mentions(user):
    while regular.missing_is_due():
        regular.mention_missing()
    return offers(user, "missing_bill")


def test_a_missing_bill_is_mentioned_once(nadia, as_nadia, account):
    (mention,) = mentions(nadia)
    assert "No bill has come from City Water" in as_nadia.get("/").text
    decline(as_nadia, mention)
    judged(nadia, receipt(ago=35))
    assert mentions(nadia) == []


def test_the_mention_goes_when_the_bill_comes(nadia, account):
    assert len(mentions(nadia)) == 1
    judged(nadia, billed(ago=0))
    assert mentions(nadia) == []


@pytest.mark.parametrize(
    "change",
    [
        lambda user: Account.objects.update(checked_at=timezone.now() - timedelta(days=20)),
        lambda user: Account.objects.update(problem="timed_out"),
        lambda user: Mail.objects.update(account=None),
        lambda user: judged(user, sent("Your bill is ready", "Log in to see it.", ago=9)),
        lambda user: judged(user, sent("Your account is closed", "Goodbye.", ago=30)),
    ],
    ids=["not fetched", "failing", "imported", "came without a sum", "ended"],
)
def test_a_bill_that_may_have_come_is_not_missed(nadia, account, change):
    change(nadia)
    assert mentions(nadia) == []
