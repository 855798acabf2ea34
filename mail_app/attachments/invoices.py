"""Read a printed invoice by its labels: the sum, the day, and whether it is still to be paid."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import NamedTuple

from assistant_site.core.text.date_patterns import date_words
from assistant_site.core.text.date_words import end_of_month
from assistant_site.core.text.dates import Calendar, Form, mentions, order_shown
from mail_app.attachments.documents import Invoice, Payment
from mail_app.attachments.layout import Cell, Sheet, labels, phrases
from mail_app.sums import prices_in, usual_currency

_TITLE_ROWS, _TITLE_WORDS = 25, 6
_LONGEST_QUOTE = 120
_REACH = 45  # The characters that may stand between a label and its value.
_DAY_REACH = 16
_PROSE_WORDS = 600  # A longer document needs a title, and a number or a day, to be an invoice.
_NEAR_THE_MAIL = timedelta(days=25)
_NUMBER = re.compile(
    r"[ :#.-]{0,3}"
    r"(?:(?:number|nummer|numero|num|no|nr|n|id|ref|на оплату|номер|编号|号码?)[ :#.°]{0,4}){0,3}"
    r"(?P<code>(?=[a-z\d/_-]{0,20}\d\d)[a-z\d][a-z\d/_-]{2,30})(?![.,]?\d)"
)
_DAY_LIKE = re.compile(r"\d\d?[/-]\d\d?[/-]\d{2,4}|20\d\d(?:-\d\d-\d\d)?")
_CLAUSE_END = re.compile(r"[.!?;](?= [^\d])|[。；]")


class _Sum(NamedTuple):
    amount: Decimal
    currency: str
    row: int
    quote: str


def read_invoice(sheet: Sheet, sent_on: date) -> Invoice | None:
    """Return the invoice that a document is, or None if it is something else."""
    title = _title(sheet)
    remaining, to_pay = (next(_sums(sheet, role), None) for role in ("remaining", "to_pay"))
    total = max(_sums(sheet, "total"), key=lambda each: abs(each.amount), default=None)
    chosen = remaining or to_pay or (total and _less_prepaid(sheet, total))
    if chosen is None or title == "not_a_bill":
        return None
    calendar = _calendar(sheet, sent_on, chosen.currency)
    named = dict(_days(sheet, "due", calendar))
    number = _number(sheet)
    if len(sheet.folded.split()) > _PROSE_WORDS:
        is_invoice = bool(title and (number or named))
    else:
        is_invoice = bool(title or (named and (remaining or to_pay or number)))
    if not is_invoice:
        return None

    due_on = day_to_pay(list(named), sheet.folded, sent_on)
    quote = named[due_on] if due_on else ""
    if due_on is None:
        issued = next((day for day, _quote in _days(sheet, "issued", calendar)), sent_on)
        due_on, quote = _by_terms(sheet, replace(calendar, sent_at=_noon(issued)))
    stated = stated_payment(sheet, chosen.amount)
    if title == "credit" or chosen.amount < 0:
        payment = Payment.CREDITED
    elif not chosen.amount or (title == "receipt" and not (remaining or named)):
        payment = Payment.PAID
    elif stated and not (stated is Payment.PAID and remaining):
        payment = stated
    else:
        payment = Payment.DUE if due_on or remaining or to_pay else Payment.UNSTATED
    return Invoice(
        payment=payment,
        amount=abs(chosen.amount or (total or chosen).amount),
        currency=chosen.currency or usual_currency(sheet.folded),
        due_on=due_on,
        number=number,
        quote=" · ".join(filter(None, [chosen.quote, "" if quote in chosen.quote else quote])),
    )


def stated_payment(sheet: Sheet, amount: Decimal) -> Payment | None:
    """Return PAID or AUTOMATIC if a text says so of this sum, and not as a mere possibility."""
    calls = (cell.folded for cell, _label in sheet.labelled("order"))
    is_ordered = not all(map(phrases("unless").search, calls))
    for payment in [Payment.PAID] if is_ordered else [Payment.PAID, Payment.AUTOMATIC]:
        for row in sheet.rows:
            whole = " ".join(cell.folded for cell in row)
            clauses = _CLAUSE_END.split(whole)
            if len(row) == 2 and not prices_in(whole):  # A stamp may stand beside the title.
                clauses += [cell.folded for cell in row]
            if any(_states(clause.strip(" *-!."), payment, amount) for clause in clauses):
                return payment
    return None


def day_to_pay(days: Sequence[date], text: str, sent_on: date) -> date | None:
    """Choose among an invoice's days: the next one, unless that only earns a discount."""
    ahead = [day for day in days if day >= sent_on]
    if ahead and not phrases("discount").search(text.lower()):
        return min(ahead)
    return max(days, default=None)


