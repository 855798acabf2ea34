"""A sender's past counts for it and against it, and the judge says when it is unsure."""

from dataclasses import replace

import pytest

from mail_app.judge import Context, Mark, SenderHistory, judge
from mail_app.judge.assessment import Assessment
from tests.support.judge import FAILED, MAILING, mail

BILL = "Dear Nadia,\n\nYour card bill comes to £118.42. Please pay by 20 March."
WRITTEN_TO = SenderHistory(was_written_to=True, is_established=True)
LONG_KNOWN = SenderHistory(days_known=400, mails_before=14, is_established=True)
STRANGER = SenderHistory(is_established=True)
NAMESAKE = replace(STRANGER, usual_domain="northbank.example")


@pytest.fixture
def judged(monkeypatch):
    """Judge a bill to which the models give these chances."""

    def judge_bill(history=None, *, scam=0.0, matters=0.9, **fields):
        monkeypatch.setattr(Assessment, "scam", scam)
        monkeypatch.setattr(Assessment, "matters", matters)
        return judge(mail(BILL, **fields), Context(history=history or SenderHistory()))

    return judge_bill


def test_a_known_name_from_another_domain_makes_no_task_to_pay():
    bill = mail(BILL, subject="Your bill", sender="Northbank <cards@northbankcards.example>")
    assert judge(bill, Context()).task_title == "Pay Northbank £118.42"
    verdict = judge(bill, Context(history=NAMESAKE))
    assert (verdict.task_title, verdict.requests) == ("", ())
    assert verdict.mark is Mark.SCAM or verdict.is_unsure
    assert "Not the Northbank that usually writes to you (northbank.example)." in verdict.why


@pytest.mark.parametrize(
    ("history", "reason"),
    [(WRITTEN_TO, "You have written to this address."), (LONG_KNOWN, "writing to you for months.")],
)
def test_a_known_sender_is_spared_a_warning_that_an_unknown_one_gets(judged, history, reason):
    assert judged(scam=0.55).mark is Mark.SCAM
    verdict = judged(history, scam=0.55)
    assert (verdict.mark, verdict.is_unsure) == (Mark.MATTERS, False)
    assert verdict.task_title
    assert verdict.why.endswith(reason)


@pytest.mark.parametrize("history", [WRITTEN_TO, LONG_KNOWN])
def test_history_covers_neither_a_forgery_nor_a_plain_scam(judged, history):
    assert judged(history, scam=0.55, headers=FAILED).mark is Mark.SCAM
    assert judged(history, scam=0.99).mark is Mark.SCAM


def test_a_first_mail_stands_out_only_in_an_established_mailbox(judged):
    assert judged(scam=0.12).task_title
    verdict = judged(STRANGER, scam=0.12)
    assert not verdict.task_title
    assert "no history with this sender" in verdict.why


def test_a_doubtful_stranger_is_shown_with_no_task(judged):
    verdict = judged(scam=0.17, headers={})
    assert (verdict.mark, verdict.is_unsure) == (Mark.MATTERS, True)
    assert (verdict.task_title, verdict.requests) == ("", ())
    assert verdict.why.startswith("Not sure that this is honest")


def test_a_slight_doubt_withholds_a_task_to_pay_unless_a_company_proves_who_it_is(judged):
    assert judged(scam=0.1).task_title
    assert not judged(scam=0.1, headers={}).task_title
    assert not judged(scam=0.1, sender="Ray Holt <ray@example.org>").task_title
    assert judge(mail("Please return the form by Friday.", headers={}), Context()).task_title


@pytest.mark.parametrize(
    "text",
    [
        "Please pay £90 by Friday.",
        "Please call us today.",
        "Please send us your passport by Friday.",
    ],
)
@pytest.mark.parametrize(
    ("history", "fields"),
    [
        (STRANGER, {"headers": {}}),
        (STRANGER, {"sender": "Ray Holt <ray.holt@gmail.com>"}),
        (STRANGER, {"reply_to": "desk@elsewhere.example"}),
        (SenderHistory(), {"headers": FAILED}),
        (SenderHistory(), {"sender": "Larch Billing <larch@gmail.com>"}),
        (SenderHistory(), {"sender": "Larch <info@larch.firebaseapp.com>"}),
    ],
)
def test_an_unverified_stranger_gets_no_costly_task_however_honest_the_words(
    monkeypatch, text, history, fields
):
    monkeypatch.setattr(Assessment, "scam", 0.0)
    verdict = judge(mail(text, **fields), Context(history=history))
    assert (verdict.mark, verdict.is_unsure) == (Mark.MATTERS, True)
    assert (verdict.task_title, verdict.requests) == ("", ())


def test_a_first_bill_from_a_proven_company_and_a_stranger_s_question_make_tasks(judged):
    assert judged(STRANGER).task_title
    question = mail("Are you free on Friday?", sender="Jo Park <jo.park@gmail.com>")
    assert judge(question, Context(history=STRANGER)).task_title


def test_a_warning_takes_more_against_a_firm_that_writes_under_its_own_name(judged):
    assert judged(scam=0.3).is_unsure
    assert judged(scam=0.3, sender="Oak Bank <info@larch.example>").mark is Mark.SCAM


def test_a_doubtful_mail_that_fails_authentication_gets_a_warning_that_owns_its_doubt(judged):
    verdict = judged(scam=0.17, headers=FAILED)
    assert (verdict.mark, verdict.is_unsure, verdict.task_title) == (Mark.SCAM, False, "")
    assert verdict.why.startswith("Not sure that this is honest")
    assert "failed authentication" in verdict.why


def test_a_mailing_that_may_matter_is_shown_only_if_a_sentence_asks(judged):
    assert judged(matters=0.6, headers=MAILING).mark is Mark.MATTERS
    news = mail("The garden looked lovely this spring.", headers=MAILING)
    assert judge(news, Context()).mark is Mark.NEITHER


def test_a_mail_that_may_or_may_not_matter_is_shown_and_says_so(judged):
    verdict = judged(matters=0.48)
    assert (verdict.mark, verdict.is_unsure) == (Mark.MATTERS, True)
    assert verdict.why == "Not sure that this needs you: “Please pay by 20 March.”"
