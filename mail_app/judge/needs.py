"""Signals that a mail needs its reader, and signals that it only wants their attention."""

from mail_app.judge import origin
from mail_app.judge.amounts import AMOUNT
from mail_app.judge.cues import Cue
from mail_app.judge.due import CLOCK_TIME
from mail_app.judge.evidence import Evidence, Finding, Signal, shown, total, weigh
from mail_app.judge.origin import Authentication

MATTERS_POINTS = 2
# The needs in one mail mostly restate each other, so after the strongest they count for less.
_FURTHER_NEED_SHARE = 0.5
# No wording can make up for this much evidence of a mailing, so its dates need not be read.
_HOPELESS_POINTS = -7
_FIRM_DAY_POINTS = 3
_BROADCAST_SHARE = 0.4
_WORDS_PER_SALES_WORD = 50

_ANSWERED_BY_PAYMENT = frozenset(
    {Cue.PAY, Cue.OVERDUE, Cue.EXPIRY, "names_a_day", "names_a_sum", Cue.OBLIGATION}
)
_SAID_TO_ANYONE = frozenset(
    {"deadline", "names_a_day", "calendar_invitation", Cue.REQUEST, Cue.OBLIGATION, Cue.INVITATION}
    | {Cue.PROBLEM, Cue.CONSEQUENCE, "names_a_sum"}
)
_BINDING = frozenset(
    {Cue.PAY, Cue.REQUEST, Cue.OBLIGATION, Cue.CONSEQUENCE, Cue.PAPERWORK, Cue.BILL}
)
_SELLING = (Cue.OFFER, Cue.PROMOTED_EVENT, Cue.SURVEY, Cue.APPEAL, Cue.SOCIAL)
_OWN_AFFAIRS = (
    *(Cue.SCHOOL, Cue.CLUB, Cue.HEALTH, Cue.HOME, Cue.OFFICIAL, Cue.PAPERWORK),
    *(Cue.BILL, Cue.PAY, Cue.APPOINTMENT, Cue.EXPIRY, Cue.COLLECT, Cue.TRAVEL, Cue.CHANGED),
)


def _said(cue: Cue, weight: float) -> Signal:
    return Signal(cue, weight, lambda evidence: evidence.reading.strength(cue))


def _dated(cue: Cue, weight: float) -> Signal:
    """Counts in full only with a day still to come: a past appointment needs nobody."""

    def test(evidence: Evidence) -> float:
        if all(
            each.cues & {Cue.OFFER, Cue.ROUTINE_NOTICE} for each in evidence.reading.saying(cue)
        ):
            return 0
        strength = evidence.reading.strength(cue)
        return max(strength, 0.75) if evidence.due else min(strength, 1) / 2

    return Signal(cue, weight, test)


def _varied(cue: Cue, weight: float) -> Signal:
    """One such phrase turns up anywhere; each further one is stronger evidence."""
    return Signal(cue, weight, lambda evidence: min(evidence.reading.variety(cue), 4))


def _asking(cue: Cue, weight: float) -> Signal:
    """Counts for less after "if", which leaves it to the reader."""

    def test(evidence: Evidence) -> float:
        return max(
            (
                (1 if sentence.is_opening else 0.6) * (0.4 if Cue.CONDITION in sentence.cues else 1)
                for sentence in evidence.reading.saying(cue)
            ),
            default=0,
        )

    return Signal(cue, weight, test)


def _sets_a_deadline(evidence: Evidence) -> bool:
    due = evidence.due
    if not due or not due.is_deadline or Cue.OFFER in due.sentence.cues:
        return False
    if due.sentence.cues & {Cue.PAY, Cue.BILL, Cue.EXPIRY} and is_receipt(evidence):
        return False

    return bool(due.sentence.cues & _BINDING)


def _names_a_day(evidence: Evidence) -> float:
    """Whatever its words, a mail to one reader that names a limit or an hour is rarely idle."""
    due = evidence.due
    if not due or due.sentence.cues & {Cue.OFFER, Cue.SHIPPED, Cue.ROUTINE_NOTICE}:
        return 0
    if origin.is_bulk(evidence.message) and not _is_from_close_by(evidence):
        return 0
    return 1 if due.points >= _FIRM_DAY_POINTS - evidence.is_personal else 0.5