def due_by_terms(terms: str, issued_on: date) -> date | None:
    """Return the day that terms of payment such as "30 days net" give."""
    sheet = Sheet("\n".join(f"Terms: {line}" for line in terms.splitlines()))
    calendar = _calendar(sheet, issued_on, "")
    named = [day for day, _quote in _days(sheet, "due", calendar)]
    return day_to_pay(named, terms, issued_on) or _by_terms(sheet, calendar)[0]


def _title(sheet: Sheet) -> str:
    """Return the role of the word by which a document first calls itself, or ""."""
    for cell in sheet.cells:
        is_heading = len(cell.folded.split()) <= _TITLE_WORDS
        roles = ("credit", "receipt", "not_a_bill") if cell.row < _TITLE_ROWS else ()
        for role in roles:
            found = phrases(role).search(cell.folded)
            # "Quote ref: 12" on an invoice names another document.
            if is_heading and found and found.start() < 10 and not _is_reference(cell, found):
                return role
        found = phrases("bill").search(cell.folded)
        if found and (is_heading or (cell.row < _TITLE_ROWS and found.start() < 10)):
            return "bill"
    return ""


def _is_reference(cell: Cell, found: re.Match[str]) -> bool:
    return ":" in cell.folded[found.end() :] or cell.folded[: found.start()].endswith("on ")


def _sums(sheet: Sheet, role: str) -> Iterator[_Sum]:
    """Yield the sum of each label of a role: after it, at the end of its row, or under it."""
    for cell, label in sheet.labelled(role):
        own = [each for each in prices_in(cell.folded) if 0 <= each.start - label.end() <= _REACH]
        wording = cell.folded[max(label.start() - 20, 0) : own[0].start if own else None]
        if role != "prepaid" and _names_another_sum(wording):
            continue
        if own:
            yield _Sum(own[0].amount, own[0].currency, cell.row, _quote(cell, label))
        elif len(cell.folded) - label.end() <= _REACH:
            value = _sum_beside(sheet, cell) or sheet.below(cell)
            if value and _is_sum(value):
                price = prices_in(value.folded)[-1]
                quote = f"{_quote(cell, label)} {value.text}"
                yield _Sum(price.amount, price.currency, cell.row, quote)


def _sum_beside(sheet: Sheet, label: Cell) -> Cell | None:
    """Return the last of the sums that follow a label. Before it may stand the net and the tax."""
    last = None
    for cell in sheet.beside(label):
        if _is_sum(cell):
            last = cell
        elif last or sum(map(str.isalpha, cell.folded)) > 4:
            break
    return last


def _is_sum(cell: Cell) -> bool:
    prices = prices_in(cell.folded)
    rest = len(cell.folded) - sum(each.end - each.start for each in prices)
    return bool(prices) and rest <= 6


def _names_another_sum(wording: str) -> bool:
    is_tax = phrases("tax").search(wording) and not phrases("gross").search(wording)
    return bool(is_tax or phrases("other_sum").search(wording))


def _less_prepaid(sheet: Sheet, total: _Sum) -> _Sum:
    """Return a total less the payment that is listed under it, if one is."""
    below = (each for each in _sums(sheet, "prepaid") if 0 < each.row - total.row <= 4)
    paid = next((each for each in below if abs(each.amount) <= total.amount), None)
    if paid is None:
        return total
    quote = f"{total.quote} · {paid.quote}"
    return total._replace(amount=total.amount - abs(paid.amount), quote=quote)


def _states(clause: str, payment: Payment, amount: Decimal) -> bool:
    found = phrases(payment).search(clause)
    if found is None:
        return False
    rest = f"{clause[: found.start()]} {clause[found.end() :]}"
    sums = [abs(each.amount) for each in prices_in(clause)]
    is_of_a_part = payment is Payment.PAID and sums and amount not in sums
    is_hedged = any(
        phrases(role).search(rest) or phrases(role).search(found[0].replace("do not", ""))
        for role in ("unless", "earlier")
    )
    return not (is_of_a_part or is_hedged)


