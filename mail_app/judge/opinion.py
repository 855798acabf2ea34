"""Turn the models' chances and the sender's standing into a mark, before any lesson is heard."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from mail_app.judge.assessment import Assessment
from mail_app.judge.facts import Fact
from mail_app.judge.groups import Group
from mail_app.judge.history import Standing
from mail_app.judge.requests import Action, Ask
from mail_app.judge.verdict import Mark

# A mail is shown from the first chance, and without a word of doubt from the second.
_MAY_MATTER, _MATTERS = 0.4, 0.55
# Beyond these, a lesson on another kind of mail from the same sender does not overrule the models.
_CLEARLY_MATTERS, _CLEARLY_NOT, _CLEAR_KIND = 0.7, 0.2, 0.4


class _Bars(NamedTuple):
    """The chances of a scam at which the judge acts."""

    doubt: float  # A mail that matters makes no task.
    warning: float  # A mail that would matter gets a warning.
    quiet_warning: float  # So does one that asks nothing, and would do no harm unseen.


_BARS = {
    Standing.WRITTEN_TO: _Bars(0.7, 0.9, 0.95),
    Standing.LONG_KNOWN: _Bars(0.6, 0.85, 0.9),
    Standing.UNKNOWN: _Bars(0.15, 0.33, 0.6),
    Standing.STRANGER: _Bars(0.08, 0.25, 0.5),
    Standing.NAMESAKE: _Bars(0.02, 0.1, 0.3),
}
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
    """Return True if a mail is worth showing. A question put to a whole list seldom is."""
    is_talk = Fact.DISCUSSION in assessment.reading.facts
    return assessment.matters >= (_CLEARLY_MATTERS if is_talk else _MAY_MATTER)


def opinion_of(assessment: Assessment, standing: Standing, asks: list[Ask]) -> Opinion:
    bars, scam, matters = _BARS[standing], assessment.scam, assessment.matters
    is_shown = may_matter(assessment)
    is_talk = Fact.DISCUSSION in assessment.reading.facts
    quiet_warning = _WARNING_ON_A_LIST if is_talk else bars.quiet_warning
    if scam >= (bars.warning if is_shown else quiet_warning):
        return Opinion(Mark.SCAM, is_clear=True)
    if not is_shown:
        kind, chance = assessment.kind
        is_routine = chance >= _CLEAR_KIND and kind != Group.PEOPLE
        is_bulk = Fact.BULK in assessment.reading.facts
        return Opinion(Mark.NEITHER, is_clear=matters < _CLEARLY_NOT and (is_routine or is_bulk))
    wants_money = any(ask.action is Action.PAY for ask in asks)
    if scam >= bars.doubt or (wants_money and standing is Standing.NAMESAKE):
        return Opinion(Mark.MATTERS, is_clear=False, doubt=Doubt.WHETHER_IT_IS_HONEST)
    return Opinion(
        Mark.MATTERS,
        is_clear=matters >= _CLEARLY_MATTERS,
        doubt=Doubt.WHETHER_IT_MATTERS if matters < _MATTERS else None,
        is_vouched_for=scam >= _BARS[Standing.UNKNOWN].doubt,
    )