def _names_an_hour(evidence: Evidence) -> bool:
    """A later day with a time of day is a booking, whatever the mail calls it."""
    due, sent_at = evidence.due, evidence.message.sent_at
    if not (due and sent_at) or due.is_deadline or due.day <= sent_at.date():
        return False
    is_news = origin.is_bulk(evidence.message) or evidence.reading.says(Cue.TERMS, Cue.SHIPPED)
    return not is_news and due.sentence.is_opening and bool(CLOCK_TIME.search(due.sentence.folded))


def _names_a_sum(evidence: Evidence) -> bool:
    """A bill, however worded, has an amount and a day still to come."""
    reading = evidence.reading
    if not (reading.says(Cue.BILL) and evidence.due):
        return False
    return any(AMOUNT.search(each.text) for each in reading.sentences if each.is_opening)


def _person_asks(evidence: Evidence) -> bool:
    if not evidence.is_personal:
        return False
    return any(
        sentence.is_question
        or Cue.INVITATION in sentence.cues
        or (sentence.cues & {Cue.REQUEST, Cue.OBLIGATION} and Cue.CONDITION not in sentence.cues)
        for sentence in evidence.reading.sentences
        if Cue.SCAM_ADVICE not in sentence.cues or sentence.is_question
    )


def _is_calendar_invitation(evidence: Evidence) -> bool:
    invitation = evidence.message.invitation
    return invitation is not None and invitation.method != "REPLY"


def _is_settled(evidence: Evidence) -> float:
    """A bill may thank you for the last payment; that does not make it a receipt."""
    reading = evidence.reading
    if reading.says(Cue.PAYMENT_FAILED):
        return 0
    subject, *body = reading.sentences
    still_asks = Cue.PAID not in subject.cues and any(
        sentence.cues & {Cue.PAY, Cue.OVERDUE, Cue.APPOINTMENT, Cue.TRAVEL} for sentence in body
    )
    if reading.says(Cue.PAY) and reading.says(Cue.PAID):
        # Thanks for an order can head an invoice, and "invoice attached" a receipt: a day decides.
        still_asks = bool(evidence.due and evidence.due.is_deadline) or (
            still_asks
            and reading.saying(Cue.PAY)[-1].position > reading.saying(Cue.PAID)[-1].position
        )
    return reading.strength(Cue.PAID) * (0.25 if still_asks else 1)


def _is_paid_automatically(evidence: Evidence) -> float:
    reading = evidence.reading
    if reading.says(Cue.PAYMENT_FAILED, Cue.OVERDUE):
        return 0
    return reading.strength(Cue.AUTOPAY)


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


def _is_from_close_by(evidence: Evidence) -> bool:
    """A school or a club writes to all its families at once, and still means each of them."""
    return bool(evidence.sender_cues & {Cue.SCHOOL, Cue.CLUB})


def _says_it_is_away(evidence: Evidence) -> bool:
    """Anyone may mention being away; an absence notice says so in its subject, or twice."""
    reading = evidence.reading
    return Cue.AUTO_REPLY in reading.sentences[0].cues or reading.variety(Cue.AUTO_REPLY) > 1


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
    is_dressed_up = message.links or message.is_html or reading.says(Cue.PITCH)
    return 1 if is_dressed_up else 0.25


NEEDS = (
    _said(Cue.PAYMENT_FAILED, 4),
    _said(Cue.OVERDUE, 3.5),
    _said(Cue.PAY, 3.5),
    Signal("calendar_invitation", 4.5, _is_calendar_invitation),
    Signal("deadline", 4, _sets_a_deadline),
    Signal("person_asks", 3.5, _person_asks),
    Signal("names_a_day", 2.75, _names_a_day),
    Signal("names_an_hour", 2.5, _names_an_hour),
    _dated(Cue.APPOINTMENT, 3.5),
    _dated(Cue.EXPIRY, 3.5),
    _dated(Cue.TRAVEL, 3),
    _said(Cue.COLLECT, 3.5),
    _said(Cue.CHANGED, 3),
    _said(Cue.DISRUPTION, 3.5),
    _said(Cue.SECURITY_CHANGE, 3),
    _said(Cue.WAITING_MESSAGE, 2.5),
    # Any mail says "please"; alone, these stay below the line.
    _asking(Cue.REQUEST, 1.75),
    _asking(Cue.OBLIGATION, 1.75),
    _asking(Cue.PROBLEM, 1.5),
    _said(Cue.CONSEQUENCE, 1.5),
    Signal("names_a_sum", 2.5, _names_a_sum),
    _dated(Cue.INVITATION, 1.5),
    _dated(Cue.PAPERWORK, 1.5),
    Signal("bounce", 5, lambda evidence: origin.is_bounce(evidence.message)),
)

