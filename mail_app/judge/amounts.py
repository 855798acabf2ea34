"""Sums of money as they are written around the world, kept in the sender's own spelling."""

import re

from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence, once

_CURRENCY = (
    r"(?:[£€₽¥￥₹]|(?:US|CA|AU|NZ|HK|NT|[ACS])?\$|\b(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|INR|RMB|Rs\.?))"
)
_UNIT = (
    r"(?:[€₽元万块]|(?:тыс(?:яч[иу]?)?|руб(?:лей|ля|ль)?|евро"
    r"|Euro|EUR|USD|GBP|CHF|RUB|euros?|dollars|pounds|kr|zł)\b|р\.)"
)
_NUMBER = r"\d{1,3}(?:[ ,.'’]?\d{2,3}){0,3}(?:[.,]\d\d?)?"
AMOUNT = re.compile(rf"{_CURRENCY} ?\d(?:[\d,.'’]{{0,14}}\d)?|(?<![\d.,]){_NUMBER} ?{_UNIT}")
_DIGIT = re.compile("[0-9]")
_OWING = frozenset({Cue.PAY, Cue.OVERDUE, Cue.PAYMENT_FAILED})


@once
def sums(evidence: Evidence) -> list[str]:
    numbered = (each.text for each in evidence.reading.sentences if _DIGIT.search(each.text))
    return [found for text in numbered for found in AMOUNT.findall(text)]


def amount_asked(evidence: Evidence) -> str:
    """The sum asked for: one beside the demand, else the first that is not already paid."""
    reading, due = evidence.reading, evidence.due
    owes = reading.says(*_OWING)
    ranked = []
    for sentence in reading.sentences:
        is_due = due is not None and due.sentence is sentence
        found = (owes or is_due) and AMOUNT.search(sentence.text)
        if found and not sentence.cues & {Cue.PAID, Cue.OFFER}:
            points = 2 * bool(sentence.cues & _OWING) + is_due + (Cue.BILL in sentence.cues)
            points += 2 * sentence.is_opening - 3 * (Cue.CONDITION in sentence.cues)
            ranked.append((points, -sentence.position, found[0]))
    return max(ranked)[2] if ranked else ""
