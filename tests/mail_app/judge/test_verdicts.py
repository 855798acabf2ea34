from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mail_app.judge import Context, Mark, judge, needs_no_task, task_title
from mail_app.message import MAX_BYTES, parse
from tests.support.judge import FAILED, LABELLED, MAILING, PASSED, TUNED_ON, mail, score
from tests.support.outside import read_jsonl

BILL = "Dear Nadia,\n\nYour bill comes to £118.42. We read the meter. Please pay by 20 March."
SCAM = "Dear customer, your account is locked. Enter your password: http://203.0.113.9/"


@pytest.mark.parametrize("name", TUNED_ON)
def test_the_labelled_mails_are_judged_well_and_no_scam_matters(name):
    result = score(read_jsonl(LABELLED / f"{name}.jsonl"))
    assert result.right_marks >= 0.9 * result.mails
    assert result.right_dates >= 0.9 * result.dated
    assert result.scams_that_matter == []


@pytest.mark.parametrize("name", TUNED_ON)
def test_no_labelled_scam_matters_even_when_its_headers_are_spotless(name):
    scams = [row for row in read_jsonl(LABELLED / f"{name}.jsonl") if row["mark"] == Mark.SCAM]
    spotless = [
        row | {"headers": row["headers"] | PASSED, "folder": "INBOX", "reply_to": None}
        for row in scams
    ]
    assert score(spotless).scams_that_matter == []


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ("My thesis is due on the 20th, so I'll be quiet for a while.", Mark.NEITHER),
        ("Dad's operation is on Thursday at 9. I'll let you know how it goes.", Mark.NEITHER),
        ("Am Freitag um 7 Uhr fliegen wir nach Lissabon.", Mark.NEITHER),
        ("I'll be there on Thursday at 9 to look at it.", Mark.MATTERS),
        ("It would be good if someone had a look under the bath.", Mark.MATTERS),
        ("Your bins want moving.", Mark.MATTERS),
        ("Your gutter is overflowing again.", Mark.MATTERS),
        ("Yours was £38 in the end.", Mark.MATTERS),
    ],
)
def test_a_friends_plans_are_news_and_a_friends_hint_is_a_need(text, mark):
    assert judge(mail(text, sender="Jo Park <jo@example.org>"), Context()).mark is mark


def test_a_bill_is_summarised_by_its_request_and_named_with_its_amount():
    verdict = judge(mail(BILL), Context())
    assert (verdict.mark, verdict.group, verdict.group_key) == (Mark.MATTERS, "Bills", "bills")
    assert verdict.summary == "Please pay by 20 March."
    assert verdict.why.startswith("Asks you to pay; sets you a deadline")
    assert verdict.task_title == "Pay Larch Services £118.42"


def test_the_judge_answers_in_the_owners_language():
    verdict = judge(mail(BILL), Context(language="ru"))
    assert (verdict.group, verdict.task_title) == ("Счета", "Оплатить £118.42: Larch Services")
    assert verdict.why.startswith("Просит оплатить")


def test_a_real_bill_matters_even_in_junk_and_unauthenticated():
    assert judge(mail(BILL, headers=FAILED), Context(junk=True)).mark is Mark.MATTERS


def test_a_scam_says_why_and_has_no_date_or_task():
    verdict = judge(mail(SCAM + " Do it by Friday.", headers=FAILED), Context())
    assert (verdict.mark, verdict.due_on, verdict.task_title) == (Mark.SCAM, None, "")
    assert "password" in verdict.why
    assert "failed authentication" in verdict.why


@pytest.mark.parametrize(
    ("sender", "text"),
    [
        (
            "Oak Bank <care@oakbank-app.example>",
            "Add your card again today: https://oakbank-app.example",
        ),
        ("Tom <tom2291@example.org>", "My app won't let me in. Can you send £780 today?"),
        ("Fines <pcn@fine-now.example>", "Your £20 is unpaid. Pay today or bailiffs come."),
        ("Oak Bank <info@zq.example>", "A clerk is suspected. We need you to move your savings."),
    ],
)
def test_passing_authentication_does_not_make_a_doubtful_demand_matter(sender, text):
    assert judge(mail(text, sender=sender), Context()).mark is Mark.SCAM


