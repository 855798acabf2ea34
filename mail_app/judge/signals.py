"""A signal is one named piece of evidence with a weight; a mail's findings are those it shows."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence
from mail_app.message import Message

_MOST_WAYS = 3


class Signal(NamedTuple):
    """`test` gives its strength: 0 or False where it is absent."""

    name: str
    weight: float
    test: Callable[[Evidence], float]
    cue: Cue | None = None  # If given, a mail that never says it is spared the test.


class Finding(NamedTuple):
    name: str
    points: float


def weigh(signals: Iterable[Signal], evidence: Evidence) -> list[Finding]:
    """The signals that are present, the most telling first."""
    cues = evidence.reading.cues
    found = [
        Finding(name, weight * strength)
        for name, weight, test, cue in signals
        if (cue is None or cue in cues) and (strength := test(evidence))
    ]
    return sorted(found, key=lambda finding: -abs(finding.points))


def total(findings: Iterable[Finding]) -> float:
    return sum(finding.points for finding in findings)


def shown(test: Callable[[Message], bool], weight: float) -> Signal:
    """A signal that reads only headers and links, named after its test."""
    return Signal(test.__name__, weight, lambda evidence: test(evidence.message))


def said(cue: Cue, weight: float) -> Signal:
    """A signal as strong as its cue is prominent."""
    return Signal(cue, weight, lambda evidence: evidence.reading.strength(cue), cue)


def varied(cue: Cue, weight: float) -> Signal:
    """For phrases that are innocent alone and telling in company: each different one counts."""
    return Signal(cue, weight, lambda evidence: min(evidence.reading.variety(cue), _MOST_WAYS), cue)
