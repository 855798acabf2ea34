"""Turn the models' chances and the sender's standing into a mark, before any lesson is heard."""

from dataclasses import dataclass
from enum import Enum, auto
from math import log10
from typing import NamedTuple

from mail_app.judge.assessment import Assessment
from mail_app.judge.facts import SUSPICIOUS, Fact
from mail_app.judge.groups import Group
from mail_app.judge.history import SenderStanding
from mail_app.judge.requests import Action, Ask
from mail_app.judge.verdict import Mark

# A mail is shown from the first chance, and without a word of doubt from the second.
_MAY_MATTER, _MATTERS = 0.4, 0.5
_MAY_BE_A_HINT = 0.35  # People ask less plainly than firms do.
# Beyond these, a lesson on another kind of mail from the same sender does not overrule the models.
_CLEARLY_MATTERS, _CLEARLY_NOT, _CLEAR_KIND = 0.7, 0.2, 0.4
_MAILINGS = (Group.OFFERS, Group.NEWSLETTERS)


class _Bars(NamedTuple):
    """The chances of a scam at which the judge acts."""

    doubt_of_payment: float  # A request for money, credentials or a call makes no task.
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
# With one of these, a sender who has no standing gets no task to pay, to sign in or to call.
_UNLIKE_A_BILLER = _GRAVE | {
    *(Fact.COMPANY_ON_FREE_MAIL, Fact.RISKY_FILE, Fact.POSES_AS_THE_READER),
    *(Fact.THROW_AWAY_MAILBOX, Fact.OBSCURE_LINK),
}
_ODD_SENDER = _UNLIKE_A_BILLER | {
    *(Fact.NAME_UNLIKE_ADDRESS, Fact.REPLIES_GO_ELSEWHERE),
    *(Fact.BAIT_DOMAIN, Fact.LINK_BORROWS_THE_NAME),
}
_UNLIKE_A_FIRM = frozenset([*SUSPICIOUS, Fact.FREE_MAIL])
_MASKED = frozenset([Fact.NAME_UNLIKE_ADDRESS, Fact.LINKS_LEAD_ELSEWHERE])
_PROVEN = frozenset([Fact.AUTHENTICATED, Fact.COMPANY])
# With one of these, and nothing odd about the sender, a warning takes this much more.
_LIKE_A_FIRM = frozenset([Fact.ALL_OF_A_PIECE, Fact.MANY_DESTINATIONS])
_CREDIT, _MOST_CREDITED = 0.3, 0.8
_SECRETS_AND_MONEY = ("sensitive", "asks_to_verify", "gift_card", "crypto", "new_bank_details")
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
    is_personal = assessment.kind[0] == Group.PEOPLE and Fact.COMPANY not in facts
    return assessment.matters >= (_MAY_BE_A_HINT if is_personal else _MAY_MATTER)


def opinion_of(assessment: Assessment, standing: SenderStanding, asks: list[Ask]) -> Opinion:
    bars, scam, matters = _BARS[standing], assessment.scam, assessment.matters
    is_shown = may_matter(assessment)
    if scam >= _warning_bar(bars, assessment.reading.facts, is_shown=is_shown):
        doubt = Doubt.WHETHER_IT_IS_HONEST if scam < _PLAIN_SCAM else None
        return Opinion(Mark.SCAM, is_clear=doubt is None, doubt=doubt)
    if not is_shown:
        return Opinion(Mark.NEITHER, is_clear=matters < _CLEARLY_NOT and _is_routine(assessment))
    facts = assessment.reading.facts
    if scam >= _doubt_bar(standing, facts, asks):
        return Opinion(Mark.MATTERS, is_clear=False, doubt=Doubt.WHETHER_IT_IS_HONEST)
    return Opinion(
        Mark.MATTERS,
        is_clear=matters >= _CLEARLY_MATTERS,
        doubt=Doubt.WHETHER_IT_MATTERS if matters < _MATTERS else None,
        is_vouched_for=scam >= _BARS[SenderStanding.UNKNOWN].doubt,
    )


def _is_routine(assessment: Assessment) -> bool:
    """Return True for bulk mail, and for mail that is clearly of some impersonal kind."""
    if Fact.BULK in assessment.reading.facts:
        return True
    kind, chance = assessment.kind
    return chance >= _CLEAR_KIND and kind != Group.PEOPLE


def credit_of(assessment: Assessment) -> float:
    """Return from 0 to 5 for how honest a mail looks: by the models, its greeting and its links."""
    facts = assessment.reading.facts
    signs = (Fact.NAMES_THE_READER in facts) + (not facts.isdisjoint(_LIKE_A_FIRM))
    return 1.5 * signs + min(-log10(max(assessment.scam, 1e-9)) * 0.6, 2)


def _doubt_bar(standing: SenderStanding, facts: frozenset[Fact], asks: list[Ask]) -> float:
    """Return the chance of a scam from which a mail that matters makes no task."""
    bars = _BARS[standing]
    if _is_proven(standing, facts):
        has_no_bait = facts.isdisjoint([Fact.HAS_LINK, Fact.HAS_FILE])
        return bars.warning if has_no_bait and standing is SenderStanding.UNKNOWN else bars.doubt
    if any(map(_is_costly, asks)):
        return 0 if _is_unverified(standing, facts, asks) else bars.doubt_of_payment
    return bars.doubt_of_payment if facts >= _MASKED else bars.doubt


def _is_costly(ask: Ask) -> bool:
    """Return True for a request for money, credentials or a call, which is what a scam is after."""
    is_for_secrets = not ask.sentence.concept_names.isdisjoint(_SECRETS_AND_MONEY)
    return ask.action in (Action.PAY, Action.CALL) or is_for_secrets


def _is_proven(standing: SenderStanding, facts: frozenset[Fact]) -> bool:
    """Return True for a company that is authenticated under its own name, with no disguise."""
    is_disguised = not facts.isdisjoint(_ODD_SENDER - {Fact.JUNK})
    return facts >= _PROVEN and not is_disguised and standing is not SenderStanding.NAMESAKE


def _is_unverified(standing: SenderStanding, facts: frozenset[Fact], asks: list[Ask]) -> bool:
    """Return True for a sender who is doubted whatever the words, since a forgery reads well."""
    if standing is SenderStanding.STRANGER:
        return Fact.AUTHENTICATED not in facts or not facts.isdisjoint(_UNLIKE_A_FIRM)
    is_invoice = any(ask.sentence.invoice for ask in asks)
    against = _UNLIKE_A_BILLER | {Fact.BAIT_DOMAIN} if is_invoice else _UNLIKE_A_BILLER
    return standing is SenderStanding.UNKNOWN and not facts.isdisjoint(against)


def _warning_bar(bars: _Bars, facts: frozenset[Fact], *, is_shown: bool) -> float:
    """Return the chance of a scam from which a mail gets a warning."""
    if Fact.DISCUSSION in facts and not is_shown:
        return _WARNING_ON_A_LIST
    if facts & _GRAVE:
        return bars.doubt if is_shown else bars.warning
    bar = bars.warning if is_shown else bars.quiet_warning
    if facts & _ODD_SENDER:
        return bar if is_shown else (bars.warning + 2 * bar) / 3
    return max(bar, min(bar + _CREDIT, _MOST_CREDITED)) if facts & _LIKE_A_FIRM else bar
