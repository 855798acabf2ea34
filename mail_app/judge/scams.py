"""Signals of a scam: something asked for, a story to explain it, pressure, and a false origin.

Honest mail shows each of these now and then, so it takes several to reach `WARNING_POINTS`, and
a doubtful origin counts only beside a request or a story.
"""

import re

from mail_app.judge import disguises, origin
from mail_app.judge.amounts import AMOUNT
from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence, Finding, Signal, shown, weigh
from mail_app.judge.origin import Authentication
from mail_app.judge.reading import Sentence

WARNING_POINTS = 5
# Less will do for a mail that would otherwise be put before the reader as something to act on.
DOUBTFUL_POINTS = 4.25
# Beyond this many words, a phrase is likelier to be part of an article than a demand.
_LONG_READ_WORDS = 350
_WORDS_PER_SCAM_WORD = 40
_TRIFLE = re.compile(
    r"[£€$] ?[1-9][.,]\d\d\b|(?<![\d.,])[1-9],\d\d ?(?:€|EUR)|\b[1-9]\.\d\d ?[A-Z]{3}"
)
_PHONE = re.compile(r"\d{3}\)?[ .-]\d{3,4}[ .-]\d{2,4}")
_POCKET_MONEY = re.compile(r"[£€$]? ?[1-4]?\d(?: ?€)?")
_WHAT_FALSE_FIRMS_WANT = (Cue.SIGN_IN, Cue.ASKS_FEE, Cue.ASKS_TO_CALL, Cue.URGENCY, Cue.SENSITIVE)
_PERSONAL_STORIES = (
    Cue.ERRAND,
    Cue.NEW_NUMBER,
    Cue.SECRECY,
    Cue.UNREACHABLE,
    Cue.ABSENT_LANDLORD,
    Cue.FAKE_BUYER,
    Cue.ROMANCE,
    Cue.FORTUNE,
    Cue.EASY_MONEY,
)


def _said(cue: Cue, weight: float) -> Signal:
    def test(evidence: Evidence) -> float:
        if all(_is_reported(sentence) for sentence in evidence.reading.saying(cue)):
            return 0
        return min(evidence.reading.strength(cue), 1)

    return Signal(cue, weight, test)


def _told(cue: Cue, weight: float) -> Signal:
    """A story whose words are innocent alone, and damning in company."""
    return Signal(cue, weight, lambda evidence: min(evidence.reading.variety(cue), 3))


def _is_reported(sentence: Sentence) -> bool:
    """Quotes or describes a scam. An order to an assistant is one in any wrapping."""
    is_quotation = sentence.text[0] in '"“«„' and sentence.text[-1] in '"”»“'
    return (is_quotation or Cue.SCAM_ADVICE in sentence.cues) and (
        Cue.TO_ASSISTANT not in sentence.cues
    )


def _demands_a_trifle(evidence: Evidence) -> bool:
    """Nobody bills 1.99 for its own sake: the card's number is the prize."""
    reading = evidence.reading
    wants_it = reading.says(Cue.ASKS_FEE, Cue.PARCEL_PROBLEM, Cue.PRIZE, Cue.LEGAL_THREAT)
    return wants_it and any(_TRIFLE.search(sentence.text) for sentence in reading.sentences[:8])


def _gives_no_time(evidence: Evidence) -> bool:
    """Real creditors allow more than a day or two."""
    sent_at, wants = evidence.message.sent_at, (Cue.PAY, Cue.ASKS_MONEY, Cue.ASKS_TO_VERIFY)
    if not (sent_at and evidence.reading.says(*wants) and evidence.due):
        return False
    return evidence.due.is_deadline and (evidence.due.day - sent_at.date()).days <= 2


def _demands_payment(evidence: Evidence) -> bool:
    return evidence.reading.says(Cue.PAY, Cue.OVERDUE, Cue.PAYMENT_FAILED)


def _names_a_secret(evidence: Evidence) -> bool:
    """The same as asking for one, where the verb was not recognised."""
    reading = evidence.reading
    return reading.says(Cue.SENSITIVE) and not reading.says(Cue.ASKS_SECRET, Cue.ASKS_DETAILS)


def _person_wants_money(evidence: Evidence) -> bool:
    """Somebody, not a billing system, brings up money along with a story or a hurry."""
    reading = evidence.reading
    if not (evidence.is_personal and reading.says(*_PERSONAL_STORIES)):
        return False
    return reading.says(Cue.MONEY) or any(AMOUNT.search(each.text) for each in reading.sentences)


def _person_wants_gift_cards(evidence: Evidence) -> bool:
    reading = evidence.reading
    asks = reading.says(Cue.REQUEST, Cue.ERRAND) and not reading.says(Cue.ASKS_GIFT_CARDS)
    return evidence.is_personal and reading.says(Cue.GIFT_CARD) and asks


def _offers_a_number_to_object(evidence: Evidence) -> bool:
    """A charge that the reader never made, and a number to ring about it."""
    reading = evidence.reading
    if not reading.says(Cue.DISOWN) or reading.says(Cue.ASKS_TO_CALL, Cue.OWN_CHANNEL):
        return False
    texts = [sentence.text for sentence in reading.sentences]
    return any(map(_PHONE.search, texts)) and any(map(AMOUNT.search, texts))


def _talks_like_a_scam(evidence: Evidence) -> int:
    """Catches a new story by its old vocabulary. The first such word is free."""
    extra = evidence.reading.variety(Cue.SCAM_TALK) - 1
    return (
        min(extra, 4)
        if extra > 0 and extra * _WORDS_PER_SCAM_WORD >= evidence.reading.length
        else 0
    )


