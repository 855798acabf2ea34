"""The shapes that scams share, whatever story they tell and in whatever words."""

import re

from mail_app.judge import disguises, origin
from mail_app.judge.amounts import AMOUNT
from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence
from mail_app.judge.origin import Authentication
from mail_app.judge.payments import is_receipt

PHONE = re.compile(r"\d{3}\)?[ .-]\d{3,4}[ .-]\d{2,4}")
# A scam comes to its point. In a longer mail, words of every kind meet by chance.
_LONGEST_TALE_WORDS = 200
_AT_ONCE_DAYS, _HURRIED_DAYS, _UNHURRIED_DAYS = 1, 3, 7
_HUNDREDS = re.compile(r"\d{3}|万")
_FORTUNE = re.compile(
    r"(?:[£€$]|usd|eur|gbp) ?(?:\d{3}[,.]\d{3}|\d[\d.]{0,5}(?:,\d{3},| ?(?:m|million)\b))"
)
_ACCOUNT_NUMBER = re.compile(
    r"(?:account|customer|policy|member|ending|kunden|vertrags|лицев|договор|户号|尾号)\D{0,12}\d{4}"
)
_ORDERS = (Cue.IMPERATIVE, Cue.REQUEST, Cue.OBLIGATION, Cue.PAY, Cue.ASKS_FEE, Cue.ASKS_MONEY)
_MONEY = (Cue.PAY, Cue.MONEY, Cue.ASKS_MONEY, Cue.ASKS_FEE, Cue.OVERDUE, Cue.PAYMENT_FAILED)
_NEVER_ASKED_BY_STRANGERS = (
    *(Cue.ASKS_SECRET, Cue.ASKS_DETAILS, Cue.ASKS_TO_VERIFY, Cue.SENSITIVE, Cue.ASKS_TO_RUN),
    *(Cue.ASKS_GIFT_CARDS, Cue.ASKS_UNTRACEABLE, Cue.NEW_BANK_DETAILS),
)
_STORIES = (
    *(Cue.SECRECY, Cue.UNREACHABLE, Cue.NEW_NUMBER, Cue.ACCOUNT_THREAT, Cue.LEGAL_THREAT),
    *(Cue.EASY_MONEY, Cue.FORTUNE, Cue.PRIZE, Cue.ROMANCE, Cue.PARCEL_PROBLEM),
    *(Cue.ABSENT_LANDLORD, Cue.FAKE_BUYER, Cue.EXTORTION),
)
_AT_STAKE = (
    *(Cue.VALUABLES, Cue.SIGN_IN, Cue.MAILBOX_THREAT, Cue.SHARED_FILE, Cue.WINDFALL),
    *(Cue.PROBLEM, Cue.CONSEQUENCE, Cue.URGENCY, Cue.EXPIRY, Cue.ACCOUNT_THREAT, *_MONEY),
)
_HARMLESS = (Cue.SHIPPED, Cue.APPOINTMENT, Cue.INVITATION, Cue.SURVEY, Cue.NO_ACTION)


def frightens_or_tempts(evidence: Evidence) -> bool:
    """A fright or a windfall, the reader's valuables, and something to do about them."""
    reading = evidence.reading
    return (
        reading.says(Cue.ALARM, Cue.WINDFALL, Cue.ACCOUNT_THREAT, Cue.PRIZE)
        and reading.says(Cue.VALUABLES, Cue.SENSITIVE, Cue.ASKS_FEE, Cue.ASKS_DETAILS)
        and reading.says(*_ORDERS)
        and _is_to_the_point(evidence)
    )


def rushes_a_large_sum(evidence: Evidence) -> bool:
    """Somebody writes out of the blue, and wants hundreds at once."""
    if not (
        _is_to_the_point(evidence) and evidence.reading.says(*_ORDERS) and evidence.is_personal
    ):
        return False
    if origin.is_reply(evidence.message) or not _allows_at_most(evidence, _AT_ONCE_DAYS):
        return False
    return any(map(_HUNDREDS.search, sums(evidence)))


def names_a_fortune(evidence: Evidence) -> bool:
    """Hundreds of thousands, spoken of by a sender who does not know the reader."""
    if evidence.is_mailing or not _is_to_the_point(evidence):
        return False
    is_named = any(_FORTUNE.search(each.folded) for each in evidence.reading.sentences)
    return is_named and not knows_the_reader(evidence)


def is_a_doubtful_demand(evidence: Evidence) -> bool:
    """Much is asked by a sender who is unproven, or even a little by one who is disguised."""
    if evidence.is_mailing and evidence.reading.strength(Cue.SCAM_ADVICE) >= 1:
        return False
    if _asks_too_much(evidence):
        return _is_unproven(evidence) or _is_disguised(evidence)
    return _is_to_the_point(evidence) and _is_disguised(evidence) and _hurries_along(evidence)


