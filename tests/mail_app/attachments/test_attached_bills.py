import json
from datetime import datetime, timedelta
from email.utils import format_datetime

import pytest
from django.db import connection

from mail_app.attachments import pdf as pdf_reading
from mail_app.attachments import reading
from mail_app.judge import Context, Mark, SenderHistory, judge
from mail_app.message import parse
from mail_app.models import Mail
from mail_app.sources.texts import read_message
from tests.support.mail import bill, imported, in_days, judged, letter
from tests.support.outside import reference
from tests.support.pdfs import carrying, drawn, pdf

DUE = in_days(12)
INVOICE = f"Invoice 4417\nDue date | {DUE:%d %B %Y}\nTotal | £240.00"
TERMS = (
    "You must return the signed form within 14 days. Invoices are payable within 30 days.\n"
    f"Please pay a total of £25.00 by {DUE:%d %B %Y} if you cancel.\n"
)
UBL = f"""<?xml version="1.0"?>%s<Invoice xmlns="urn:oasis:ubl" xmlns:b="urn:oasis:basic">
<b:ID>4417</b:ID><b:DueDate>{DUE}</b:DueDate><b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
<PaymentMeans><b:PaymentMeansCode>%s</b:PaymentMeansCode></PaymentMeans><LegalMonetaryTotal>
<b:TaxInclusiveAmount>300</b:TaxInclusiveAmount><b:PayableAmount>%s</b:PayableAmount>
</LegalMonetaryTotal></Invoice>"""
CII = f"""<r:CrossIndustryInvoice xmlns:r="urn:un:cii"><r:ExchangedDocument><ID>77</ID>
<IssueDateTime><DateTimeString>{in_days(-2):%Y%m%d}</DateTimeString></IssueDateTime>
</r:ExchangedDocument><Settlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
<SpecifiedTradePaymentTerms><Description>14 Tage netto</Description></SpecifiedTradePaymentTerms>
<DuePayableAmount>75.5</DuePayableAmount></Settlement></r:CrossIndustryInvoice>"""


def verdict_on(raw, **history):
    message = reading.with_documents(parse(raw), raw, in_days(0))
    return judge(message, Context(history=SenderHistory(**history)))


def asked_by(raw):
    return [(request.due_on, request.amount) for request in verdict_on(raw).requests]


def with_data(thing):
    html = f'<html><script type="application/ld+json">{json.dumps(thing)}</script>See your account.'
    return letter("News of your account", html, sender="Brightwater <billing@brightwater.example>")


def test_a_mail_that_only_says_see_attached_suggests_paying_its_pdf(nadia):
    [mail] = judged(nadia, carrying({"4417.pdf": pdf(INVOICE)}, "Invoice"))
    assert (mail.task.text, mail.task.due_on) == ("Pay Hartley Plumbing £240.00 (4417)", DUE)
    [request] = mail.asked
    assert request.attachment == "4417.pdf"
    assert request.quote == f"Total £240.00 · Due date {DUE:%d %B %Y}"


def test_the_published_invoices_give_their_day_and_sum_or_no_task():
    folder = reference("mail/invoices")
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        due = datetime.fromisoformat(expected["due_date"])
        sent = format_datetime(due - timedelta(days=10))
        verdict = verdict_on(carrying({name: (folder / name).read_bytes()}, Date=sent))
        if float(expected["to_pay"]):
            assert verdict.due_on == due.date(), name
            assert f"{float(expected['to_pay']):,.2f}" in verdict.task_title
        else:
            assert (verdict.mark, verdict.task_title) == (Mark.NEITHER, "")


def test_two_invoices_are_two_requests_and_a_copy_is_none():
    other = f"Invoice 4418\nDue date | {in_days(20)}\nTotal | £80.00"
    files = {"a.pdf": pdf(INVOICE), "b.pdf": pdf(other), "copy.pdf": pdf(f"{INVOICE}\nCopy")}
    assert asked_by(carrying(files)) == [(DUE, "£240.00"), (in_days(20), "£80.00")]


