"""What was read in an attachment: an invoice, some text, or the reason for neither."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum, auto
from typing import Any, Self

_SYMBOLS = {"EUR": "€", "GBP": "£", "USD": "$", "CNY": "¥", "INR": "₹", "BRL": "R$"}


class Obstacle(StrEnum):
    """Why a PDF could not be read."""

    ENCRYPTED = auto()
    SCANNED = auto()
    DAMAGED = auto()
    TOO_DEMANDING = auto()


class Payment(StrEnum):
    """What an invoice says of its payment. Of two accounts of one bill, the later member wins."""

    UNSTATED = auto()
    DUE = auto()
    AUTOMATIC = auto()
    PAID = auto()
    CREDITED = auto()


@dataclass(frozen=True, slots=True)
class Invoice:
    """`amount` is what is left to pay, or what was paid. `quote` is in the issuer's words."""

    payment: Payment
    amount: Decimal
    currency: str = ""  # An ISO 4217 code.
    due_on: date | None = None
    number: str = ""
    quote: str = ""

    @property
    def price(self) -> str:
        if self.currency in _SYMBOLS:
            return f"{_SYMBOLS[self.currency]}{self.amount:,.2f}"
        return f"{self.amount:.2f} {self.currency}".rstrip()

    @property
    def is_settled(self) -> bool:
        return self.payment not in (Payment.UNSTATED, Payment.DUE)

    @property
    def statement(self) -> str:
        """Return the invoice as an English sentence, for whatever reads the text of mail."""
        name = f"invoice {self.number}".rstrip()
        by, on = (f" {word} {self.due_on}" if self.due_on else "" for word in ("by", "on"))
        return {
            Payment.UNSTATED: f"Your {name} has a total of {self.price}.",
            Payment.DUE: f"Your {name} for {self.price} is due, please pay{by}.",
            Payment.AUTOMATIC: f"Your {name} for {self.price} will be paid by direct debit{on}.",
            Payment.PAID: f"Receipt for {name}: we have received your payment of {self.price}.",
            Payment.CREDITED: f"You have been credited {self.price}, and have nothing to pay.",
        }[self.payment]

    def is_same_bill(self, other: Self) -> bool:
        if self.number and other.number:
            return self.number == other.number
        is_other_day = self.due_on and other.due_on and self.due_on != other.due_on
        return self.amount == other.amount and not is_other_day

    def completed_by(self, other: Self) -> Self:
        """Return this account of a bill, with what only another account of it tells."""
        return replace(
            self,
            payment=max(self.payment, other.payment, key=list(Payment).index),
            currency=self.currency or other.currency,
            due_on=self.due_on or other.due_on,
            number=self.number or other.number,
            quote=self.quote or (other.quote if self.amount == other.amount else ""),
        )


@dataclass(frozen=True, slots=True)
class Document:
    """One reading. `text` is only the part worth judging. Data inside the mail has no `name`."""

    name: str = ""
    position: int | None = None  # Among the mail's attachments.
    text: str = ""
    invoice: Invoice | None = None
    obstacle: Obstacle | None = None
    printed: str = ""  # All the words of a PDF, by which an imported mail is found.

    def as_record(self) -> dict[str, Any]:
        record = asdict(self)
        if self.invoice:
            day = self.invoice.due_on
            record["invoice"] |= {"amount": str(self.invoice.amount), "due_on": day and str(day)}
        return record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        stored, invoice = record["invoice"], None
        if stored:
            typed = {
                "payment": Payment(stored["payment"]),
                "amount": Decimal(stored["amount"]),
                "due_on": stored["due_on"] and date.fromisoformat(stored["due_on"]),
            }
            invoice = Invoice(**stored | typed)
        obstacle = record["obstacle"] and Obstacle(record["obstacle"])
        printed = record.get("printed", "")
        return cls(record["name"], record["position"], record["text"], invoice, obstacle, printed)


def distinct_invoices(documents: Iterable[Document]) -> dict[Invoice, str]:
    """Return each bill once, with the name of its file. A receipt settles the invoice beside it."""
    found: list[tuple[Invoice, str]] = []
    for document in documents:
        invoice = document.invoice
        if invoice is None:
            continue
        for place, (known, name) in enumerate(found):
            if known.is_same_bill(invoice):
                found[place] = known.completed_by(invoice), name or document.name
                break
        else:
            found.append((invoice, document.name))
    return dict(found)
