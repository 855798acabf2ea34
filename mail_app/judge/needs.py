"""Signals that a mail needs its reader. It matters if they outweigh the quiet ones."""

from mail_app.judge import demands, disguises, origin, people
from mail_app.judge.amounts import AMOUNT
from mail_app.judge.cues import Cue
from mail_app.judge.due import CLOCK_TIME
from mail_app.judge.evidence import Evidence
from mail_app.judge.origin import Authentication
from mail_app.judge.payments import is_receipt
from mail_app.judge.quiet import QUIET
from mail_app.judge.signals import Finding, Signal, said, total, weigh

MATTERS_POINTS = 2
# The needs in one mail mostly restate each other, so after the strongest they count for less.
_FURTHER_NEED_SHARE = 0.5
# No wording can make up for this much evidence of a mailing, so its dates need not be read.
_HOPELESS_POINTS = -7
_FIRM_DAY_POINTS = 3
# A deadline in a mailing to everyone is an offer until something shows otherwise.
_BROADCAST_SHARE = 0.4

_ANSWERED_BY_PAYMENT = frozenset(
    {Cue.PAY, Cue.OVERDUE, Cue.EXPIRY, "names_a_day", "names_a_sum", Cue.OBLIGATION}
)
_ANSWERED_BY_CANCELLING = frozenset({Cue.CHANGED, Cue.INVITATION, "names_a_day"})
_NEVER_MERE_NEWS = frozenset({Cue.REQUEST, "names_your_share", "bounce"})
_SAID_TO_ANYONE = frozenset(
    {"deadline", "names_a_day", "calendar_invitation", Cue.REQUEST, Cue.OBLIGATION, Cue.INVITATION}
    | {Cue.PROBLEM, Cue.CONSEQUENCE, "names_a_sum"}
)
_NOT_THE_READERS_DAY = frozenset({Cue.OFFER, Cue.SHIPPED, Cue.ROUTINE_NOTICE, Cue.SERVICE_NEWS})
_BINDING = frozenset(
    {Cue.PAY, Cue.REQUEST, Cue.OBLIGATION, Cue.CONSEQUENCE, Cue.PAPERWORK, Cue.BILL, Cue.WANTED}
)
_ASKING = frozenset({Cue.REQUEST, Cue.OBLIGATION})
_SOMETHING_TO_DO = (*_ASKING, Cue.IMPERATIVE, Cue.PAPERWORK, Cue.CONSEQUENCE, Cue.PROBLEM)
# What firms send unasked comes in few kinds; what they need of a reader comes in endless ones.
_ROUTINE = (
    *(Cue.PAID, Cue.AUTOPAY, Cue.SHIPPED, Cue.AS_ASKED, Cue.ROUTINE_NOTICE, Cue.IF_IT_WAS_YOU),
    *(Cue.NO_ACTION, Cue.TERMS, Cue.SURVEY, Cue.OFFER, Cue.COLD_SALES, Cue.SCAM_ADVICE),
    *(Cue.ALL_CLEAR, Cue.SERVICE_NEWS),
)


def _dated(cue: Cue, weight: float) -> Signal:
    return Signal(cue, weight, lambda evidence: _dated_strength(evidence, cue), cue)


def _dated_strength(evidence: Evidence, cue: Cue) -> float:
    """Counts in full only with a day still to come: a past appointment needs nobody."""
    if all(each.cues & _NOT_THE_READERS_DAY for each in evidence.reading.saying(cue)):
        return 0
    strength = evidence.reading.strength(cue)
    return max(strength, 0.75) if evidence.due else min(strength, 1) / 2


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

    return Signal(cue, weight, test, cue)


def _announces_a_visit(evidence: Evidence) -> float:
    """A driver who will leave a parcel at the door needs nobody at home."""
    if evidence.reading.says(Cue.SHIPPED):
        return 0
    return _dated_strength(evidence, Cue.VISIT)


def _sets_a_deadline(evidence: Evidence) -> bool:
    due = evidence.due
    if not due or not due.is_deadline or Cue.OFFER in due.sentence.cues:
        return False
    if Cue.THEIR_DATE in due.sentence.cues and not due.sentence.cues & {Cue.PAY, Cue.REQUEST}:
        return False
    if due.sentence.cues & {Cue.PAY, Cue.BILL, Cue.EXPIRY} and is_receipt(evidence):
        return False
    # What is to be done is often said one sentence before the day to do it by.
    previous = evidence.reading.sentences[max(due.sentence.position - 1, 0)]
    is_an_order = Cue.IMPERATIVE in due.sentence.cues and _is_heeded(evidence)
    is_told = due.sentence.cues & _BINDING or previous.cues & {Cue.OBLIGATION, Cue.PAY}
    return is_an_order or bool(is_told)


def _is_heeded(evidence: Evidence) -> bool:
    """A bare imperative binds from a school or a landlord. From a shop it is a slogan."""
    is_a_circle = evidence.is_mailing and evidence.is_from_close_by
    return is_a_circle or _is_out_of_the_ordinary(evidence)


def _names_a_day(evidence: Evidence) -> float:
    """Whatever its words, a mail to one reader that names a limit or an hour is rarely idle."""
    due = evidence.due
    if not due or due.sentence.cues & _NOT_THE_READERS_DAY:
        return 0
    reading = evidence.reading
    if evidence.is_news or (reading.strength(Cue.SHIPPED) >= 1 and not reading.says(Cue.COLLECT)):
        return 0
    return 1 if due.points >= _FIRM_DAY_POINTS - evidence.is_personal else 0.5