@pytest.mark.parametrize(
    ("files", "text"),
    [
        ({"a.pdf": pdf(f"{INVOICE}\nPaid by card")}, "Please find your invoice attached."),
        ({"a.pdf": pdf(INVOICE), "b.pdf": pdf("Receipt for your order\nTotal | £240.00")}, "Hi"),
        ({"a.pdf": pdf(INVOICE)}, "Here is your bill. It will be collected by Direct Debit."),
        ({"a.pdf": pdf(INVOICE)}, "Thank you, this invoice has been paid."),
        ({"a.xml": (UBL % ("", 59, 120)).encode()}, "See attached."),
        ({"a.xml": (UBL % ("", 30, 0)).encode()}, "See attached."),
    ],
)
def test_a_bill_that_is_paid_or_pays_itself_makes_no_task(files, text):
    verdict = verdict_on(carrying(files, "Your invoice", text))
    assert (verdict.mark, verdict.task_title) == (Mark.NEITHER, "")


def test_a_reminder_s_own_day_outranks_that_of_its_invoice():
    text = f"This invoice is overdue. Please pay by {in_days(25):%d %B %Y}."
    assert asked_by(carrying({"a.pdf": pdf(INVOICE)}, "Reminder", text)) == [
        (in_days(25), "£240.00")
    ]


def test_an_attached_letter_asks_as_the_mail_s_own_text_would():
    page = f"Dear parents,\nPlease sign and return the consent form by {DUE:%d %B %Y}."
    school = "Oakfield School <office@oakfield.example>"
    [request] = verdict_on(carrying({"trip.pdf": pdf(page)}, "Trip", sender=school)).requests
    assert (request.due_on, request.attachment) == (DUE, "trip.pdf")


@pytest.mark.parametrize("pages", [[f"Terms and Conditions\n{TERMS}"], [TERMS * 25] * 3])
def test_terms_and_conditions_invent_no_task(pages):
    files, text = {"terms.pdf": pdf(*pages)}, "Thanks for joining. Our terms are attached."
    assert verdict_on(carrying(files, "Welcome", text)).due_on is None
    assert asked_by(carrying({"a.pdf": pdf(INVOICE, *pages)})) == [(DUE, "£240.00")]


@pytest.mark.parametrize(
    ("more", "sender", "history"),
    [
        ("", "Hartley Plumbing <office@hartley.example>", {"is_established": True}),
        ("", "Hartley Plumbing <office@hartley.example>", {"usual_domain": "hartleys.example"}),
        ("", "Accounts Department <accounts8812@gmail.com>", {}),
        ("Our bank details have changed, so pay to the new account.", "A <a@b.example>", {}),
        ("If you did not authorize this, call +1 888 555 0142 to cancel.", "A <a@b.example>", {}),
    ],
)
def test_a_stranger_s_invoice_is_doubted_and_makes_no_task(more, sender, history):
    verdict = verdict_on(carrying({"a.pdf": pdf(f"{INVOICE}\n{more}")}, sender=sender), **history)
    assert verdict.mark is Mark.SCAM or verdict.is_unsure
    assert not verdict.task_title


def test_an_e_invoice_is_read_attached_or_embedded():
    assert asked_by(carrying({"a.xml": (UBL % ("", 30, 120)).encode()})) == [(DUE, "€120.00")]
    assert asked_by(carrying({"a.pdf": pdf("", embedded=CII.encode())})) == [(DUE, "€75.50")]


def test_an_e_invoice_s_entities_are_never_expanded(tmp_path):
    (tmp_path / "sum").write_text("120")
    doctype = f'<!DOCTYPE Invoice [<!ENTITY sum SYSTEM "{(tmp_path / "sum").as_uri()}">]>'
    assert asked_by(carrying({"a.xml": (UBL % (doctype, 30, "&sum;")).encode()})) == [
        (DUE, "€300.00")
    ]


