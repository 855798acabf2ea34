"""A small learner that knows nothing of what a mark means, only which mails were given it.

For each mark, a ridge regression scores a mail from -1 (unlike those given it) to 1 (like them).
Rare features count for more than common ones. It speaks only when it is sure.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from math import log, sqrt
from random import Random

from mail_app.judge.features import Features
from mail_app.judge.verdict import Mark

# A mark needs this many examples for it and against it; with fewer, only lessons speak.
FEWEST_EXAMPLES = 5
_ENOUGH_EXAMPLES = 50
_SURE = 0.35
# What is added to the bar at no examples; it falls to nothing at `_ENOUGH_EXAMPLES`.
_CAUTION = 0.5
# Honest mailings read much like spam, so the bar for a warning rises with the sender's standing
# and the mail's credit. It stops where an owner can still teach a warning for any firm's mail.
_SURE_OF_A_STRANGER, _PER_STANDING, _SURE_OF_A_FIRM = 0.07, 0.12, 0.64
_NEAR = 0.3
_RIDGE = 0.1
_PASSES = 8
_FEWEST_FEATURES = 20

Example = tuple[Features, Mark]
_Vector = dict[int, float]


class Learner:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._weights: dict[Mark, _Vector] = {}
        self._caution: dict[Mark, float] = {}
        for mark, count in Counter(mark for _, mark in examples).items():
            evidence = min(count, len(examples) - count)
            if evidence >= FEWEST_EXAMPLES:
                self._weights[mark] = _fit([(each, 1 if m is mark else -1) for each, m in examples])
                self._caution[mark] = _CAUTION * max(0, 1 - evidence / _ENOUGH_EXAMPLES)

    def predict(self, features: Features, credit: float) -> Mark | None:
        """Return the mark that the owner would very likely give, or None.

        `credit` says how honest the mail looks, and is added to its sender's standing.
        """
        margins = {
            mark: _score(features, weights) - _bar(mark, features, credit) - self._caution[mark]
            for mark, weights in self._weights.items()
        }
        best = max(margins, key=margins.__getitem__, default=None)
        return best if best and margins[best] > 0 else None

    def rules_out(self, features: Features, mark: Mark) -> bool:
        """Return True if the mark has been taught, and the mail is plainly unlike its examples."""
        weights = self._weights.get(mark)
        return weights is not None and -_score(features, weights) > _SURE + self._caution[mark]

    def has_seen_the_like(self, features: Features, mark: Mark) -> bool:
        """Whether a mail in much the same words was given this mark."""
        return any(m is mark and features.likeness(each) >= _NEAR for each, m in self._examples)


def _bar(mark: Mark, features: Features, credit: float) -> float:
    if mark is not Mark.SCAM:
        return _SURE
    standing = features.standing + 2 * features.is_authenticated + credit
    return min(_SURE_OF_A_STRANGER + _PER_STANDING * standing, _SURE_OF_A_FIRM)


def _blocks(features: Features) -> list[tuple[frozenset[int], float]]:
    """Wording and headers, each scaled to count the same however long the mail is."""
    blocks = (features.subject | features.words | features.manner, features.traits)
    return [(block, 1 / sqrt(max(len(block), _FEWEST_FEATURES))) for block in blocks]


def _score(features: Features, weights: _Vector) -> float:
    return sum(
        scale * sum(map(weights.get, block, repeat(0.0))) for block, scale in _blocks(features)
    )


def _fit(examples: list[tuple[Features, int]]) -> _Vector:
    """Dual coordinate descent: each step makes one example's score right, less the ridge."""
    # A fixed shuffle: the descent settles slowly on a run of examples that share a mark.
    examples = Random(0).sample(examples, len(examples))
    blocks = [_blocks(features) for features, _ in examples]
    counts = Counter(key for each in blocks for block, _ in each for key in block)
    rarity = {key: log((len(examples) + 1) / count) ** 2 for key, count in counts.items()}
    steps = [[(k, scale * rarity[k]) for block, scale in each for k in block] for each in blocks]
    sizes = [sum(scale**2 * rarity[k] for block, scale in each for k in block) for each in blocks]
    ridge = _RIDGE * sum(sizes) / len(sizes)
    weights, pulls = dict.fromkeys(counts, 0.0), [0.0] * len(examples)
    for _ in range(_PASSES):
        for index, (features, target) in enumerate(examples):
            error = target - _score(features, weights) - ridge * pulls[index]
            pull = error / (sizes[index] + ridge)
            pulls[index] += pull
            for key, step in steps[index]:
                weights[key] += pull * step
    return weights
