"""Read an e-invoice: UBL, or the Cross Industry Invoice of ZUGFeRD, Factur-X and XRechnung."""

import re
from datetime import date
from decimal import Decimal
from typing import Any

from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.date_words import real_date
from mail_app.attachments.documents import Invoice, Payment
from mail_app.attachments.invoices import day_to_pay, due_by_terms

MOST_XML_BYTES = 2 * 1024 * 1024

_ROOTS = ("Invoice", "CreditNote", "CrossIndustryInvoice", "CrossIndustryDocument")
# Each fact's places in either syntax, whatever the version's namespaces.
_PATHS = {
    "number": ("ID", "ExchangedDocument/ID", "HeaderExchangedDocument/ID"),
    "type": ("InvoiceTypeCode", "ExchangedDocument/TypeCode", "HeaderExchangedDocument/TypeCode"),
    "issued": ("IssueDate", "*/IssueDateTime/DateTimeString"),
    "due": ("DueDate", ".//PaymentDueDate", ".//DueDateDateTime/DateTimeString"),
    "terms": ("PaymentTerms/Note", ".//SpecifiedTradePaymentTerms/Description"),
    "to_pay": ("LegalMonetaryTotal/PayableAmount", ".//DuePayableAmount"),
    "total": ("LegalMonetaryTotal/TaxInclusiveAmount", ".//GrandTotalAmount"),
    "prepaid": ("LegalMonetaryTotal/PrepaidAmount", ".//TotalPrepaidAmount"),
    "currency": ("DocumentCurrencyCode", ".//InvoiceCurrencyCode"),
    "means": (".//PaymentMeansCode", ".//SpecifiedTradeSettlementPaymentMeans/TypeCode"),
}
_PAID_TO_THE_READER = ("261", "381", "389", "396")  # UNTDID 1001: credit notes and self-billing.
_DIRECT_DEBITS = ("49", "59")  # UNTDID 4461.
_NUMBER = re.compile(r"-?[0-9]{1,12}(?:\.[0-9]{1,6})?")
_DAY = re.compile(r"(20[0-9]{2})-?([0-9]{2})-?([0-9]{2})")


def read_e_invoice(xml: bytes, sent_on: date) -> Invoice | None:
    """Return the invoice in an XML file, or None if it holds none."""
    root = _parse(xml)
    if root is None or root.tag not in _ROOTS:
        return None
    found = {
        fact: [text for path in paths for each in root.iterfind(path) if (text := _text(each))]
        for fact, paths in _PATHS.items()
    }
    first = {fact: next(iter(texts), "") for fact, texts in found.items()}
    to_pay, total, prepaid = (_number(first[fact]) for fact in ("to_pay", "total", "prepaid"))
    if to_pay is None and total is not None:
        to_pay = total - (prepaid or 0)
    if to_pay is None:
        return None
    if root.tag == "CreditNote" or first["type"] in _PAID_TO_THE_READER or to_pay < 0:
        payment = Payment.CREDITED
    elif not to_pay:
        payment = Payment.PAID
    else:
        payment = Payment.AUTOMATIC if first["means"] in _DIRECT_DEBITS else Payment.DUE
    terms = "\n".join(found["terms"][:10])
    due_on = day_to_pay(list(filter(None, map(_day, found["due"]))), terms, sent_on)
    return Invoice(
        payment=payment,
        amount=abs(to_pay or total or to_pay),
        currency=first["currency"] if re.fullmatch("[A-Z]{3}", first["currency"]) else "",
        due_on=due_on or due_by_terms(terms, _day(first["issued"]) or sent_on),
        number=one_line(first["number"], 40),
    )


def _parse(xml: bytes) -> Any:
    """Return the tree without its namespaces. No entity is expanded and nothing is fetched."""
    from lxml import etree

    if len(xml) > MOST_XML_BYTES:
        return None
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        root = etree.fromstring(xml.lstrip(), parser)
    except etree.XMLSyntaxError:
        return None
    for element in root.iter(etree.Element):
        element.tag = str(element.tag).rpartition("}")[2]
    return root


def _text(element: Any) -> str:
    return one_line(element.text or "", 500)


def _number(text: str) -> Decimal | None:
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def _day(text: str) -> date | None:
    found = _DAY.match(text)
    return found and real_date(*map(int, found.groups()))
