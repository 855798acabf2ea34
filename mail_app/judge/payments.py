"""Tell money that is already taken care of from money that the reader must pay."""

from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence, once

_ASIDE_SHARE = 0.25
_UNFINISHED = frozenset({Cue.OVERDUE, Cue.APPOINTMENT, Cue.TRAVEL, Cue.COLLECT})


@once
def is_receipt(evidence: Evidence) -> bool:
    """The mail reports money that was paid, or will be without the reader."""
    return is_settled(evidence) >= 1 or is_paid_automatically(evidence) >= 1


def is_settled(evidence: Evidence) -> float:
    """A bill may thank you for the last payment; that does not make it a receipt."""
    reading = evidence.reading
    if not reading.says(Cue.PAID) or reading.says(Cue.PAYMENT_FAILED):
        return 0
    return reading.strength(Cue.PAID) * (_ASIDE_SHARE if _still_asks(evidence) else 1)


def is_paid_automatically(evidence: Evidence) -> float:
    reading = evidence.reading
    if reading.says(Cue.PAYMENT_FAILED, Cue.OVERDUE):
        return 0
    return reading.strength(Cue.AUTOPAY)


def _still_asks(evidence: Evidence) -> bool:
    """Thanks for an order can head an invoice, and "invoice attached" can head a receipt."""
    reading, due = evidence.reading, evidence.due
    if reading.says(Cue.NOTHING_OWED):
        return False
    thanks = reading.saying(Cue.PAID)
    demands = [each for each in reading.saying(Cue.PAY) if Cue.THEIR_DATE not in each.cues]
    if demands:
        has_last_word = demands[-1].position > thanks[-1].position and thanks[0].position > 0
        return has_last_word or (due is not None and due.is_deadline)
    has_limit = due is not None and evidence.is_ahead(due.day) and Cue.BY in due.sentence.cues
    is_pending = (has_limit and not reading.says(Cue.THEIR_DATE)) or any(
        each.cues & _UNFINISHED and Cue.PAST not in each.cues for each in reading.sentences[1:]
    )
    return is_pending and thanks[0].position > 0
