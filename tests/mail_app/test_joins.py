"""Which mails share a task, how that is shown, and how it is taken back."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import combinations, permutations

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mail_app import actions
from mail_app.judge.batches import judge_all
from mail_app.models import Batch, Mail
from mail_app.queries import mails_needing
from tasks_app.actions import confirm_task, drop_task, finish_task
from tasks_app.models import Task
from tests.support.mail import again, bill, imported, in_days, judged, letter
from tests.support.pages import everything, toast, undo_last


def hours_ago(hours):
    return format_datetime(datetime.now(UTC) - timedelta(hours=hours))


def invoice(number=88213, **options):
    return bill(more=f"Invoice number: {number}", Date=hours_ago(3), **options)


def reminder(number=88213, **options):
    return bill("Still unpaid", more=f"About invoice {number}.", Date=hours_ago(1), **options)


def form(subject, child="your child"):
    text = f"Please sign and return the form for {child} by {in_days(5):%d %B %Y}."
    return letter(subject, text, sender="Elm School <office@elm-school.example>")


def test_two_bills_of_one_account_are_two_tasks(nadia):
    subject = "Invoice for account 448812"
    judged(nadia, bill(subject, amount="£62.00", due_in=8), bill(subject, amount="£410", due_in=24))
    assert sorted((task.due_on, task.text.split()[2]) for task in Task.objects.all()) == [
        (in_days(8), "£62.00"),
        (in_days(24), "£410"),
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (form("Year 4 trip payment"), form("Year 6 residential: medical form")),
        (form("Consent form", "Maya"), form("Consent form", "Leo")),
        (bill("Your broadband bill"), bill("Your mobile bill")),
    ],
    ids=["two trips", "two children", "equal sums"],
)
def test_another_request_for_the_same_day_gets_its_own_task(nadia, first, second):
    (done,) = judged(nadia, first)
    finish_task(user=nadia, task_id=done.task_id)
    (mail,) = judged(nadia, second)
    assert list(mails_needing(nadia)) == [mail]
    assert mail.candidate


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("number", ["Invoice number: 88213.", ""])
@pytest.mark.parametrize(
    ("amount", "more", "tasks"),
    [
        ("£118.42", "Payments made after that may attract a late fee of £10.", 1),
        ("£128.42", "That is £118.42 and a fee of £10.", 2),
    ],
    ids=["threatened", "in the sum"],
)
def test_a_reminder_joins_its_bill_while_a_fee_is_only_threatened(
    nadia, order, number, amount, more, tasks
):
    first = bill(more=number, Date=hours_ago(3))
    second = bill(
        "Reminder: your water bill", amount=amount, more=f"{number} {more}", Date=hours_ago(1)
    )
    for raw in [first, second][::order]:
        judged(nadia, raw)
    assert Task.objects.count() == tasks


@pytest.mark.parametrize("order", [1, -1])
def test_a_number_in_the_text_joins_them_whichever_arrives_first(nadia, order):
    for raw in [invoice(), reminder(due_in=17)][::order]:
        judged(nadia, raw)
    assert Task.objects.get().due_on == in_days(17)
    assert [mail.subject for mail in mails_needing(nadia)] == ["Still unpaid"]


def test_a_reply_joins_the_mail_that_it_answers(nadia):
    first, reply = judged(
        nadia,
        bill(Message_ID="<1@water.example>"),
        bill("Payment reminder", due_in=12, In_Reply_To="<1@water.example>"),
    )
    assert first.task == reply.task


def test_another_sender_who_quotes_the_number_is_not_joined(nadia):
    judged(nadia, invoice(), reminder().replace(b"billing@brightwater", b"billing@other"))
    assert Task.objects.count() == 2


@pytest.mark.parametrize("answer", [confirm_task, drop_task, finish_task])
def test_a_mail_that_joins_an_answered_task_still_needs_the_owner(nadia, as_nadia, answer):
    (first,) = judged(nadia, invoice())
    answer(user=nadia, task_id=first.task_id)
    (late,) = judged(nadia, reminder())
    assert (late.task_id, late.is_handled) == (first.task_id, False)
    assert "Still unpaid" in as_nadia.get("/").text
    as_nadia.post(f"/mail/{late.pk}/handled/")
    assert not mails_needing(nadia)


def test_finishing_a_task_does_not_answer_a_mail_that_came_after_it_was_confirmed(nadia):
    (first,) = judged(nadia, invoice())
    confirm_task(user=nadia, task_id=first.task_id)
    late = judged(nadia, reminder(), reminder(due_in=11))
    finish_task(user=nadia, task_id=first.task_id)
    assert set(mails_needing(nadia)) == set(late)
    actions.make_task(user=nadia, mail_id=late[0].pk)
    assert list(mails_needing(nadia)) == late[1:]


def test_a_join_is_shown_and_one_undoable_click_splits_it(nadia, as_nadia, as_tom):
    first, second = judged(nadia, invoice(), reminder(due_in=17))
    split = f"/mail/{second.pk}/split/"
    assert "Joined by bill number" in as_nadia.get("/").text
    page = as_nadia.get(second.get_absolute_url()).text
    assert f'href="{first.get_absolute_url()}"' in page
    assert split in page
    before = everything(recorded_only=True)
    assert (as_tom.post(split).status_code, as_nadia.get(split).status_code) == (404, 405)
    assert toast(as_nadia.post(split)) == "Split off “Still unpaid”"
    assert [again(mail).candidate.due_on for mail in (first, second)] == [in_days(10), in_days(17)]
    assert "Joined" not in as_nadia.get("/").text
    as_nadia.post(split)
    assert Task.objects.count() == 2
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_a_mail_that_was_split_off_is_never_joined_again(nadia, as_nadia):
    first, second = judged(nadia, invoice(), reminder())
    finish_task(user=nadia, task_id=first.task_id)
    as_nadia.post(f"/mail/{second.pk}/split/")
    for mark in ("neither", "matters"):
        actions.correct_mail(user=nadia, mail_id=second.pk, mark=mark)
    assert again(second).candidate
    assert list(mails_needing(nadia)) == [second]


def test_a_reminder_that_proves_a_scam_gives_the_task_its_day_back(nadia):
    first, second = judged(nadia, invoice(), reminder(due_in=17))
    actions.correct_mail(user=nadia, mail_id=second.pk, mark="scam warning")
    assert again(first).candidate.due_on == in_days(10)


def test_a_reminder_that_fits_two_bills_joins_neither(nadia):
    judged(nadia, bill(more="Home"), bill(more="Cottage"), bill("Reminder: your water bill"))
    assert Task.objects.count() == 3


def threaded(index, amount, number, is_in_subject=False, due_in=10):
    """A reminder in one thread with the others, so that only a sum or a number tells them apart."""
    quoted = f"Invoice {number}" if number else ""
    text = f"Please pay {amount or 'your bill'} by {in_days(due_in):%d %B %Y}."
    return letter(
        f"Reminder: {quoted if is_in_subject else 'your bill'}",
        text if is_in_subject else f"{text} {quoted}",
        sender="Brightwater <billing@brightwater.example>",
        Message_ID=f"<{index}@water.example>",
        References=" ".join(f"<{other}@water.example>" for other in range(5) if other != index),
    )


def tasks_after(user, raws):
    """The id of each mail's task, when they arrive one by one. Nothing stays stored."""
    with transaction.atomic():
        mails = [judged(user, raw)[0] for raw in raws]
        tasks = [again(mail).task_id for mail in mails]
        transaction.set_rollback(True)
    assert None not in tasks
    return tasks


