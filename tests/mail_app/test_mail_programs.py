"""A household's mail on a real server, answered on the pages and in a mail program."""

import pytest

from mail_app.judge.batches import judge_all
from mail_app.models import Mail
from mail_app.queries import mails_needing
from mail_app.sources.fetching import check_account
from tasks_app.models import Task
from tests.support.bills import offers, take
from tests.support.mail import again, bill, in_days, letter
from tests.support.pages import undo_last

QUESTION = letter("Lunch", "Could you let me know if you are coming?", Message_ID="<q@ana.example>")


def reply(subject="Re: Lunch", to="<q@ana.example>", **headers):
    return letter(subject, "Yes.", sender="nadia@home.example", In_Reply_To=to, **headers)


@pytest.fixture
def check(nadia, dovecot):
    account = dovecot.add_to(nadia)

    def check(*mails, **options):
        """Deliver mails, and return the subjects of those that then need an answer."""
        dovecot.deliver(*mails, **options)
        assert check_account(again(account)).error is None
        judge_all(nadia)
        return sorted(mail.subject for mail in mails_needing(nadia))

    return check


def test_a_reply_clears_its_row_once_and_a_forward_or_an_automatic_reply_does_not(nadia, check):
    check(QUESTION)
    others = [reply("Fwd: Lunch"), reply(Auto_Submitted="auto-replied"), reply(to="<other@x>")]
    assert check(*others, folder="Sent") == ["Lunch"]
    assert check(reply(), folder="Sent") == []
    undo_last(nadia)
    assert check(reply("Re: Re: Lunch"), folder="Sent") == ["Lunch"]


def test_what_was_answered_before_the_first_check_never_needs_the_owner(dovecot, check):
    dovecot.deliver(reply(), folder="Sent")
    dovecot.deliver(letter("Keys", "Could you tell me where they are?"), flags=[r"\Answered"])
    assert check(QUESTION) == []
    assert [mail.mark for mail in Mail.objects.all()] == ["matters", "matters"]


def test_a_reply_offers_to_tick_the_task_to_reply_and_not_the_bill(nadia, as_nadia, check):
    text = f"Could you let me know by {in_days(3):%d %B} whether you are coming?"
    check(letter("Lunch", text, Message_ID="<q@ana.example>"), bill(Message_ID="<b@x.example>"))
    for task in Task.objects.all():
        as_nadia.post(f"/tasks/{task.pk}/confirm/")
    check(reply(), reply("Re: Bill", "<b@x.example>"), folder="Sent")
    assert not Task.objects.exclude(status="open").exists()
    assert "You replied. Tick it?" in as_nadia.get("/").text
    (offer,) = offers(nadia)
    take(as_nadia, offer)
    assert list(Task.objects.order_by("due_on").values_list("status", flat=True)) == [
        "done",
        "open",
    ]


def test_archiving_clears_a_question_and_leaves_what_is_to_be_paid(dovecot, check):
    undated = letter("Fence", "Please pay £240 for the fence when you can.")
    check(QUESTION, bill(), undated)
    dovecot.move_all("INBOX", "Archive")
    assert check() == ["Fence", "Your water bill"]
    assert Task.objects.get().status == "candidate"


def test_a_mail_moved_to_another_folder_that_is_read_keeps_its_row(nadia, dovecot):
    dovecot.deliver(QUESTION)
    dovecot.deliver(folder="Later")
    account = dovecot.add_to(nadia, folders=["INBOX", "Later"])
    check_account(account)
    judge_all(nadia)
    dovecot.move_all("INBOX", "Later")
    check_account(again(account))
    assert [mail.folder for mail in mails_needing(nadia)] == ["Later"]
