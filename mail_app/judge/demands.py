"""Whether a mail asks more than its sender's standing can bear."""

from mail_app.judge import disguises, shapes, standing
from mail_app.judge.amounts import sums
from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence, once
from mail_app.judge.payments import is_receipt
from mail_app.judge.shapes import AT_STAKE, HARMLESS, MONEY, is_to_the_point

_NEVER_ASKED_BY_STRANGERS = (
    *(Cue.ASKS_SECRET, Cue.ASKS_DETAILS, Cue.ASKS_TO_VERIFY, Cue.SENSITIVE, Cue.ASKS_TO_RUN),
    *(Cue.ASKS_GIFT_CARDS, Cue.ASKS_UNTRACEABLE, Cue.NEW_BANK_DETAILS),
)
_NEVER_ASKED_BY_FIRMS = (
    *(Cue.ASKS_SECRET, Cue.ASKS_UNTRACEABLE, Cue.SAFE_ACCOUNT, Cue.ASKS_GIFT_CARDS),
    Cue.TO_ASSISTANT,
)
_STORIES = (
    *(Cue.SECRECY, Cue.UNREACHABLE, Cue.NEW_NUMBER, Cue.ACCOUNT_THREAT, Cue.LEGAL_THREAT),
    *(Cue.EASY_MONEY, Cue.FORTUNE, Cue.PRIZE, Cue.ROMANCE, Cue.PARCEL_PROBLEM),
    *(Cue.ABSENT_LANDLORD, Cue.FAKE_BUYER, Cue.EXTORTION, Cue.INFECTED),
)


def describes_a_scam(evidence: Evidence) -> bool:
    """Opens on the subject of scams, and so goes on to use all their words."""
    return evidence.reading.strength(Cue.SCAM_ADVICE) >= (1 if evidence.is_mailing else 1.5)


@once
def is_a_doubtful_demand(evidence: Evidence) -> bool:
    """Much is asked by a sender who is unproven, or even a little by one who is disguised."""
    if describes_a_scam(evidence):
        return False
    if _asks_too_much(evidence):
        return standing.is_in_doubt(evidence)
    return (
        is_to_the_point(evidence) and _hurries_along(evidence) and standing.is_disguised(evidence)
    )


def is_a_plain_bill(evidence: Evidence) -> bool:
    """Wants paying and nothing more, with no story and no hurry."""
    is_bill = evidence.reading.says(Cue.PAY, Cue.OVERDUE) and not _asks_too_much(evidence)
    return is_bill and not (
        standing.is_hurried(evidence)
        or is_a_doubtful_demand(evidence)
        or shapes.rushes_a_stranger(evidence)
    )


def gives_time(evidence: Evidence) -> bool:
    """A creditor can wait a week. A thief cannot let the reader think."""
    return standing.allows_a_week(evidence) and not _asks_too_much(evidence)


def is_beyond_any_firm(evidence: Evidence) -> bool:
    """Asks or promises what no honest organisation does, unless in describing a scam."""
    reading = evidence.reading
    return not reading.says(Cue.SCAM_ADVICE) and (
        reading.says(*_NEVER_ASKED_BY_FIRMS)
        or reading.variety(Cue.EASY_MONEY) > 1
        or questions_a_stranger(evidence)
        or shapes.charges_for_a_windfall(evidence)
        or shapes.rushes_a_stranger(evidence)
        or shapes.lures_to_a_link(evidence)
        or shapes.names_a_fortune(evidence)
    )


def questions_a_stranger(evidence: Evidence) -> bool:
    """Wants card or identity details from a reader whom it cannot name, or send to an account."""
    reading = evidence.reading
    if not reading.says(Cue.ASKS_DETAILS) or evidence.is_personal or evidence.is_mailing:
        return False
    has_a_way_in = reading.says(Cue.OWN_CHANNEL, Cue.PAYMENT_FAILED)
    is_known = evidence.sender_cues & shapes.LOCAL or standing.knows_the_reader(evidence)
    return is_to_the_point(evidence) and not (has_a_way_in or is_known)


@once
def _asks_too_much(evidence: Evidence) -> bool:
    """Wants a way into an account, or has a story to go with its talk of money or a favour."""
    reading = evidence.reading
    if reading.says(*_NEVER_ASKED_BY_STRANGERS):
        return True
    if shapes.frightens_or_tempts(evidence) or shapes.names_a_fortune(evidence):
        return True
    if not (reading.says(*_STORIES) and is_to_the_point(evidence)) or evidence.is_broadcast:
        return False
    if evidence.sender_cues & shapes.LOCAL and not evidence.message.links:
        return False  # A library blocks cards too, but has nothing to gain by a lie.
    if reading.says(Cue.CELEBRATION) and not standing.is_in_doubt(evidence):
        return False  # A surprise party is a secret that costs money, too.
    return reading.says(*MONEY, Cue.ERRAND) or bool(sums(evidence))


def _hurries_along(evidence: Evidence) -> bool:
    """Wants money at once, or a link followed or a number rung within the week."""
    reading, message = evidence.reading, evidence.message
    if evidence.is_broadcast or reading.says(*HARMLESS):
        return False
    if is_receipt(evidence) and not reading.says(Cue.URGENCY):
        return False
    if evidence.is_personal and reading.says(*MONEY) and standing.wants_it_at_once(evidence):
        return True
    is_pressing = reading.says(Cue.DISOWN, Cue.URGENCY, Cue.ALARM) or bool(sums(evidence))
    has_number = is_pressing and shapes.gives_a_number(evidence)
    has_link = message.links and reading.says(*AT_STAKE) and disguises.speaks_for_a_company(message)
    return bool(has_link or has_number) and not standing.allows_a_week(evidence)
