"""A small learner that knows nothing of what a mark means, only which mails were given it."""

from collections.abc import Sequence

from mail_app.judge.features import Features
from mail_app.judge.verdict import Mark

FEWEST_EXAMPLES = 5
_MARGIN = 0.1


class Learner:
    def __init__(self, examples: Sequence[tuple[Features, Mark]]) -> None:
        self._weights: dict[Mark, dict[int, float]] = {}

    def predict(self, features: Features) -> Mark | None:
        return None
