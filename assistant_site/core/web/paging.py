"""Long lists, a page at a time. One row too many is read, so that nothing has to be counted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest

Item = TypeVar("Item")

PAGE_SIZE = 25
_MOST_DIGITS = 6


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    number: int
    has_next: bool

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)


def paged(
    request: HttpRequest, rows: QuerySet[Any, Item] | Sequence[Item], size: int = PAGE_SIZE
) -> Page[Item]:
    """Return the page that `?page=` names, or else the first, for `core/_pager.html`.

    When the last row of the last page has been dealt with, the page before takes its place.
    """
    asked = request.GET.get("page", "")
    wanted = max(int(asked), 1) if asked.isdecimal() and len(asked) <= _MOST_DIGITS else 1
    for number in dict.fromkeys([wanted, max(wanted - 1, 1), 1]):
        items = list(rows[(number - 1) * size : number * size + 1])
        if items:
            break
    return Page(items[:size], number, has_next=len(items) > size)
