"""Turn the models' chances and the sender's standing into a mark, before any lesson is heard."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from mail_app.judge.assessment import Assessment
from mail_app.judge.facts import SUSPICIOUS, Fact
from mail_app.judge.groups import Group
from mail_app.judge.history import SenderStanding
from mail_app.judge.requests import Action, Ask
from mail_app.judge.verdict import Mark

# A mail is shown from the first chance, and without a word of doubt from the second.
_MAY_MATTER, _MATTERS = 0.4, 0.5
# Beyond these, a lesson on another kind of mail from the same sender does not overrule the models.
_CLEARLY_MATTERS, _CLEARLY_NOT, _CLEAR_KIND = 0.7, 0.2, 0.4
_MAILINGS = (Group.OFFERS, Group.NEWSLETTERS)


class _Bars(NamedTuple):
    """The chances of a scam at which the judge acts."""

    doubt_of_payment: float  # A mail that asks for money makes no task.
    doubt: float  # Nor does any other.
    warning: float  # A mail that would matter gets a warning.
    quiet_warning: float  # So does one that asks nothing, and would do no harm unseen.


_BARS = {
    SenderStanding.WRITTEN_TO: _Bars(0.7, 0.7, 0.9, 0.95),
    SenderStanding.LONG_KNOWN: _Bars(0.6, 0.6, 0.85, 0.9),
    SenderStanding.UNKNOWN: _Bars(0.04, 0.15, 0.2, 0.5),
    SenderStanding.STRANGER: _Bars(0.03, 0.08, 0.2, 0.45),
    SenderStanding.NAMESAKE: _Bars(0, 0.02, 0.1, 0.3),
}
# Below this chance, a warning says that the judge is not sure.
_PLAIN_SCAM = 0.5
# With one of these against a mail, a doubt of its honesty is enough for a warning.
_GRAVE = frozenset(
    [Fact.JUNK, Fact.FAILED_AUTHENTICATION, Fact.BORROWED_NAME, Fact.DISGUISED_LETTERS]
)
_UNLIKE_A_BILLER = frozenset(
    [Fact.COMPANY_ON_FREE_MAIL, Fact.BAIT_DOMAIN, Fact.RISKY_FILE, Fact.POSES_AS_THE_READER]
)
# The members of a list discuss passwords, viruses and scams without meaning any harm.
_WARNING_ON_A_LIST = 0.97


class Doubt(Enum):
    WHETHER_IT_MATTERS = auto()
    WHETHER_IT_IS_HONEST = auto()


@dataclass(frozen=True)
class Opinion:
    mark: Mark
    is_clear: bool
    doubt: Doubt | None = None
    is_vouched_for: bool = False  # Only the sender's history spared it a warning or a doubt.


def may_matter(assessment: Assessment) -> bool:
    """Return True if a mail is worth showing.

    A question put to a whole list seldom is, nor is a mailing in which no sentence asks anything.
    """
    facts = assessment.reading.facts
    if Fact.DISCUSSION in facts:
        return assessment.matters >= _CLEARLY_MATTERS
    is_mailing = facts & {Fact.BULK, Fact.JUNK} or assessment.kind[0] in _MAILINGS
    if is_mailing and max(assessment.asks) < 0:
        return assessment.matters >= _CLEARLY_MATTERS
    return assessment.matters >= _MAY_MATTER


def opinion_of(assessment: Assessment, standing: SenderStanding, asks: list[Ask]) -> Opinion:
    bars, scam, matters = _BARS[standing], assessment.scam, assessment.matters
    is_shown = may_matter(assessment)
    if scam >= _warning_bar(bars, assessment.reading.facts, is_shown=is_shown):
        doubt = Doubt.WHETHER_IT_IS_HONEST if scam < _PLAIN_SCAM else None
        return Opinion(Mark.SCAM, is_clear=doubt is None, doubt=doubt)
    if not is_shown:
        kind, chance = assessment.kind
        is_routine = chance >= _CLEAR_KIND and kind != Group.PEOPLE
        is_bulk = Fact.BULK in assessment.reading.facts
        return Opinion(Mark.NEITHER, is_clear=matters < _CLEARLY_NOT and (is_routine or is_bulk))
    wants_money = any(ask.action is Action.PAY for ask in asks)
    is_proven_company = {Fact.COMPANY, Fact.AUTHENTICATED} <= assessment.reading.facts
    is_wary = wants_money and (standing is SenderStanding.NAMESAKE or not is_proven_company)
    is_doubted = scam >= (bars.doubt_of_payment if is_wary else bars.doubt)
    if is_doubted or _is_an_unproven_invoice(asks, standing, assessment.reading.facts):
        return Opinion(Mark.MATTERS, is_clear=False, doubt=Doubt.WHETHER_IT_IS_HONEST)
    return Opinion(
        Mark.MATTERS,
        is_clear=matters >= _CLEARLY_MATTERS,
        doubt=Doubt.WHETHER_IT_MATTERS if matters < _MATTERS else None,
        is_vouched_for=scam >= _BARS[SenderStanding.UNKNOWN].doubt,
    )


def _is_an_unproven_invoice(
    asks: list[Ask], standing: SenderStanding, facts: frozenset[Fact]
) -> bool:
    """Return True for an attached bill from a doubtful sender. A forgery reads like any other."""
    if not any(ask.sentence.invoice for ask in asks):
        return False
    if standing is SenderStanding.STRANGER:
        return Fact.AUTHENTICATED not in facts or not facts.isdisjoint(SUSPICIOUS)
    return standing is SenderStanding.UNKNOWN and not facts.isdisjoint(_GRAVE | _UNLIKE_A_BILLER)


def _warning_bar(bars: _Bars, facts: frozenset[Fact], *, is_shown: bool) -> float:
    """Return the chance of a scam from which a mail gets a warning."""
    if is_shown:
        return bars.doubt if facts & _GRAVE else bars.warning
    if Fact.DISCUSSION in facts:
        return _WARNING_ON_A_LIST
    return bars.warning if facts & _GRAVE else bars.quiet_warning
