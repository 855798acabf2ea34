from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mail_app.judge import Context, Mark, assess, judge, needs_no_task, task_title
from mail_app.judge.assessment import Assessment
from mail_app.judge.classifier import shipped_models
from mail_app.judge.reading import read
from mail_app.message import parse
from mail_app.mime import MAX_BYTES
from tests.support.judge import FAILED, MAILING, PASSED, mail

BILL = "Dear Nadia,\n\nYour bill comes to £118.42. We read the meter. Please pay by 20 March."
SCAM = "Dear customer, your account is locked. Enter your password: http://203.0.113.9/"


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
    verdict = judge(mail(BILL, subject="Your bill"), Context())
    assert (verdict.mark, verdict.group, verdict.group_key) == (Mark.MATTERS, "Bills", "bills")
    assert verdict.summary == "Please pay by 20 March."
    assert verdict.why == "Asks you to pay: “Please pay by 20 March.”"
    assert verdict.task_title == "Pay Larch Services £118.42"


def test_the_judge_answers_in_the_owners_language():
    verdict = judge(mail(BILL, subject="Your bill"), Context(language="ru"))
    assert (verdict.group, verdict.task_title) == ("Счета", "Оплатить £118.42: Larch Services")
    assert verdict.why.startswith("Просит оплатить")


def test_a_real_bill_matters_even_in_junk_and_unauthenticated():
    assert judge(mail(BILL, headers=FAILED), Context(junk=True)).mark is Mark.MATTERS


def test_a_landlord_who_cannot_prove_who_he_is_is_not_accused():
    text = "Your rent of £950 is overdue, please pay immediately."
    for headers in ({}, {"Authentication-Results": "mx.home.example; spf=none; dkim=none"}):
        landlord = mail(text, subject="Rent", sender="Ray Holt <ray@holt.example>", headers=headers)
        assert judge(landlord, Context()).mark is Mark.MATTERS


@pytest.mark.parametrize("domain", ["lumo.example", "lumo-energy.example"])
def test_a_hyphen_in_the_domain_makes_no_scam_of_an_invoice(domain):
    html = "<p>Hello,</p><p>Your invoice for February comes to 61.30 EUR.</p>"
    html += f'<a href="https://www.{domain}/account">Open your account</a>'
    invoice = mail(html=html, subject="Your invoice", sender=f"Lumo <service@{domain}>")
    assert judge(invoice, Context()).mark is not Mark.SCAM


def test_the_day_on_which_a_parcel_comes_is_no_deadline():
    text = "Oak Books has handed us your parcel.\n\nDelivery is due: Wednesday, 4 March 2026"
    verdict = judge(mail(text, subject="Your parcel is on its way"), Context())
    assert (verdict.mark, verdict.due_on) == (Mark.NEITHER, None)


@pytest.mark.parametrize("headers", [PASSED, {}])
def test_a_parcel_in_a_locker_is_to_be_collected(headers):
    text = "A package is in the lobby locker. Use code 40917 to pick up until 6 March."
    verdict = judge(mail(text, subject="You have a package to pick up", headers=headers), Context())
    assert (verdict.mark, str(verdict.due_on)) == (Mark.MATTERS, "2026-03-06")


def test_look_alike_and_invisible_letters_hide_nothing():
    subject, text = "Yоur аccоunt", SCAM.replace("password", "pаss\u200bwоrd")
    verdict = judge(mail(text, subject=subject), Context())
    assert verdict.mark is Mark.SCAM
    assert "look-alike" in verdict.why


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
def test_passing_authentication_does_not_make_a_task_of_a_doubtful_demand(sender, text):
    verdict = judge(mail(text, sender=sender), Context())
    assert verdict.mark is Mark.SCAM or verdict.is_unsure
    assert (verdict.task_title, verdict.requests) == ("", ())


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
    assert needs_no_task(assess(mail(text)))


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


def test_a_statement_of_two_bare_rows_matters():
    rows = mail("Total £40\nPayment due 8 April", subject="Re: Card statement")
    assert judge(rows, Context()).mark is Mark.MATTERS


def test_a_summary_brings_the_context_that_it_needs():
    row = mail("Total £40\nPlease pay by 8 April", subject="Re: Card statement")
    assert judge(row, Context()).summary == "Card statement: Please pay by 8 April"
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
    assert all(0 < len(each.title) <= 160 for each in verdict.requests)
    assert "\n" not in verdict.summary
    assert len(verdict.features) <= 1024
    assert task_title(assess(message), "en")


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


def test_a_well_known_name_from_its_own_domain_counts_for_nothing():
    def chance_of_a_scam(name):
        sender = f"{name} <service@{name.lower()}.com>"
        notice = mail(f"Your {name} statement is ready.", subject=f"Your {name}", sender=sender)
        return Assessment(read(notice), shipped_models()).scam

    assert chance_of_a_scam("PayPal") == chance_of_a_scam("Barclays")


@pytest.mark.parametrize(
    ("more", "is_automatic"),
    [
        ("Your policy will renew automatically. If you don't want to renew, call us.", True),
        ("Unless you cancel, we'll automatically renew it.", True),
        ("It is set to auto-renew.", True),
        ("Он будет продлён автоматически.", True),
        ("It will not renew automatically. Please renew it.", False),
        ("Please renew it, or turn on auto-renew.", False),
        ("If you pay by Direct Debit, it will renew automatically. Please renew it.", False),
        ("It was due to renew automatically. Your payment failed, so please renew it.", False),
    ],
)
def test_only_a_renewal_by_hand_suggests_a_task(more, is_automatic):
    message = mail(f"Your car insurance is due for renewal on 20 March 2027. {more}")
    assert (judge(message, Context()).task_title == "") is is_automatic
