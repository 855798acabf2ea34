"""Let the invoices that a mail carries decide what it asks, where its own text does not.

An invoice is read by its labels, which is surer than the models. They still judge its honesty.
"""

from typing import TYPE_CHECKING

from mail_app.attachments.documents import Invoice, Payment
from mail_app.judge.reading import Reading, Sentence

if TYPE_CHECKING:
    from mail_app.judge.assessment import Assessment

_OF_AN_OPEN_BILL, _OF_A_SETTLED_BILL = 0.9, 0.1  # The chances that such a mail matters.


def bills_in(reading: Reading) -> dict[Sentence, Invoice]:
    """Return each invoice by the sentence that states it."""
    return {each: each.invoice for each in reading.sentences if each.invoice}


def chance_with_invoices(assessment: "Assessment", modelled: float) -> float:
    """Return the chance that a mail matters, given what the models made of it."""
    bills = bills_in(assessment.reading).values()
    if any(bill.payment is Payment.DUE for bill in bills):
        return max(modelled, _OF_AN_OPEN_BILL)
    return min(modelled, _OF_A_SETTLED_BILL) if is_only_settled_bills(assessment) else modelled


def is_only_settled_bills(assessment: "Assessment") -> bool:
    """Return True if a mail has invoices, none needs paying, and it asks nothing definite."""
    bills = bills_in(assessment.reading).values()
    if not bills or not all(bill.is_settled for bill in bills):
        return False
    return not any(
        assessment.asks[each.position] > 0
        and (each.days or "?" in each.words or "overdue" in each.concept_names)
        and not (each.is_of_an_invoice or "autopay" in each.concept_names)
        for each in assessment.reading.sentences
    )