def test_schema_org_data_gives_a_bill_or_a_reservation():
    due = {"price": "70.5", "priceCurrency": "GBP"}
    invoice = {"@type": "Invoice", "paymentDue": f"{DUE}T08:00:00-08:00", "totalPaymentDue": due}
    assert asked_by(with_data(invoice)) == [(DUE, "£70.50")]
    assert not asked_by(with_data(invoice | {"paymentStatus": "PaymentAutomaticallyApplied"}))
    flight = {"@type": "FlightReservation", "reservationFor": {"departureTime": f"{DUE}T09:30"}}
    assert parse(with_data([flight])).invitation.starts == f"{DUE}T09:30:00"


@pytest.mark.parametrize("thing", [7, [[]], {"@graph": 1}, {"@type": [], "totalPaymentDue": []}])
def test_odd_schema_org_data_leaves_the_mail_readable(thing):
    message = parse(with_data(thing))
    assert (message.text, message.documents) == ("See your account.", ())


def test_a_pdf_that_cannot_be_read_says_why(nadia):
    files = {
        "locked.pdf": pdf(INVOICE, password="secret"),
        "scan.pdf": drawn(b"0 0 100 100 re f"),
        "torn.pdf": pdf(INVOICE)[:300],
        "no-printing.pdf": pdf(INVOICE, password=""),
    }
    [mail] = judged(nadia, carrying(files))
    obstacles = [document.obstacle for document in read_message(mail).documents]
    assert (obstacles, mail.due_on) == (["encrypted", "scanned", "damaged", None], DUE)


@pytest.mark.parametrize(
    ("piece", "times"), [(b"q Q ", 3_000_000), (b" ", 80_000_000)], ids=["time", "memory"]
)
def test_a_pdf_built_to_exhaust_the_reader_costs_only_its_own_mail(
    nadia, monkeypatch, piece, times
):
    with monkeypatch.context() as patch:
        patch.setattr(pdf_reading, "MOST_SECONDS", 0.5)
        imported(nadia, carrying({"bomb.pdf": drawn(piece * times)}, "Bomb"))
    honest = carrying({"a.pdf": pdf(f"{INVOICE}\nOrder {times}")})
    assert [mail.due_on for mail in judged(nadia, honest, bill())] == [DUE, in_days(10)]
    bomb = read_message(Mail.objects.get(subject="Bomb"))
    assert bomb.documents[0].obstacle == "too_demanding"


@pytest.mark.django_db(transaction=True)
def test_many_pdfs_share_one_child_and_are_read_outside_any_transaction(nadia, monkeypatch):
    started, in_transaction = [], []
    start, read = pdf_reading.Popen, reading.read_pdf
    monkeypatch.setattr(pdf_reading, "Popen", lambda *a, **k: started.append(a) or start(*a, **k))
    monkeypatch.setattr(
        reading, "read_pdf", lambda c: in_transaction.append(connection.in_atomic_block) or read(c)
    )
    mails = [carrying({"a.pdf": pdf(f"{INVOICE}\nPart {n}")}, f"Bill {n}") for n in range(5)]
    imported(nadia, *mails)
    imported(nadia, *mails)
    assert in_transaction == [False] * 5
    assert len(started) <= 1


@pytest.mark.parametrize(
    ("price", "read"),
    [
        ("86.400", ("due", "86.40")),
        (19.990000000000002, ("due", "19.99")),
        ("1,234", ("due", "1234.00")),
        (0, ("paid", "0.00")),
        (-20, ("credited", "20.00")),
    ],
)
def test_a_bare_number_in_a_mails_data_keeps_its_value_and_gets_no_currency(price, read):
    [invoice] = parse(with_data({"@type": "Invoice", "totalPaymentDue": {"price": price}})).invoices
    assert (invoice.payment, invoice.price) == read
