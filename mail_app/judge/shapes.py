"""The shapes that scams share, whatever story they tell and in whatever words.

Each is built from broad classes of words, a sum, a link or a telephone number, so it holds where
no phrase in the tables does.
"""

import re

from mail_app.judge import disguises, origin, standing
from mail_app.judge.amounts import sums
from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence, once
from mail_app.judge.origin import Authentication
from mail_app.judge.payments import is_receipt

ORDERS = (Cue.IMPERATIVE, Cue.REQUEST, Cue.OBLIGATION, Cue.PAY, Cue.ASKS_FEE, Cue.ASKS_MONEY)
MONEY = (Cue.PAY, Cue.MONEY, Cue.ASKS_MONEY, Cue.ASKS_FEE, Cue.OVERDUE, Cue.PAYMENT_FAILED)
AT_STAKE = (
    *(Cue.VALUABLES, Cue.SIGN_IN, Cue.MAILBOX_THREAT, Cue.SHARED_FILE, Cue.WINDFALL),
    *(Cue.PROBLEM, Cue.CONSEQUENCE, Cue.URGENCY, Cue.EXPIRY, Cue.ACCOUNT_THREAT, *MONEY),
)
HARMLESS = (
    *(Cue.SHIPPED, Cue.APPOINTMENT, Cue.INVITATION, Cue.SURVEY, Cue.NO_ACTION, Cue.VISIT),
    *(Cue.TRAVEL, Cue.CHANGED),
)

# A scam comes to its point. In a longer mail, words of every kind meet by chance.
_LONGEST_TALE_WORDS = 200
_MOST_LURES = 2
_PHONE = re.compile(r"\d{3}\)?[ .-]\d{3,4}[ .-]\d{2,4}|\b\d{3}-\d{4}\b|(?:\+\d|\b0)\d[\d ]{7,12}\d")
_HUNDREDS = re.compile(r"\d{3}|万|тыс")
_FORTUNE = re.compile(
    r"(?:[£€$]|usd|eur|gbp) ?(?:\d{3}[,.]\d{3}|\d[\d.]{0,5}(?:,\d{3},| ?(?:m|million)\b))"
    r"|\d ?(?:million|millionen|миллион\w*|млн) (?:us )?(?:dollar|euro|pound|доллар|евро)"
)
_TALES = (
    *(Cue.NEW_NUMBER, Cue.SECRECY, Cue.UNREACHABLE, Cue.ROMANCE, Cue.ABSENT_LANDLORD),
    *(Cue.FAKE_BUYER, Cue.GIFT_CARD),
)
_THREATS = (Cue.ACCOUNT_THREAT, Cue.LEGAL_THREAT, Cue.MAILBOX_THREAT, Cue.ULTIMATUM, Cue.ALARM)
_WAYS_IN = (Cue.ASKS_TO_VERIFY, Cue.ASKS_DETAILS, Cue.ASKS_SECRET, Cue.SIGN_IN, Cue.SHARED_FILE)
_ROUTINE = (Cue.PAID, Cue.AUTOPAY, Cue.OFFER, Cue.ROUTINE_NOTICE)
# Small senders of these kinds often cannot prove who they are, and thieves seldom pose as them.
LOCAL = frozenset({Cue.SCHOOL, Cue.CLUB, Cue.HEALTH, Cue.HOME, Cue.LIBRARY})


def is_to_the_point(evidence: Evidence) -> bool:
    """Short, and spoken to the reader, as an item of news is not."""
    reading = evidence.reading
    is_short = reading.length <= _LONGEST_TALE_WORDS
    return is_short and reading.says(Cue.READER, Cue.ASKS_TO_VERIFY, *ORDERS)


@once
def gives_a_number(evidence: Evidence) -> bool:
    return bool(_PHONE.search(evidence.reading.folded))


def frightens_or_tempts(evidence: Evidence) -> bool:
    """A fright or a windfall, the reader's valuables, and something to do about them."""
    reading = evidence.reading
    return (
        reading.says(Cue.ALARM, Cue.WINDFALL, Cue.ACCOUNT_THREAT, Cue.PRIZE)
        and reading.says(Cue.VALUABLES, Cue.SENSITIVE, Cue.ASKS_FEE, Cue.ASKS_DETAILS)
        and reading.says(*ORDERS)
        and is_to_the_point(evidence)
    )


def charges_for_a_windfall(evidence: Evidence) -> bool:
    """Money is coming, but only for a fee or for the reader's card."""
    reading = evidence.reading
    return (
        reading.says(Cue.WINDFALL, Cue.REFUND, Cue.PRIZE)
        and reading.says(Cue.ASKS_FEE, Cue.ASKS_DETAILS, Cue.SENSITIVE)
        and is_to_the_point(evidence)
        and not standing.knows_the_reader(evidence)
    )


@once
def names_a_fortune(evidence: Evidence) -> bool:
    """Hundreds of thousands, spoken of by a sender who does not know the reader."""
    if evidence.is_mailing or not is_to_the_point(evidence):
        return False
    is_named = _FORTUNE.search(evidence.reading.folded)
    return bool(is_named) and not standing.knows_the_reader(evidence)


def rushes_a_large_sum(evidence: Evidence) -> bool:
    """Somebody writes out of the blue, and wants hundreds at once."""
    return _opens_with_a_large_sum(evidence) and standing.wants_it_at_once(evidence)


