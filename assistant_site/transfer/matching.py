"""How a row in a file is known again among the stored ones, and what is compared once it is."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Sign:
    """Columns in which two rows agree if they are the same row.

    `key` reduces their values to what is compared, or to None where they tell nothing. A weak sign
    counts only where a single row on each side has it.
    """

    columns: tuple[str, ...]
    key: Callable[..., Hashable] = lambda *values: values
    is_weak: bool = False

    def of(self, row: object) -> Hashable:
        return self.key(*[getattr(row, column) for column in self.columns])


@dataclass(frozen=True)
class Aspect:
    """Columns that are compared as one, and taken from a file together or not at all.

    `along` are taken with them, but not compared. `is_progress` is given the stored row and the
    file's, and says whether the file's is the later of the two by its very nature.
    """

    columns: tuple[str, ...]
    along: tuple[str, ...] = ()
    is_progress: Callable[[Any, Any], bool] = lambda here, there: False

    @property
    def name(self) -> str:
        return self.columns[0]

    def of(self, row: object) -> list[Any]:
        return [getattr(row, column) for column in self.columns]


def pair_off(
    arriving: Mapping[Key, object], stored: Sequence[Any], signs: Sequence[Sign]
) -> dict[Key, Any]:
    """Return the stored twin of each arriving row that has one, trying the signs in their order.

    Rows that are alike pair off one to one, the first with the first.
    """
    twins: dict[Key, Any] = {}
    paired: set[int] = set()
    for sign in signs:
        if len(twins) in (len(arriving), len(stored)):
            break
        marks = {key: sign.of(row) for key, row in arriving.items()}
        stored_marks = [sign.of(row) for row in stored]
        uses = Counter([*marks.values(), *stored_marks])
        free: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for position, mark in enumerate(stored_marks):
            if mark is not None and position not in paired:
                free[mark].append(position)
        for key, mark in marks.items():
            if key not in twins and free.get(mark) and not (sign.is_weak and uses[mark] > 2):
                position = free[mark].popleft()
                paired.add(position)
                twins[key] = stored[position]
    return twins


def if_from_a_clock(made_at: datetime | None) -> datetime | None:
    """Return the instant, unless it is in whole seconds, which unrelated rows may well share."""
    return made_at if made_at and made_at.microsecond else None
