"""Read the schema.org data that a mail's HTML carries as JSON-LD: invoices and reservations."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.date_words import FIRST_DAY, LAST_DAY
from assistant_site.core.text.folding import fold
from mail_app.attachments.documents import Invoice, Payment
from mail_app.sums import prices_in

_OPENING = re.compile(r"<script\b[^<>]{0,200}application/ld\+json[^<>]{0,200}>\s*", re.IGNORECASE)
_NUMBER = re.compile(r"-?[0-9]{1,9}(?:\.[0-9]+)?")
_MOST_THINGS = 20
_PAYMENTS = {"PaymentComplete": Payment.PAID, "PaymentAutomaticallyApplied": Payment.AUTOMATIC}
_STARTS = ("startTime", "checkinTime", "checkinDate", "pickupTime", "departureTime", "startDate")

Thing = dict[str, Any]


class Reservation(NamedTuple):
    title: str
    starts: str  # ISO 8601.
    is_cancelled: bool


def things_in(html: str) -> list[Thing]:
    """Return the top-level objects of every script that holds valid JSON-LD."""
    things: list[Any] = []
    for opening in list(_OPENING.finditer(html))[:_MOST_THINGS]:
        with suppress(ValueError, RecursionError):
            value, _end = json.JSONDecoder(strict=False).raw_decode(html, opening.end())
            value = value.get("@graph", value) if isinstance(value, dict) else value
            things += value if isinstance(value, list) else [value]
    return [thing for thing in things if isinstance(thing, dict)][:_MOST_THINGS]


def invoices(things: list[Thing]) -> Iterator[Invoice]:
    for thing in things:
        due = thing.get("totalPaymentDue") or thing.get("minimumPaymentDue")
        written = _text(due, "price", "value") if isinstance(due, dict) else one_line(str(due), 40)
        if _NUMBER.fullmatch(written):  # Its point is a decimal one, even before three digits.
            written = f"{Decimal(written):.2f}"
        prices = prices_in(fold(written)) or prices_in(f"{written}.00")
        if _name(thing, "@type") != "Invoice" or not prices:
            continue
        amount, stated = prices[0].amount, _text(due, "priceCurrency", "currency").upper()
        payment = _PAYMENTS.get(_name(thing, "paymentStatus"), Payment.DUE)
        if amount <= 0:
            payment = Payment.CREDITED if amount else Payment.PAID
        moment = _moment(_text(thing, "paymentDueDate", "paymentDue", "scheduledPaymentDate"))
        yield Invoice(
            payment=payment,
            amount=abs(amount),
            currency=stated if re.fullmatch("[A-Z]{3}", stated) else prices[0].currency,
            due_on=moment and moment.date(),
            number=_text(thing, "confirmationNumber", "identifier")[:40],
        )


def reservations(things: list[Thing]) -> Iterator[Reservation]:
    for thing in things:
        booked = thing.get("reservationFor")
        written = _text(thing, *_STARTS) or _text(booked, *_STARTS)
        moment = _moment(written)
        if moment and _name(thing, "@type").endswith("Reservation"):
            starts: date = moment if "T" in written else moment.date()
            is_cancelled = _name(thing, "reservationStatus").endswith("Cancelled")
            yield Reservation(_text(booked, "name"), starts.isoformat(), is_cancelled)


def _text(thing: Any, *keys: str) -> str:
    """Return the first of these properties that is a string or a number."""
    values = (thing.get(key) for key in keys) if isinstance(thing, dict) else ()
    return next(
        (one_line(str(each), 200) for each in values if isinstance(each, str | int | float)), ""
    )


def _name(thing: Thing, key: str) -> str:
    """Return a term of the vocabulary without its "https://schema.org/"."""
    return _text(thing, key).rpartition("/")[2]


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if FIRST_DAY <= moment.date() <= LAST_DAY else None
