"""Signals that a mail wants its reader's attention at most, and nothing done."""

from collections.abc import Callable

from mail_app.judge import origin
from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence
from mail_app.judge.origin import Authentication
from mail_app.judge.payments import is_paid_automatically, is_settled
from mail_app.judge.signals import Signal, said, shown, varied

_WORDS_PER_SALES_WORD = 50
_ASIDE_SHARE = 0.25
_LONGEST_LETTER = 1500


def _is_auto_reply(evidence: Evidence) -> bool:
    """A bounce has the same header, and does need its reader."""
    return origin.is_auto_reply(evidence.message) and not origin.is_bounce(evidence.message)


def _is_from_marketing(evidence: Evidence) -> bool:
    return evidence.is_mailing and origin.has_promotional_address(evidence.message)


def _says_it_is_away(evidence: Evidence) -> bool:
    """Anyone may mention being away; an absence notice says so in its subject, or twice."""
    reading = evidence.reading
    return Cue.AUTO_REPLY in reading.sentences[0].cues or reading.variety(Cue.AUTO_REPLY) > 1


def _advertises(evidence: Evidence) -> float:
    """A shop's discount is the point of its mailing; a garage's is a detail of its reminder."""
    is_direct = not evidence.is_mailing and evidence.authentication is Authentication.PASSED
    return evidence.reading.strength(Cue.OFFER) * (0.5 if is_direct else 1)


def _talks_sales(evidence: Evidence) -> float:
    """Any mail may use one or two such words; a mailing full of them is selling."""
    extra = evidence.reading.variety(Cue.SALES_TALK) - 1
    is_dense = extra * _WORDS_PER_SALES_WORD >= evidence.reading.length
    return min(extra, 4) if evidence.is_mailing and extra > 0 and is_dense else 0


def _pitches(evidence: Evidence) -> int:
    """Friends say "free" and "amazing" too, so a proven sender is forgiven two such words."""
    forgiven = 2 if evidence.authentication is Authentication.PASSED else 0
    return min(max(evidence.reading.variety(Cue.PITCH) - forgiven, 0), 4)


def _wants_an_opinion(evidence: Evidence) -> float:
    """In a conversation, a survey is of a house."""
    is_conversation = evidence.is_personal and origin.is_reply(evidence.message)
    return 0 if is_conversation else evidence.reading.strength(Cue.SURVEY)


def _unless_it_asks(cue: Cue) -> Callable[[Evidence], float]:
    """Good news, or none, can still come with something to do."""

    def test(evidence: Evidence) -> float:
        reading = evidence.reading
        orders = reading.saying(Cue.REQUEST) + reading.saying(Cue.OBLIGATION)
        asks = any(Cue.CONDITION not in sentence.cues for sentence in orders)
        return reading.strength(cue) * (_ASIDE_SHARE if asks else 1)

    return test


def _is_a_routine_notice(evidence: Evidence) -> float:
    """ "We have your application" is routine, unless it goes on to give the reader a time limit."""
    strength = evidence.reading.strength(Cue.ROUTINE_NOTICE)
    due = evidence.due if strength else None
    cues = due.sentence.cues if due and due.is_deadline else frozenset()
    binds = Cue.OBLIGATION in cues and Cue.THEIR_DATE not in cues
    return strength * (_ASIDE_SHARE if binds else 1)


def _shouts(evidence: Evidence) -> bool:
    subject = evidence.message.subject
    return "!!" in subject or "$$" in subject or (len(subject) > 15 and subject.isupper())


def _is_from_a_stranger(evidence: Evidence) -> float:
    """Nothing ties it to the reader: no proof of sender, no thread, no greeting by name.

    A few plain lines may still be from a friend with an old mail program; a page of links is not.
    """
    message, reading = evidence.message, evidence.reading
    is_proven = evidence.authentication is Authentication.PASSED
    if is_proven or origin.is_reply(message) or evidence.names_the_reader:
        return 0
    if any(each.name for each in message.recipients):
        return 0 if evidence.is_a_plain_note else 0.25
    if len(message.text) > _LONGEST_LETTER:
        return 2
    return 1 if message.links or message.is_html or reading.says(Cue.PITCH) else 0.25


QUIET = (
    Signal("auto_reply", -8, _is_auto_reply),
    Signal("away", -6, _says_it_is_away),
    shown(origin.is_discussion, -4),
    Signal(Cue.AUTOPAY, -3, is_paid_automatically),
    Signal(Cue.PAID, -2.5, is_settled),
    said(Cue.NO_ACTION, -2.5),
    said(Cue.AS_ASKED, -3),
    Signal(Cue.ALL_CLEAR, -3, _unless_it_asks(Cue.ALL_CLEAR)),
    Signal(Cue.SERVICE_NEWS, -1.5, _unless_it_asks(Cue.SERVICE_NEWS)),
    said(Cue.CHAT, -0.75),
    Signal(Cue.SALES_TALK, -0.6, _talks_sales),
    said(Cue.IF_IT_WAS_YOU, -3.25),
    Signal(Cue.OFFER, -2, _advertises),
    Signal(Cue.PITCH, -0.9, _pitches),
    varied(Cue.COLD_SALES, -1.5),
    Signal(Cue.SURVEY, -2.5, _wants_an_opinion),
    said(Cue.SOCIAL, -2.5),
    said(Cue.TERMS, -2.5),
    said(Cue.APPEAL, -2),
    said(Cue.PROMOTED_EVENT, -2.5),
    said(Cue.NEWSLETTER, -1),
    said(Cue.SHIPPED, -1),
    Signal(Cue.ROUTINE_NOTICE, -1.5, _is_a_routine_notice),
    varied(Cue.SCAM_ADVICE, -1.5),
    # Schools and insurers send real deadlines through mailing services, so these stay small.
    Signal("promotional_address", -2, _is_from_marketing),
    Signal("is_bulk", -1, lambda evidence: evidence.is_news),
    Signal("mailing", -0.75, lambda e: e.is_mailing and not e.is_from_close_by),
    Signal("junk", -0.75, lambda evidence: evidence.junk),
    Signal("shouts", -1, _shouts),
    Signal("stranger", -2.25, _is_from_a_stranger),
)
