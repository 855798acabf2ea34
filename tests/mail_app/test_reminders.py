"""What is read of a mail to compare it, and when two mails count as one request."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mail_app.joins import (
    JoinReason,
    MailRequest,
    Particulars,
    checksum,
    choose_task,
    link_to_all,
    read_particulars,
)


def request(mail, *, number=0, days=0, thread=""):
    """`mail` is "subject | text"."""
    subject, _, text = mail.partition(" | ")
    sent_at = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(hours=number)
    due_on = date(2027, 2, 1) + timedelta(days=days)
    return MailRequest(
        subject, f"<{number}>", sent_at, due_on, read_particulars(subject, text, thread)
    )


@pytest.mark.parametrize(
    ("text", "bills"),
    [
        ("Invoice number: INV-2041/7.", {"2041/7"}),
        ("Your invoice\n#88213 is ready", {"88213"}),
        ("Rechnungs-Nr. RE-2026-0412, Kundennummer 448812", {"re-2026-0412"}),
        ("Оплатите по счёту № 4417 от 12.01.2027", {"4417"}),
        ("您的账单号：８８２１３，户号448812", {"88213"}),
        ("Facture n° 77-1093", {"77-1093"}),
        ("Invoice 88213. Use the payment reference 88213", {"88213"}),
        ("Invoice for account 448812", set()),
        ("Bill 448812, customer number 448812", set()),
        ("Customer reference: 448812. Payment reference 448812", set()),
        ("Квитанция: лицевой счёт № 448812, л/с 448812, номер счёта 448812", set()),
        ("账户 448812 的账单 202612", set()),
        ("Your bill 2026-12, Rechnung 12/2026, invoice 06.01.2027, bill Q4-2026", set()),
        ("Your bill: 1250 руб., invoice 410.00, bill EUR410", set()),
        ("Your previous invoice 88212 was paid", set()),
    ],
)
def test_only_a_bills_own_number_is_taken_for_it(text, bills):
    assert read_particulars("", text).bills == set(map(checksum, bills))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pay £1,250", "1250.00 £"),
        ("1.250,5 EUR", "1250.50 €"),
        ("62,- €", "62.00 €"),
        ("1\xa0250 рублей", "1250.00 ₽"),
        ("应缴1250元", "1250.00 ¥"),
        ("CHF 1’250.00", "1250.00 chf"),
        ("Amount due: 410 by 06.01.2027", "410.00"),
    ],
)
def test_a_sum_is_read_however_it_is_written(text, expected):
    assert read_particulars("", text).sums == {expected}


@pytest.mark.parametrize(
    ("earlier", "later", "days", "expected"),
    [
        ("Invoice 88213 | £20", "Overdue | Invoice no. 88213: 20.00 GBP", 14, JoinReason.BILL),
        ("Invoice 88213 | £20", "Reminder: invoice 88213 | £20", 30, None),
        ("Invoice 88213 | £20", "Invoice 88214 | £20", 0, None),
        ("Invoice 88213 | £20", "Invoice 88213 | $20", 0, None),
        ("Invoice 88213 | £20: £15 and £5", "Invoice 88213 | £20", 7, JoinReason.BILL),
        ("Invoice 88213 | £20", "Invoice 88213 | £20 and a fee of £5", 7, None),
        ("Invoice 88213 | £20", "Invoice 88213 | £8 is left of £20", 7, None),
        ("Invoice 88213 | Instalment 1: £20", "Invoice 88213 | Instalment 2: £20", 7, None),
        ("Rechnung 88213 | 20,00 €", "Mahnung 88213 | 20,00 €", 10, JoinReason.REFERENCE),
        ("Rechnung 88213 | 20,00 €", "Mahnung | Rechnung 88213: 25,00 €", 10, None),
        ("Счёт № 4417 | 1 250 руб.", "Напоминание | По счёту 4417: 1250 ₽", 5, JoinReason.BILL),
        ("水费 | 账单号88213，62元", "提醒：水费 | 账单号88214，62元", 0, None),
        ("Lesson | £20, ref OKA123", "Lesson | £20, ref OKA123", 7, None),
        ("Broadband | £30, ref 448812", "Mobile | £30, ref 448812", 0, None),
        ("Broadband | £30, account 448812", "Reminder: mobile | £30, account 448812", 0, None),
        ("Your bill | £20", "Reminder: your bill | £20", 7, JoinReason.SUBJECT),
        ("Your bill | £20", "Your bill | £20", 0, None),
        ("Reminder: your bill | £20", "Your bill | £20", 20, None),
        ("Your bill | £20, lasku 5501", "Reminder: your bill | £20, lasku 5502", 0, None),
        ("Consent form | For Maya", "Reminder: consent form | For Leo", 0, None),
        ("Trip | Ref FAM-209, form for Mia", "Trip | Ref FAM-209, form for Leo", 0, None),
        ("Swimming | Mia’s fee is £30", "Reminder: swimming | Leo's fee is £30", 0, None),
        ("Кружок | 900 руб. за Мишу", "Напоминание: кружок | 900 руб. за Олю", 0, None),
        ("Swimming | £30 for Mia", "Reminder: swimming | £30 for Mia", 7, JoinReason.SUBJECT),
        ("Water | Here's your bill: £30", "Reminder: water | It's £30", 7, JoinReason.SUBJECT),
        (
            "Invoice 8001 | £40 for Mia",
            "Reminder | Invoice 8001: £40 for Oakfield",
            7,
            JoinReason.BILL,
        ),
        ("Invoice 8001 | £40", "New term | Thanks for paying invoice 8001. Pay £40", 16, None),
        (
            "Invoice 8001 | £40",
            "About invoice 8001 | You may pay the £40 later",
            16,
            JoinReason.BILL,
        ),
    ],
)
def test_what_counts_as_one_request(earlier, later, days, expected):
    first, second = request(earlier), request(later, number=1, days=days)
    assert link_to_all(second, [first]) == link_to_all(first, [second]) == expected


@pytest.mark.parametrize(
    ("reply", "days", "expected"),
    [
        ("Re: Year 4 trip", 0, JoinReason.THREAD),
        ("Reminder", 7, JoinReason.THREAD),
        ("Re: Year 4 trip | Also send the medical form", 7, None),
        ("Reminder: Year 6 trip", 0, None),
    ],
)
def test_a_reply_joins_unless_it_may_ask_for_something_else(reply, days, expected):
    second = request(reply, number=1, days=days, thread="<0>")
    assert link_to_all(second, [request("Year 4 trip")]) == expected


WORDINGS = [
    ("Reminder", "Please pay £{}.", "Invoice number {}"),
    ("Reminder", "Amount due: {}", "Our ref: {}"),
    ("Mahnung", "Betrag: {},00 €", "Rechnung Nr. {}"),
    ("Напоминание", "К оплате {} руб.", "Счёт № {}"),
    ("提醒", "应缴{}元", "账单号：{}"),
]


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([None, 62, 410]),
            st.sampled_from([None, "7", "88213", "88214", "AB-88213"]),
            st.sampled_from(WORDINGS),
            st.integers(0, 3),
        ),
        max_size=6,
    )
)
def test_different_sums_or_references_never_share_a_task_in_any_order(mails):
    tasks, truths = {}, {}
    for index, (amount, number, (subject, *sentences), hour) in enumerate(mails):
        said = zip(sentences, (amount, number), strict=True)
        text = "\n".join(sentence.format(value) for sentence, value in said if value)
        each = request(f"{subject} | {text}", number=hour, thread="<0> <1> <2> <3>")
        task_id, _link = choose_task(each, tasks) or (index, None)
        tasks.setdefault(task_id, []).append(each)
        truths.setdefault(task_id, []).append((amount, number))
    for members in truths.values():
        for one, other in combinations(members, 2):
            assert not any(a and b and a != b for a, b in zip(one, other, strict=True))


@given(st.text("Re: счёт№1\x00"), st.text("0129٣²,.' -\n£€元"))
def test_any_text_can_be_read_and_stored(subject, text):
    quoted = read_particulars(subject, f"Invoice {text}")
    assert Particulars.from_record(quoted.as_record()) == quoted


@pytest.mark.parametrize(("days_left", "link"), [(0, JoinReason.BILL), (-1, None)])
def test_once_a_bill_is_late_a_fee_beside_its_sum_may_be_owed(days_left, link):
    days = days_left - 31
    first = request("Invoice 88213 | Pay £84.20", number=-99, days=days)
    second = request("Reminder | Invoice 88213: £84.20, late fee £10", days=days)
    first, second = (replace(each, amount="£84.20") for each in (first, second))
    assert link_to_all(second, [first]) is link