def _names_an_hour(evidence: Evidence) -> bool:
    """A later day with a time of day is a booking, whatever the mail calls it."""
    due = evidence.due
    if not due or due.is_deadline or not evidence.is_ahead(due.day):
        return False
    is_news = evidence.is_news or evidence.reading.says(Cue.TERMS, Cue.SHIPPED, Cue.SERVICE_NEWS)
    return not is_news and due.sentence.is_opening and bool(CLOCK_TIME.search(due.sentence.folded))


def _names_a_sum(evidence: Evidence) -> bool:
    """A bill, however worded, has an amount and a day still to come."""
    reading = evidence.reading
    if not (reading.says(Cue.BILL, Cue.MONEY) and evidence.due):
        return False
    return any(AMOUNT.search(each.text) for each in reading.sentences if each.is_opening)


def _is_out_of_the_ordinary(evidence: Evidence) -> bool:
    """Written to this reader by a known sender, and of no routine kind."""
    is_known = evidence.authentication is Authentication.PASSED or evidence.names_the_reader
    return is_known and not (evidence.is_mailing or evidence.reading.says(*_ROUTINE))


def _asks_directly(evidence: Evidence) -> bool:
    return _is_out_of_the_ordinary(evidence) and any(
        each.is_opening and each.cues & _ASKING and Cue.CONDITION not in each.cues
        for each in evidence.reading.sentences
    )


def _looks_ahead(evidence: Evidence) -> bool:
    """A day still to come, with an order, a question or a difficulty, in whatever words."""
    due, reading = evidence.due, evidence.reading
    if not (due and evidence.is_ahead(due.day) and _is_out_of_the_ordinary(evidence)):
        return False
    # A friend's plans are news. A firm has no cause to name a day that is not the reader's.
    is_firm = not evidence.is_personal or disguises.writes_from_work(evidence.message)
    return is_firm or reading.says(*_SOMETHING_TO_DO)


def _is_calendar_invitation(evidence: Evidence) -> bool:
    invitation = evidence.message.invitation
    return invitation is not None and invitation.method != "REPLY"


NEEDS = (
    said(Cue.PAYMENT_FAILED, 4),
    said(Cue.OVERDUE, 3.5),
    said(Cue.PAY, 3.5),
    Signal("calendar_invitation", 4.5, _is_calendar_invitation),
    Signal("deadline", 4, _sets_a_deadline),
    Signal("person_asks", 3.5, people.asks_something),
    Signal(Cue.MISHAP, 3.5, people.reports_a_mishap),
    Signal("names_your_share", 3, people.names_the_readers_share),
    Signal("names_a_day", 2.75, _names_a_day),
    Signal("names_an_hour", 2.5, _names_an_hour),
    Signal("looks_ahead", 2.25, _looks_ahead),
    Signal("asks_directly", 2, _asks_directly),
    _dated(Cue.APPOINTMENT, 3.5),
    Signal(Cue.VISIT, 3, _announces_a_visit, Cue.VISIT),
    _dated(Cue.EXPIRY, 3.5),
    _dated(Cue.TRAVEL, 3),
    said(Cue.COLLECT, 3.5),
    said(Cue.CHANGED, 3),
    said(Cue.DISRUPTION, 3.5),
    said(Cue.SECURITY_CHANGE, 3),
    said(Cue.WAITING_MESSAGE, 2.5),
    # Any mail says "please"; alone, these stay below the line.
    _asking(Cue.REQUEST, 1.75),
    _asking(Cue.OBLIGATION, 1.75),
    _asking(Cue.PROBLEM, 1.5),
    said(Cue.CONSEQUENCE, 1.5),
    Signal("names_a_sum", 2.5, _names_a_sum),
    _dated(Cue.INVITATION, 1.5),
    _dated(Cue.PAPERWORK, 1.5),
    Signal("bounce", 5, lambda evidence: origin.is_bounce(evidence.message)),
)


def need_findings(evidence: Evidence) -> list[Finding]:
    quiet = weigh(QUIET, evidence)
    if total(quiet) <= _HOPELESS_POINTS:
        return quiet
    needs = weigh(_needs_that_apply(evidence), evidence)
    further = [Finding(name, points * _FURTHER_NEED_SHARE) for name, points in needs[1:]]
    return needs[:1] + further + quiet


def _is_all_about_scams(evidence: Evidence) -> bool:
    """Then the sums and deadlines in it are the thieves'."""
    reading = evidence.reading
    is_a_warning = reading.variety(Cue.SCAM_ADVICE) > 2 and demands.describes_a_scam(evidence)
    return is_a_warning and not reading.says(Cue.BILL, Cue.SECURITY_CHANGE, Cue.SCHOOL, Cue.CLUB)


def _needs_that_apply(evidence: Evidence) -> list[Signal]:
    if evidence.reading.strength(Cue.AS_ASKED) >= 1 and evidence.reading.says(Cue.CHANGED):
        return [signal for signal in NEEDS if signal.name not in _ANSWERED_BY_CANCELLING]
    if is_receipt(evidence):
        return [signal for signal in NEEDS if signal.name not in _ANSWERED_BY_PAYMENT]
    if _is_all_about_scams(evidence):
        return [signal for signal in NEEDS if signal.name == "person_asks"]
    if people.shares_news(evidence):
        return [signal for signal in NEEDS if signal.name in _NEVER_MERE_NEWS]
    if evidence.is_broadcast:
        return [
            signal._replace(weight=signal.weight * _BROADCAST_SHARE)
            if signal.name in _SAID_TO_ANYONE
            else signal
            for signal in NEEDS
        ]
    return list(NEEDS)
