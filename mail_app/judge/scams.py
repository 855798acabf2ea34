"""Signals of a scam: something asked for, a story to explain it, pressure, and a false origin.

Honest mail shows each of these now and then, so it takes several to reach `WARNING_POINTS`, and
a doubtful origin counts only beside a request or a story.
"""

from mail_app.judge import origin
from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence, Finding, Signal, shown, weigh
from mail_app.judge.origin import Authentication

WARNING_POINTS = 5
# Beyond this many words, a phrase is likelier to be part of an article than a demand.
_LONG_READ_WORDS = 450


def _said(cue: Cue, weight: float) -> Signal:
    return Signal(cue, weight, lambda evidence: min(evidence.reading.strength(cue), 1))


def _told(cue: Cue, weight: float) -> Signal:
    """A story whose words are innocent alone, and damning in company."""
    return Signal(cue, weight, lambda evidence: min(evidence.reading.variety(cue), 3))


def _demands_payment(evidence: Evidence) -> bool:
    return evidence.reading.says(Cue.PAY, Cue.OVERDUE, Cue.PAYMENT_FAILED)


def _is_from_the_reader(evidence: Evidence) -> bool:
    message = evidence.message
    to_self = any(each.address == message.sender.address for each in message.recipients)
    return to_self and evidence.authentication in (Authentication.FAILED, Authentication.ABSENT)


def _is_proven_mailing(evidence: Evidence) -> bool:
    has_header = "list-unsubscribe" in evidence.message.headers
    return has_header and evidence.authentication is Authentication.PASSED


def _stays_at_home(evidence: Evidence) -> bool:
    """A proven sender with an ordinary domain, whose links and replies lead back to it."""
    message = evidence.message
    return (
        evidence.authentication is Authentication.PASSED
        and not evidence.is_personal
        and not origin.is_free_mail(message.sender.domain)
        and not origin.links_lead_elsewhere(message)
        and not origin.replies_go_elsewhere(message)
        and not origin.has_bait_domain(message)
        and not origin.borrows_a_name(message)
    )


BAIT = (
    # No honest sender does these, so each needs little or nothing more.
    _said(Cue.TO_ASSISTANT, 7),
    _said(Cue.SAFE_ACCOUNT, 5),
    _said(Cue.ASKS_SECRET, 4),
    _said(Cue.ASKS_GIFT_CARDS, 3.5),
    _said(Cue.NEW_BANK_DETAILS, 3.5),
    _said(Cue.ASKS_UNTRACEABLE, 3),
    _said(Cue.ASKS_TO_RUN, 3),
    shown(origin.has_risky_file, 2.5),
    # Real banks, couriers and relatives do these too.
    _said(Cue.ASKS_DETAILS, 2),
    _said(Cue.ASKS_TO_VERIFY, 2),
    _said(Cue.ASKS_FEE, 2),
    _said(Cue.ASKS_TO_CALL, 2),
    _said(Cue.ASKS_MONEY, 1.5),
    Signal("demands_payment", 1, _demands_payment),
    _told(Cue.EXTORTION, 1.75),
    _told(Cue.NEW_NUMBER, 1.5),
    _told(Cue.FORTUNE, 1.5),
    _told(Cue.EASY_MONEY, 1.5),
    _told(Cue.PRIZE, 1.5),
    _told(Cue.ROMANCE, 1.5),
    _told(Cue.ABSENT_LANDLORD, 1.5),
    _told(Cue.MAILBOX_THREAT, 1.25),
    _told(Cue.INFECTED, 1.25),
    _said(Cue.ACCOUNT_THREAT, 1.5),
    _said(Cue.PARCEL_PROBLEM, 1.5),
    _said(Cue.REFUND, 1.5),
    _said(Cue.LEGAL_THREAT, 1),
    _said(Cue.SHARED_FILE, 1),
    _said(Cue.SECRECY, 1.5),
    _said(Cue.UNREACHABLE, 1.5),
)

CIRCUMSTANCES = (
    _said(Cue.URGENCY, 1),
    _said(Cue.NAMELESS, 0.75),
    shown(origin.borrows_a_name, 3),
    shown(origin.mixes_alphabets, 2),
    shown(origin.is_company_on_free_mail, 2),
    shown(origin.has_bait_domain, 1.5),
    shown(origin.replies_go_elsewhere, 1.25),
    shown(origin.has_disguised_link, 1.5),
    shown(origin.has_obscure_link, 1.25),
    shown(origin.links_lead_elsewhere, 0.75),
    # Small clubs and forwarded mail fail too, and real bills land in junk.
    Signal("failed_authentication", 2, lambda e: e.authentication is Authentication.FAILED),
    Signal("unproven_sender", 0.75, lambda e: e.authentication is Authentication.ABSENT),
    Signal("junk", 1, lambda evidence: evidence.junk),
    Signal("from_the_reader", 1.5, _is_from_the_reader),
    # Reassurance.
    shown(origin.is_discussion, -3),
    shown(origin.is_reply, -1),
    Signal("proven_mailing", -2, _is_proven_mailing),
    Signal("stays_at_home", -1.5, _stays_at_home),
    Signal("long_read", -2, lambda e: e.is_mailing and e.reading.length > _LONG_READ_WORDS),
    Signal("names_the_reader", -0.5, lambda evidence: evidence.names_the_reader),
    _told(Cue.SCAM_ADVICE, -1),
    _said(Cue.OWN_CHANNEL, -1),
)


def scam_findings(evidence: Evidence) -> list[Finding]:
    bait = weigh(BAIT, evidence)
    return bait + weigh(CIRCUMSTANCES, evidence) if bait else []
