"""Weigh a mail's bait against its circumstances: pressure, a false origin, and reassurance.

Honest mail shows each sign now and then, so it takes several to reach `WARNING_POINTS`, and a
doubtful origin counts only where there is bait.
"""

import re

from mail_app.judge import demands, disguises, origin, standing
from mail_app.judge.amounts import sums
from mail_app.judge.bait import BAIT, offers_a_number_to_object, urged
from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence, once
from mail_app.judge.origin import Authentication
from mail_app.judge.signals import Finding, Signal, shown, total, varied, weigh

WARNING_POINTS = 5
# Less will do for a mail that would otherwise be put before the reader as something to act on.
DOUBTFUL_POINTS = 3.25
# Beyond this many characters, a phrase is likelier to be part of an article than a demand.
_LONG_READ = 2400
_TRIFLE = re.compile(
    r"[£€$] ?[1-9][.,]\d\d\b|(?<![\d.,])[1-9],\d\d ?(?:€|EUR)|\b[1-9]\.\d\d ?[A-Z]{3}"
)
_POCKET_MONEY = re.compile(r"[£€$]? ?[1-4]?\d(?: ?€)?")
_WHAT_FALSE_FIRMS_WANT = (Cue.SIGN_IN, Cue.ASKS_FEE, Cue.ASKS_TO_CALL, Cue.URGENCY, Cue.SENSITIVE)


def _demands_a_trifle(evidence: Evidence) -> bool:
    """Nobody bills 1.99 for its own sake: the card's number is the prize."""
    reading = evidence.reading
    wants_it = reading.says(Cue.ASKS_FEE, Cue.PARCEL_PROBLEM, Cue.PRIZE, Cue.LEGAL_THREAT)
    wants_it = wants_it or demands.is_a_doubtful_demand(evidence)
    return wants_it and any(_TRIFLE.search(sentence.text) for sentence in reading.sentences[:8])


def _gives_no_time(evidence: Evidence) -> bool:
    """Real creditors allow more than a few days."""
    wants = evidence.reading.says(Cue.PAY, Cue.ASKS_MONEY, Cue.ASKS_TO_VERIFY)
    return wants and evidence.due is not None and standing.is_hurried(evidence)


def _is_nameless(evidence: Evidence) -> bool:
    """Greets "Dear customer", or uses the reader's address for want of a name."""
    greetings = evidence.reading.saying(Cue.GREETING)[:1]
    return evidence.reading.says(Cue.NAMELESS) or any("@" in line.text for line in greetings)


def _pads_its_domain(evidence: Evidence) -> bool:
    return disguises.has_padded_domain(evidence.message) and not standing.knows_the_reader(evidence)


def _is_unproven_company(evidence: Evidence) -> bool:
    """Friends and small clubs send unproven mail. Real firms that want a click do not."""
    if evidence.authentication not in (Authentication.FAILED, Authentication.ABSENT):
        return False
    if demands.gives_time(evidence):
        return False
    wants = evidence.message.links or evidence.reading.says(*_WHAT_FALSE_FIRMS_WANT)
    return bool(wants) and disguises.speaks_for_a_company(evidence.message)


def _is_from_the_reader(evidence: Evidence) -> bool:
    message = evidence.message
    to_self = any(each.address == message.sender.address for each in message.recipients)
    return to_self and evidence.authentication in (Authentication.FAILED, Authentication.ABSENT)


def _is_pocket_money(evidence: Evidence) -> bool:
    """Nobody invents an emergency to be sent five pounds, though they may to be given a card."""
    if demands.is_a_doubtful_demand(evidence):
        return False
    if not evidence.is_personal or evidence.reading.says(Cue.ASKS_GIFT_CARDS, Cue.ASKS_FEE):
        return False
    return bool(sums(evidence)) and all(map(_POCKET_MONEY.fullmatch, sums(evidence)))


def _is_proven_mailing(evidence: Evidence) -> bool:
    return "list-unsubscribe" in evidence.message.headers and _is_who_it_says(evidence)


