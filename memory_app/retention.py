"""How much a memory is worth keeping, and how prominent it is in the list with no query."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate

WEIGHTS = {"frequency": 0.30, "relevance": 0.35, "recency": 0.20, "freshness": 0.15}
HALF_LIFE_DAYS = 14
FULL_FREQUENCY_RECALLS = 10
PROVEN_RECALLS = 2  # One recall may be an accident.
PROVEN_SCORE = 0.2
# A correction outranks what it corrects; a bare name says least.
CATEGORY_BONUS = {"correction": 50, "preference": 30, "fact": 20, "entity": 10}


@dataclass(frozen=True)
class Retention:
    """The four parts of the retention score, each from 0 to 1."""

    frequency: float
    relevance: float
    recency: float
    freshness: float
    recalls: int

    @property
    def points(self) -> dict[str, float]:
        """What each part adds to the score."""
        return {part: weight * getattr(self, part) for part, weight in WEIGHTS.items()}

    @property
    def score(self) -> float:
        return sum(self.points.values())

    @property
    def bar(self) -> list[tuple[int, int]]:
        """Each part's start and width, in thousandths, for drawing them end to end."""
        widths = [round(1000 * points) for points in self.points.values()]
        return list(zip(accumulate(widths, initial=0), widths, strict=False))

    @property
    def eligible(self) -> bool:
        """True if an episode may be consolidated: it is new, or recalls have proved it useful."""
        return self.recalls == 0 or (self.recalls >= PROVEN_RECALLS and self.score >= PROVEN_SCORE)


def retention(
    recalls: int,
    relevance: float,
    recalled_at: datetime | None,
    created_at: datetime,
    now: datetime,
) -> Retention:
    return Retention(
        frequency=min(1.0, math.log(1 + recalls) / math.log(1 + FULL_FREQUENCY_RECALLS)),
        relevance=min(1.0, max(0.0, relevance)),
        recency=0.5 ** (_days(recalled_at or created_at, now) / HALF_LIFE_DAYS),
        freshness=0.5 ** (_days(created_at, now) / HALF_LIFE_DAYS),
        recalls=recalls,
    )


def prominence(category: str, recalls: int, updated_at: datetime, now: datetime) -> float:
    """Return a score that puts recent, often recalled and corrective memories first."""
    return 100 / (1 + _days(updated_at, now)) + 10 * math.sqrt(recalls) + CATEGORY_BONUS[category]


def recalls_to_gain(points: float) -> int:
    """Return a number of recalls below which none adds so many points of prominence."""
    return int((max(0.0, points) / 10) ** 2)


def _days(since: datetime, now: datetime) -> float:
    return max(0.0, (now - since) / timedelta(days=1))
