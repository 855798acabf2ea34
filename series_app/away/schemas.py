"""An absence as programs get it: the same from `--json` and the API."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Self

from assistant_site.core.models import User
from series_app.duty import Choice
from series_app.models import Absence
from series_app.queries import visible_arrangements


@dataclass(frozen=True)
class ArrangementOut:
    """A series that is handed over with no `cover` goes to anyone who is at home."""

    series: int
    name: str
    choice: Choice
    cover: str | None


@dataclass(frozen=True)
class AbsenceOut:
    id: int
    first: date
    last: date
    arrangements: tuple[ArrangementOut, ...]

    @classmethod
    def of(cls, user: User, absence: Absence) -> Self:
        return cls.of_many(user, [absence])[0]

    @classmethod
    def of_many(cls, user: User, absences: Iterable[Absence]) -> list[Self]:
        arranged: dict[Absence, list[ArrangementOut]] = {absence: [] for absence in absences}
        stored = visible_arrangements(user).filter(absence__in=list(arranged)).order_by("series")
        for one in stored.select_related("absence", "series", "cover"):
            cover = one.cover.username if one.cover else None
            out = ArrangementOut(one.series_id, one.series.name, Choice(one.choice), cover)
            arranged[one.absence].append(out)
        return [cls(one.pk, one.first_on, one.last_on, tuple(arranged[one])) for one in arranged]