def _warns_of_scams(evidence: Evidence) -> bool:
    return demands.describes_a_scam(evidence) and _is_proven_mailing(evidence)


def _stays_at_home(evidence: Evidence) -> bool:
    """A proven organisation whose links and replies lead back to it."""
    message = evidence.message
    return _is_who_it_says(evidence) and not (
        evidence.is_personal
        or offers_a_number_to_object(evidence)
        or disguises.links_lead_elsewhere(message)
        or disguises.replies_go_elsewhere(message)
    )


@once
def _is_who_it_says(evidence: Evidence) -> bool:
    """Anyone can pass authentication for a domain of their own, so the name must fit it too."""
    message = evidence.message
    return evidence.authentication is Authentication.PASSED and not (
        origin.is_free_mail(message.sender.domain)
        or disguises.has_bait_domain(message)
        or disguises.borrows_a_name(message)
        or disguises.name_is_unlike_domain(message)
        or demands.is_a_doubtful_demand(evidence)
        or demands.is_beyond_any_firm(evidence)
    )


AGGRAVATING = (
    urged(Cue.URGENCY, 1),
    Signal("gives_no_time", 0.75, _gives_no_time),
    Signal("trifle", 1, _demands_a_trifle),
    urged(Cue.ULTIMATUM, 0.75),
    Signal(Cue.NAMELESS, 0.75, _is_nameless),
    shown(disguises.name_is_unlike_domain, 1),
    Signal("padded_domain", 1, _pads_its_domain),
    shown(disguises.has_throw_away_mailbox, 0.75),
    shown(disguises.borrows_a_name, 3),
    shown(disguises.mixes_alphabets, 2),
    shown(disguises.is_company_on_free_mail, 2),
    shown(disguises.has_bait_domain, 1.5),
    shown(disguises.replies_go_elsewhere, 1.5),
    shown(disguises.has_disguised_link, 2.5),
    shown(disguises.link_borrows_the_name, 1.5),
    Signal("unproven_company", 1.5, _is_unproven_company),
    shown(disguises.has_obscure_link, 1.25),
    shown(disguises.links_lead_elsewhere, 0.75),
    # Small clubs and forwarded mail fail too, and real bills land in junk.
    Signal("failed_authentication", 2, lambda e: e.authentication is Authentication.FAILED),
    Signal("unproven_sender", 0.75, lambda e: e.authentication is Authentication.ABSENT),
    Signal("junk", 1, lambda evidence: evidence.junk),
    Signal("from_the_reader", 1.5, _is_from_the_reader),
)
REASSURING = (
    shown(origin.is_discussion, -3),
    shown(origin.is_feed, -2),
    Signal(
        "is_reply",
        -1,
        lambda e: origin.is_reply(e.message) and not e.reading.says(Cue.NEW_BANK_DETAILS),
    ),
    Signal("proven_mailing", -2.5, _is_proven_mailing),
    Signal("warns_of_scams", -3, _warns_of_scams),
    Signal("stays_at_home", -3, _stays_at_home),
    Signal("gives_time", -1.25, demands.gives_time),
    Signal("plain_bill", -1, demands.is_a_plain_bill),
    Signal("pocket_money", -2.5, _is_pocket_money),
    Signal("long_read", -3, lambda evidence: len(evidence.message.text) > _LONG_READ),
    Signal("names_the_reader", -0.5, lambda evidence: evidence.names_the_reader),
    varied(Cue.SCAM_ADVICE, -1),
    urged(Cue.OWN_CHANNEL, -1),
)


def scam_findings(evidence: Evidence) -> list[Finding]:
    """Each step is taken only if the one before leaves a warning possible."""
    bait = weigh(BAIT, evidence)
    if not bait:
        return []
    against = bait + weigh(AGGRAVATING, evidence)
    return against + weigh(REASSURING, evidence) if total(against) >= DOUBTFUL_POINTS else against