def _calendar(sheet: Sheet, sent_on: date, currency: str) -> Calendar:
    """Return how to read a document's dates. 03/04 is what its other dates or its mail suggest."""

    def evidence(language: str) -> int:
        roles = ("bill", "to_pay", "total", "issued", "due", "terms")
        found = {each for role in roles for each in phrases(role, language).findall(sheet.folded)}
        return len(found - {"total"})

    # English is read with every language.
    language = max((code for code in labels() if code != "en"), key=evidence)
    words = date_words(language if evidence(language) else "en")
    is_american = (currency or usual_currency(sheet.folded)) == "USD" and not (
        evidence(language) > evidence("en") or ("gst" in sheet.folded and "abn" in sheet.folded)
    )
    usual = Calendar(_noon(sent_on), "mdy" if is_american else "dmy", words)
    if shown := order_shown(sheet.folded):
        return replace(usual, date_order=shown)
    other = replace(usual, date_order="dmy" if is_american else "mdy")
    for calendar in (usual, other):
        for day, _quote in _days(sheet, "issued", calendar):
            if abs(day - sent_on) <= _NEAR_THE_MAIL:
                return calendar
    return usual


def _days(sheet: Sheet, role: str, calendar: Calendar) -> Iterator[tuple[date, str]]:
    """Yield the day of each label of a role, with the words that give it."""
    for cell, label in sheet.labelled(role):
        rest = cell.folded[label.end() :]
        if day := _leading_day(rest, calendar):
            yield day, _quote(cell, label)
        elif len(rest) <= _DAY_REACH and not any(map(str.isdigit, rest)):
            beside = sheet.beside(cell)[:1]
            has_value = beside and beside[0].folded[0].isdigit()
            for value in filter(None, [*beside, None if has_value else sheet.below(cell)]):
                if day := _leading_day(value.folded, calendar, reach=7):
                    yield day, f"{_quote(cell, label)} {value.text}"
                    break


def _leading_day(folded: str, calendar: Calendar, reach: int = _DAY_REACH) -> date | None:
    dated = (each for each in mentions(folded, calendar) if each.form in (Form.FULL, Form.DATE))
    return next((each.day for each in dated if each.start <= reach), None)


def _by_terms(sheet: Sheet, calendar: Calendar) -> tuple[date | None, str]:
    """Return the end of the period to pay in, counted from the calendar's day, and its words."""
    found: dict[date, str] = {}
    for cell, label in sheet.labelled("terms"):
        is_label = len(cell.folded) - label.end() <= _DAY_REACH
        values = [*sheet.beside(cell)[:1], sheet.below(cell)] if is_label else []
        for place in filter(None, [cell, *values]):
            ends = [
                each.day for each in mentions(place.folded, calendar) if each.form is Form.PERIOD
            ]
            if ends:
                day = end_of_month(max(ends)) if phrases("month_end").search(place.folded) else None
                found.setdefault(day or max(ends), _quote(place))
                break
    if found:
        day = max(found) if phrases("discount").search(sheet.folded) else next(iter(found))
        return day, found[day]
    for cell, label in sheet.labelled("at_once"):
        return calendar.today, _quote(cell, label)
    return None, ""


def _number(sheet: Sheet) -> str:
    for cell, label in sheet.labelled("bill"):
        rest = cell.folded[label.end() :]
        beside, below = sheet.beside(cell)[:1], sheet.below(cell)
        places = [(cell, label.end())]
        if _NUMBER.fullmatch(f"{rest} 000"):  # The cell is only the label.
            places += [(value, 0) for value in [*beside, below] if value]
        for place, start in places:
            found = (_NUMBER.match if start else _NUMBER.fullmatch)(place.folded, start)
            if found and not (_DAY_LIKE.fullmatch(found["code"]) or "dat" in label[0]):
                return place.text[slice(*found.span("code"))]
    return ""


def _quote(cell: Cell, label: re.Match[str] | None = None) -> str:
    """Return a cell's words, or of a long one those from its label on."""
    start = label.start() if label and len(cell.text) > _LONGEST_QUOTE else 0
    return cell.text[start : start + _LONGEST_QUOTE]


def _noon(day: date) -> datetime:
    return datetime.combine(day, time(12), UTC)