def is_a_plain_bill(evidence: Evidence) -> bool:
    """Wants paying and nothing more, with no story and no hurry."""
    is_bill = evidence.reading.says(Cue.PAY, Cue.OVERDUE) and not _asks_too_much(evidence)
    return is_bill and not (is_hurried(evidence) or is_a_doubtful_demand(evidence))


def gives_time(evidence: Evidence) -> bool:
    """A creditor can wait a week. A thief cannot let the reader think."""
    return (_days_given(evidence) or 0) >= _UNHURRIED_DAYS and not _asks_too_much(evidence)


def is_beyond_any_firm(evidence: Evidence) -> bool:
    """Asks or promises what no honest organisation does, unless in describing a scam."""
    reading = evidence.reading
    return not reading.says(Cue.SCAM_ADVICE) and (
        reading.says(Cue.ASKS_SECRET, Cue.ASKS_UNTRACEABLE, Cue.SAFE_ACCOUNT)
        or (reading.says(Cue.WINDFALL) and reading.says(Cue.ASKS_FEE))
        or reading.variety(Cue.EASY_MONEY) > 1
        or names_a_fortune(evidence)
    )


def is_hurried(evidence: Evidence) -> bool:
    return _allows_at_most(evidence, _HURRIED_DAYS)


def knows_the_reader(evidence: Evidence) -> bool:
    """By name, or by the number of an account."""
    sentences = evidence.reading.sentences
    return evidence.names_the_reader or any(_ACCOUNT_NUMBER.search(s.folded) for s in sentences)


def sums(evidence: Evidence) -> list[str]:
    return [found for each in evidence.reading.sentences for found in AMOUNT.findall(each.text)]


def _days_given(evidence: Evidence) -> int | None:
    due, sent_at = evidence.due, evidence.message.sent_at
    return (due.day - sent_at.date()).days if due and sent_at else None


def _allows_at_most(evidence: Evidence, days: int) -> bool:
    given = _days_given(evidence)
    return evidence.reading.says(Cue.URGENCY) if given is None else given <= days


def _is_to_the_point(evidence: Evidence) -> bool:
    """Short, and spoken to the reader, as an item of news is not."""
    reading = evidence.reading
    return reading.length <= _LONGEST_TALE_WORDS and reading.says(Cue.READER, *_ORDERS)


def _asks_too_much(evidence: Evidence) -> bool:
    """Wants a way into an account, or has a story to go with its talk of money or a favour."""
    reading = evidence.reading
    if reading.says(*_NEVER_ASKED_BY_STRANGERS):
        return True
    if frightens_or_tempts(evidence) or names_a_fortune(evidence):
        return True
    if not (reading.says(*_STORIES) and _is_to_the_point(evidence)) or evidence.is_broadcast:
        return False
    return reading.says(*_MONEY, Cue.ERRAND) or bool(sums(evidence))


def _hurries_along(evidence: Evidence) -> bool:
    """Wants money at once, or a link followed or a number rung within the week."""
    reading = evidence.reading
    if evidence.is_broadcast or reading.says(*_HARMLESS):
        return False
    if is_receipt(evidence) and not reading.says(Cue.URGENCY):
        return False
    if evidence.is_personal and reading.says(*_MONEY) and _allows_at_most(evidence, _AT_ONCE_DAYS):
        return True
    is_pressing = reading.says(Cue.DISOWN, Cue.URGENCY, Cue.ALARM) or bool(sums(evidence))
    has_number = is_pressing and any(PHONE.search(each.text) for each in reading.sentences)
    has_link = bool(evidence.message.links) and disguises.speaks_for_a_company(evidence.message)
    has_link = has_link and reading.says(*_AT_STAKE)
    return (has_link or has_number) and (_days_given(evidence) or 0) < _UNHURRIED_DAYS


def _is_unproven(evidence: Evidence) -> bool:
    lacks_proof = evidence.authentication in (Authentication.FAILED, Authentication.ABSENT)
    return lacks_proof or (evidence.junk and not knows_the_reader(evidence))


def _is_disguised(evidence: Evidence) -> bool:
    """Honest senders show the lesser signs too, but they know whom they write to."""
    message = evidence.message
    if (
        disguises.has_bait_domain(message)
        or disguises.replies_go_elsewhere(message)
        or disguises.is_company_on_free_mail(message)
        or disguises.has_throw_away_mailbox(message)
    ):
        return True
    is_odd = (
        disguises.has_padded_domain(message)
        or disguises.name_is_unlike_domain(message)
        or (disguises.links_lead_elsewhere(message) and not evidence.is_mailing)
    )
    return is_odd and not knows_the_reader(evidence)