def test_a_notice_sent_in_bulk_matters_and_an_offer_with_the_same_day_does_not():
    def mark(text):
        return judge(mail(text, headers=PASSED | MAILING), Context()).mark

    assert mark("Everyone has to pick a plan. The window closes on 20 March.") is Mark.MATTERS
    assert mark("Pick a plan and save 20%. The offer closes on 20 March.") is Mark.NEITHER


def test_the_end_of_a_sale_is_no_due_date():
    sale = mail("Our sale ends Friday. Order by then for 30% off.", headers=PASSED | MAILING)
    verdict = judge(sale, Context())
    assert (verdict.mark, verdict.group, verdict.due_on) == (Mark.NEITHER, "Offers", None)


def test_small_print_cannot_hide_a_demand_for_a_password():
    hidden = "Do not reply to this mail, just confirm your password immediately."
    assert judge(mail(hidden, headers=FAILED), Context()).mark is Mark.SCAM


@pytest.mark.parametrize(
    "text",
    [
        "Thank you for your payment of £40.",
        "Your bill of £40 is due on 20 March and will be collected by Direct Debit.",
    ],
)
def test_a_receipt_or_an_automatic_payment_makes_no_task(text):
    verdict = judge(mail(text), Context())
    assert (verdict.mark, verdict.task_title) == (Mark.NEITHER, "")
    assert needs_no_task(mail(text))


@pytest.mark.parametrize(
    ("fields", "group"),
    [
        ({"text": "Are you free on Friday?", "sender": "Jo <jo@example.org>"}, "People"),
        ({"text": "Your appointment is on Friday at 9:00."}, "Appointments"),
        ({"text": "Your order has been dispatched."}, "Orders"),
        ({"text": "In this issue: bees.", "headers": MAILING}, "Newsletters"),
        ({"text": "Bring boots.", "sender": "Elm School <office@elm.example>"}, "School"),
        ({"text": "The tide came in."}, ""),
    ],
)
def test_mail_is_grouped_by_what_it_is(fields, group):
    assert judge(mail(**fields), Context()).group == group


def test_a_summary_brings_the_context_that_it_needs():
    row = mail("Total £40\nPayment due 8 April", subject="Re: Card statement")
    assert judge(row, Context()).summary == "Card statement: Payment due 8 April"
    text = "The form is online. It must be signed by Friday."
    assert judge(mail(text), Context()).summary == text


def test_a_mail_judged_on_its_headers_says_so():
    message = parse(b"Subject: Invoice overdue\n\n", size=MAX_BYTES + 1)
    verdict = judge(message, Context())
    assert verdict.mark is Mark.MATTERS
    assert verdict.why.endswith("Judged on its headers alone: it is over 25 MB.")


PIECES = st.sampled_from(
    [
        *(
            "Please pay ",
            "by ",
            "within ",
            "999 ",
            "0 ",
            "31",
            "/",
            ".",
            "-",
            ": ",
            "?",
            "\n",
            "> ",
        ),
        *("February ", "months ", "working days ", "Friday ", "next ", "th ", "£", "²", "٣", "{0}"),
        *("до ", "числа ", "十", "月", "日", "前", "内", "unsubscribe ", "http://", '"', "x" * 200),
    ]
)
WRITING = st.lists(PIECES | st.text(max_size=3), max_size=40).map("".join)


@given(WRITING, WRITING)
def test_any_text_gets_a_verdict_that_fits_its_fields(subject, text):
    message = parse(f"Date: 2 Mar 2026 09:00 +0000\n\n{text}".encode())
    message = replace(message, subject=" ".join(subject.split()))
    verdict = judge(message, Context())
    assert max(len(verdict.summary), len(verdict.task_title)) <= 160
    assert 0 < len(verdict.why) <= 300
    assert "\n" not in verdict.summary
    assert len(verdict.features) <= 1024
    assert task_title(message, "en")


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ("Owing to demand, our shop has longer hours.", Mark.NEITHER),
        ("There is £40 still owing on your account.", Mark.MATTERS),
        ("Pay slip ready. It will be deposited on 6 March.", Mark.NEITHER),
        ("Your cover ends on 20 March. We have switched off automatic renewal.", Mark.MATTERS),
        ("Den Betrag von 9,99 € ziehen wir zum 12.03.2026 von Ihrem Konto ein.", Mark.NEITHER),
    ],
)
def test_words_of_payment_are_read_in_their_setting(text, mark):
    assert judge(mail(text), Context()).mark is mark