def pleads_for_a_large_sum(evidence: Evidence) -> bool:
    """Somebody writes out of the blue with a tale, and wants hundreds on the strength of it."""
    return (
        evidence.reading.says(*_TALES)
        and _opens_with_a_large_sum(evidence)
        and not standing.allows_a_week(evidence)
    )


@once
def rushes_a_stranger(evidence: Evidence) -> bool:
    """A firm that knows neither name nor account, and wants a click or money within days.

    Whoever really holds the reader's account can say which it is, and can wait.
    """
    reading = evidence.reading
    if reading.says(*HARMLESS, Cue.OWN_CHANNEL, Cue.SCAM_ADVICE) or _is_free_to_collect(evidence):
        return False
    is_threat = reading.says(*_THREATS)
    if reading.says(Cue.IF_IT_WAS_YOU, Cue.ROUTINE_NOTICE) and not is_threat:
        return False
    wants_in = reading.says(*_WAYS_IN)
    if not _is_a_strange_firm(evidence) or standing.allows_a_week(evidence):
        return False
    is_hurried = standing.is_hurried(evidence)
    is_doubtful = standing.is_unproven(evidence) or standing.is_plainly_disguised(evidence)
    if is_doubtful and not (_is_local(evidence) or is_receipt(evidence)):
        is_dated = is_hurried or evidence.due is not None
        if wants_in or is_threat or (is_dated and (reading.says(*AT_STAKE) or sums(evidence))):
            return True
    if evidence.message.links:
        return is_hurried and (is_threat or wants_in)
    return is_hurried and is_threat and reading.says(*MONEY) and gives_a_number(evidence)


@once
def lures_to_a_link(evidence: Evidence) -> bool:
    """A few lines about the reader's affairs, around a link that the sender cannot answer for."""
    message, reading = evidence.message, evidence.reading
    if not message.links or evidence.is_mailing or not is_to_the_point(evidence):
        return False
    if disguises.has_disguised_link(message):
        return len(message.links) <= _MOST_LURES
    if not disguises.speaks_for_a_company(message):
        return False
    is_at_stake = reading.says(*AT_STAKE, Cue.BILL, Cue.PAPERWORK, Cue.ORDER)
    if is_at_stake and disguises.links_lead_elsewhere(message):
        return _links_astray_unexplained(evidence)
    if standing.knows_the_reader(evidence) or _is_local(evidence):
        return False
    if is_at_stake and evidence.authentication is Authentication.FAILED:
        return not standing.allows_a_week(evidence)
    is_pressing = is_at_stake or bool(sums(evidence)) or standing.is_hurried(evidence)
    return is_pressing and standing.is_in_doubt(evidence) and not _is_unhurried_routine(evidence)


def _links_astray_unexplained(evidence: Evidence) -> bool:
    """Honest firms use other people's payment pages, and then say who is to pay, or by when."""
    is_failed = evidence.authentication is Authentication.FAILED
    if disguises.has_bait_domain(evidence.message) or (is_failed and not _is_local(evidence)):
        return True
    if standing.knows_the_reader(evidence) or _is_unhurried_routine(evidence):
        return False
    is_unproven = standing.is_unproven(evidence) and not _is_local(evidence)
    return is_unproven or evidence.reading.says(*_WAYS_IN)


def _is_unhurried_routine(evidence: Evidence) -> bool:
    is_routine = evidence.reading.says(*HARMLESS, *_ROUTINE) or _is_free_to_collect(evidence)
    return is_routine or standing.allows_a_week(evidence)


def _is_free_to_collect(evidence: Evidence) -> bool:
    return evidence.reading.says(Cue.COLLECT) and not sums(evidence)


def bills_with_a_number_to_ring(evidence: Evidence) -> bool:
    """A charge of hundreds from a disguised sender, and no way to answer it but by telephone."""
    reading = evidence.reading
    return (
        reading.says(Cue.BILL, Cue.PAID, Cue.AUTOPAY, Cue.ORDER, Cue.DISOWN, Cue.RENEWAL)
        and not (evidence.is_mailing or origin.is_reply(evidence.message) or _is_local(evidence))
        and is_to_the_point(evidence)
        and _names_hundreds(evidence)
        and gives_a_number(evidence)
        and standing.is_disguised(evidence)
        and not standing.allows_a_week(evidence)
    )


def _opens_with_a_large_sum(evidence: Evidence) -> bool:
    return (
        evidence.is_personal
        and evidence.reading.says(*ORDERS, Cue.WANTED)
        and evidence.reading.length <= _LONGEST_TALE_WORDS
        and not origin.is_reply(evidence.message)
        and _names_hundreds(evidence)
    )


def _names_hundreds(evidence: Evidence) -> bool:
    return any(map(_HUNDREDS.search, sums(evidence)))


def _is_a_strange_firm(evidence: Evidence) -> bool:
    return (
        is_to_the_point(evidence)
        and not evidence.is_broadcast
        and disguises.speaks_for_a_company(evidence.message)
        and not standing.knows_the_reader(evidence)
    )


def _is_local(evidence: Evidence) -> bool:
    return bool(evidence.sender_cues & LOCAL) or evidence.reading.says(*LOCAL)