def test_a_mail_without_a_sum_is_no_bridge_between_two_sums(nadia):
    raws = [threaded(0, "£62", 88213), threaded(1, None, 88213), threaded(2, "£410", 88213)]
    for order in permutations(raws):
        tasks = dict(zip(order, tasks_after(nadia, order), strict=True))
        assert tasks[raws[0]] != tasks[raws[2]]


@settings(
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([None, "£62.00", "£410", "62,50 €"]),
            st.sampled_from([None, "88213", "INV-88214"]),
            st.booleans(),
            st.sampled_from([10, 17]),
        ),
        min_size=2,
        max_size=5,
    )
)
def test_mails_with_different_sums_or_references_never_share_a_task(nadia, bills):
    tasks = tasks_after(nadia, [threaded(index, *each) for index, each in enumerate(bills)])
    for (task, one), (other_task, other) in combinations(zip(tasks, bills, strict=True), 2):
        if any(a and b and a != b for a, b in zip(one[:2], other[:2], strict=True)):
            assert task != other_task


@pytest.fixture
def mails_read(monkeypatch):
    """A list that grows with each mail that is loaded from the database."""
    read, from_db = [], Mail.from_db
    monkeypatch.setattr(
        Mail, "from_db", lambda *row, **more: read.append(1) or from_db(*row, **more)
    )
    return read


@pytest.mark.parametrize("number", ["Invoice 7{:04}", "Invoice 88213"])
def test_each_bill_of_one_sender_and_day_costs_no_more_than_the_last(nadia, mails_read, number):
    def cost_of(numbers):
        imported(nadia, *(bill(number.format(n), amount=f"£{n + 1}.50") for n in numbers))
        mails_read.clear()
        with CaptureQueriesContext(connection) as queries:
            judge_all(nadia)
        return len(queries), len(mails_read)

    # A bill is compared with its sender's last 40, so the cost is level from there.
    costs = [cost_of(range(start, end)) for start, end in [(0, 42), (42, 44), (44, 60), (60, 62)]]
    assert costs[3] == costs[1]


def test_many_bills_are_recorded_in_several_transactions(nadia):
    judged(nadia, *(bill(f"Invoice 7{n:04}") for n in range(30)))
    assert sorted(Batch.objects.values_list("size", flat=True)) == [5, 25]