def _wants_a_click(evidence: Evidence) -> bool:
    """Something is wrong, and a link is the cure."""
    reading = evidence.reading
    has_link = bool(evidence.message.links) or reading.says(Cue.SIGN_IN)
    return has_link and reading.says(Cue.PROBLEM, Cue.CONSEQUENCE, Cue.SECURITY_CHANGE)


def _is_unproven_company(evidence: Evidence) -> bool:
    """Friends and small clubs send unproven mail. A real firm that wants a click or haste does not."""
    if evidence.authentication not in (Authentication.FAILED, Authentication.ABSENT):
        return False
    wants = evidence.message.links or evidence.reading.says(*_WHAT_FALSE_FIRMS_WANT)
    return bool(wants) and disguises.speaks_for_a_company(evidence.message)


def _is_pocket_money(evidence: Evidence) -> bool:
    """Nobody invents an emergency to be sent five pounds."""
    if not evidence.is_personal or evidence.reading.says(Cue.ASKS_GIFT_CARDS, Cue.ASKS_FEE):
        return False
    sums = [found for each in evidence.reading.sentences for found in AMOUNT.findall(each.text)]
    return bool(sums) and all(_POCKET_MONEY.fullmatch(found) for found in sums)


def _is_nameless(evidence: Evidence) -> bool:
    """Greets "Dear customer", or uses the reader's address for want of a name."""
    greetings = evidence.reading.saying(Cue.GREETING)[:1]
    return evidence.reading.says(Cue.NAMELESS) or any("@" in line.text for line in greetings)


def _is_from_the_reader(evidence: Evidence) -> bool:
    message = evidence.message
    to_self = any(each.address == message.sender.address for each in message.recipients)
    return to_self and evidence.authentication in (Authentication.FAILED, Authentication.ABSENT)


def _is_proven_mailing(evidence: Evidence) -> bool:
    return "list-unsubscribe" in evidence.message.headers and _is_who_it_says(evidence)


def _stays_at_home(evidence: Evidence) -> bool:
    """A proven organisation whose links and replies lead back to it."""
    message = evidence.message
    return _is_who_it_says(evidence) and not (
        evidence.is_personal
        or evidence.reading.says(Cue.ASKS_SECRET)
        or _offers_a_number_to_object(evidence)
        or disguises.links_lead_elsewhere(message)
        or disguises.replies_go_elsewhere(message)
    )


def _is_who_it_says(evidence: Evidence) -> bool:
    """Anyone can pass authentication for a domain of their own, so the name must fit it too."""
    message = evidence.message
    return evidence.authentication is Authentication.PASSED and not (
        origin.is_free_mail(message.sender.domain)
        or disguises.has_bait_domain(message)
        or disguises.borrows_a_name(message)
        or disguises.name_is_unlike_domain(message)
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
    shown(disguises.has_risky_file, 2.5),
    # Real banks, couriers and relatives do these too.
    _said(Cue.ASKS_DETAILS, 2),
    _said(Cue.ASKS_TO_VERIFY, 2),
    _said(Cue.ASKS_FEE, 2),
    _said(Cue.ASKS_TO_CALL, 2),
    _said(Cue.ASKS_MONEY, 1.5),
    Signal("demands_payment", 1, _demands_payment),
    Signal(Cue.SENSITIVE, 1.5, _names_a_secret),
    Signal("person_wants_money", 1.5, _person_wants_money),
    Signal(Cue.GIFT_CARD, 2.5, _person_wants_gift_cards),
    Signal(Cue.DISOWN, 3.25, _offers_a_number_to_object),
    Signal(Cue.SCAM_TALK, 0.5, _talks_like_a_scam),
    Signal("wants_a_click", 0.75, _wants_a_click),
    _said(Cue.SIGN_IN, 0.5),
    _told(Cue.CRYPTO, 0.75),
    _told(Cue.ERRAND, 0.75),
    _told(Cue.FAKE_BUYER, 1.25),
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
    _told(Cue.LEGAL_THREAT, 0.75),
    _said(Cue.SHARED_FILE, 1),
    _said(Cue.SECRECY, 1.5),
    _said(Cue.UNREACHABLE, 1.5),
)

CIRCUMSTANCES = (
    _said(Cue.URGENCY, 1),
    Signal("gives_no_time", 0.75, _gives_no_time),
    Signal("trifle", 1, _demands_a_trifle),
    _said(Cue.ULTIMATUM, 0.75),
    Signal(Cue.NAMELESS, 0.75, _is_nameless),
    shown(disguises.name_is_unlike_domain, 1),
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
    # Reassurance.
    shown(origin.is_discussion, -3),
    Signal(
        "is_reply",
        -1,
        lambda e: origin.is_reply(e.message) and not e.reading.says(Cue.NEW_BANK_DETAILS),
    ),
    Signal("proven_mailing", -2.5, _is_proven_mailing),
    Signal("stays_at_home", -2.5, _stays_at_home),
    Signal("pocket_money", -2, _is_pocket_money),
    Signal("long_read", -2, lambda evidence: evidence.reading.length > _LONG_READ_WORDS),
    Signal("names_the_reader", -0.5, lambda evidence: evidence.names_the_reader),
    _told(Cue.SCAM_ADVICE, -1),
    _said(Cue.OWN_CHANNEL, -1),
)


def scam_findings(evidence: Evidence) -> list[Finding]:
    bait = weigh(BAIT, evidence)
    return bait + weigh(CIRCUMSTANCES, evidence) if bait else []