QUIET = (
    Signal(
        "auto_reply",
        -8,
        lambda e: origin.is_auto_reply(e.message) and not origin.is_bounce(e.message),
    ),
    Signal("away", -6, _says_it_is_away),
    shown(origin.is_discussion, -4),
    Signal(Cue.AUTOPAY, -3, _is_paid_automatically),
    Signal(Cue.PAID, -2.5, _is_settled),
    _said(Cue.NO_ACTION, -2.5),
    _said(Cue.AS_ASKED, -3),
    _said(Cue.CHAT, -0.75),
    Signal(Cue.SALES_TALK, -0.6, _talks_sales),
    _said(Cue.IF_IT_WAS_YOU, -2),
    Signal(Cue.OFFER, -2, _advertises),
    Signal(Cue.PITCH, -0.9, _pitches),
    _varied(Cue.COLD_SALES, -1.25),
    _said(Cue.SURVEY, -2.5),
    _said(Cue.SOCIAL, -2.5),
    _said(Cue.TERMS, -2.5),
    _said(Cue.APPEAL, -2),
    _said(Cue.PROMOTED_EVENT, -2.5),
    _said(Cue.NEWSLETTER, -1),
    _said(Cue.SHIPPED, -1),
    _said(Cue.ROUTINE_NOTICE, -1.5),
    _varied(Cue.SCAM_ADVICE, -1.5),
    # Schools and insurers send real deadlines through mailing services, so these stay small.
    Signal(
        "promotional_address",
        -2,
        lambda e: e.is_mailing and origin.has_promotional_address(e.message),
    ),
    Signal("is_bulk", -1, lambda e: origin.is_bulk(e.message) and not _is_from_close_by(e)),
    Signal("mailing", -0.75, lambda e: e.is_mailing and not _is_from_close_by(e)),
    Signal("junk", -0.75, lambda evidence: evidence.junk),
    Signal("shouts", -1, _shouts),
    Signal("stranger", -2.25, _is_from_a_stranger),
)


def need_findings(evidence: Evidence) -> list[Finding]:
    quiet = weigh(QUIET, evidence)
    if total(quiet) <= _HOPELESS_POINTS:
        return quiet
    needs = weigh(_needs_that_apply(evidence), evidence)
    further = [Finding(name, points * _FURTHER_NEED_SHARE) for name, points in needs[1:]]
    return needs[:1] + further + quiet


def _needs_that_apply(evidence: Evidence) -> list[Signal]:
    if is_receipt(evidence):
        return [signal for signal in NEEDS if signal.name not in _ANSWERED_BY_PAYMENT]
    if _is_broadcast(evidence):
        return [
            signal._replace(weight=signal.weight * _BROADCAST_SHARE)
            if signal.name in _SAID_TO_ANYONE
            else signal
            for signal in NEEDS
        ]
    return list(NEEDS)


def _is_broadcast(evidence: Evidence) -> bool:
    """A mailing with no sign of coming from the reader's school, club, doctor, home or creditor."""
    reading = evidence.reading
    is_selling = any(reading.strength(cue) >= 1 for cue in _SELLING)
    is_own = reading.says(*_OWN_AFFAIRS) or _is_from_close_by(evidence)
    is_binding = any(
        {Cue.OBLIGATION, Cue.CONSEQUENCE} <= each.cues and AMOUNT.search(each.text)
        for each in reading.sentences
    )
    return evidence.is_mailing and (is_selling or not (is_own or is_binding))


def is_receipt(evidence: Evidence) -> bool:
    """The mail reports money that was paid, or will be without the reader."""
    return _is_settled(evidence) >= 1 or _is_paid_automatically(evidence) >= 1
