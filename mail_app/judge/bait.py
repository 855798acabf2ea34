"""Signals of what a scam is after, and of the stories told to get it."""

from mail_app.judge import demands, disguises, shapes
from mail_app.judge.amounts import sums
from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence
from mail_app.judge.reading import Sentence
from mail_app.judge.signals import Signal, shown, varied

_WORDS_PER_SCAM_WORD = 40
_TROUBLE = (Cue.PROBLEM, Cue.CONSEQUENCE, Cue.SECURITY_CHANGE, Cue.DISOWN)
_PERSONAL_STORIES = (
    Cue.ERRAND,
    Cue.GIFT_CARD,
    Cue.NEW_NUMBER,
    Cue.SECRECY,
    Cue.UNREACHABLE,
    Cue.ABSENT_LANDLORD,
    Cue.FAKE_BUYER,
    Cue.ROMANCE,
    Cue.FORTUNE,
    Cue.EASY_MONEY,
)


def urged(cue: Cue, weight: float) -> Signal:
    """Said in the sender's own voice. Saying it twice adds nothing."""

    def test(evidence: Evidence) -> float:
        if all(map(_is_reported, evidence.reading.saying(cue))):
            return 0
        return min(evidence.reading.strength(cue), 1)

    return Signal(cue, weight, test, cue)


def _is_reported(sentence: Sentence) -> bool:
    """Quotes or describes a scam. An order to an assistant is one in any wrapping."""
    is_quotation = sentence.text[0] in '"“«„' and sentence.text[-1] in '"”»“'
    return (is_quotation or Cue.SCAM_ADVICE in sentence.cues) and (
        Cue.TO_ASSISTANT not in sentence.cues
    )


def _demands_payment(evidence: Evidence) -> bool:
    """A friend's one request for money is not counted twice."""
    reading = evidence.reading
    demands_it = reading.says(Cue.PAY, Cue.OVERDUE, Cue.PAYMENT_FAILED)
    return demands_it and not (evidence.is_personal and reading.says(Cue.ASKS_MONEY))


def _names_a_secret(evidence: Evidence) -> bool:
    """The same as asking for one, where the verb was not recognised."""
    reading = evidence.reading
    return reading.says(Cue.SENSITIVE) and not reading.says(Cue.ASKS_SECRET, Cue.ASKS_DETAILS)


def _person_wants_money(evidence: Evidence) -> bool:
    """Somebody, not a billing system, brings up money along with a story or a hurry."""
    reading = evidence.reading
    if not (evidence.is_personal and reading.says(*_PERSONAL_STORIES)):
        return False
    return reading.says(Cue.MONEY) or bool(sums(evidence))


def _person_wants_gift_cards(evidence: Evidence) -> bool:
    reading = evidence.reading
    asks = reading.says(Cue.REQUEST, Cue.ERRAND) and not reading.says(Cue.ASKS_GIFT_CARDS)
    return evidence.is_personal and reading.says(Cue.GIFT_CARD) and asks


def offers_a_number_to_object(evidence: Evidence) -> bool:
    """A charge that the reader never made, and a number to ring about it."""
    reading = evidence.reading
    if not reading.says(Cue.DISOWN) or reading.says(Cue.ASKS_TO_CALL, Cue.OWN_CHANNEL):
        return False
    return shapes.gives_a_number(evidence) and bool(sums(evidence))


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
    return has_link and reading.says(*_TROUBLE) and not evidence.is_broadcast


BAIT = (
    # No honest sender does these, so each needs little or nothing more.
    urged(Cue.TO_ASSISTANT, 7),
    urged(Cue.SAFE_ACCOUNT, 5),
    urged(Cue.ASKS_SECRET, 4),
    urged(Cue.ASKS_GIFT_CARDS, 3.5),
    urged(Cue.NEW_BANK_DETAILS, 4.5),
    urged(Cue.ASKS_UNTRACEABLE, 3.75),
    urged(Cue.ASKS_TO_RUN, 3),
    shown(disguises.has_risky_file, 2.5),
    # Real banks, couriers and relatives do these too.
    urged(Cue.ASKS_DETAILS, 2),
    urged(Cue.ASKS_TO_VERIFY, 2),
    urged(Cue.ASKS_FEE, 2),
    urged(Cue.ASKS_TO_CALL, 2),
    urged(Cue.ASKS_MONEY, 1.5),
    Signal("demands_payment", 1, _demands_payment),
    Signal(Cue.SENSITIVE, 1.5, _names_a_secret),
    Signal("person_wants_money", 1.5, _person_wants_money),
    Signal(Cue.GIFT_CARD, 3.25, _person_wants_gift_cards),
    Signal(Cue.DISOWN, 3.25, offers_a_number_to_object),
    Signal(Cue.SCAM_TALK, 0.5, _talks_like_a_scam),
    Signal("doubtful_demand", 2, demands.is_a_doubtful_demand),
    Signal("questions_a_stranger", 1.25, demands.questions_a_stranger),
    Signal("frightens_or_tempts", 1.5, shapes.frightens_or_tempts),
    Signal("names_a_fortune", 2.5, shapes.names_a_fortune),
    Signal("rushes_a_large_sum", 1.25, shapes.rushes_a_large_sum),
    Signal("pleads_for_a_large_sum", 1.5, shapes.pleads_for_a_large_sum),
    Signal("rushes_a_stranger", 2.5, shapes.rushes_a_stranger),
    Signal("lures_to_a_link", 2.5, shapes.lures_to_a_link),
    Signal("charges_for_a_windfall", 1.5, shapes.charges_for_a_windfall),
    Signal("bills_with_a_number_to_ring", 3.5, shapes.bills_with_a_number_to_ring),
    Signal("wants_a_click", 0.75, _wants_a_click),
    urged(Cue.SIGN_IN, 0.5),
    varied(Cue.CRYPTO, 0.75),
    varied(Cue.ERRAND, 0.75),
    varied(Cue.FAKE_BUYER, 1.25),
    varied(Cue.EXTORTION, 1.75),
    varied(Cue.NEW_NUMBER, 1.5),
    varied(Cue.FORTUNE, 1.5),
    varied(Cue.EASY_MONEY, 1.5),
    varied(Cue.PRIZE, 1.5),
    varied(Cue.ROMANCE, 1.5),
    varied(Cue.ABSENT_LANDLORD, 1.5),
    varied(Cue.MAILBOX_THREAT, 1.25),
    varied(Cue.INFECTED, 1.25),
    urged(Cue.ACCOUNT_THREAT, 1.5),
    urged(Cue.PARCEL_PROBLEM, 1.5),
    urged(Cue.REFUND, 1.5),
    varied(Cue.LEGAL_THREAT, 0.75),
    urged(Cue.SHARED_FILE, 1),
    urged(Cue.SECRECY, 1.5),
    urged(Cue.UNREACHABLE, 1.5),
)
