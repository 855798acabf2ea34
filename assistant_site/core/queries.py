"""Reads that every app shares."""

from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from django.db.models import BigIntegerField, Model, Q, QuerySet

from assistant_site.core.errors import Missing
from assistant_site.core.models import User
from assistant_site.core.text.matching import sought

Row = TypeVar("Row", bound=Model)


def find(rows: QuerySet[Row], row_id: int) -> Row:
    """One of the rows that a person may see, or Missing."""
    for row in rows.filter(pk=row_id).order_by():
        return row
    raise Missing


def find_all(rows: QuerySet[Row], row_ids: Collection[int]) -> list[Row]:
    """Those of the rows, every one, or Missing."""
    possible = [row_id for row_id in row_ids if 0 < row_id <= BigIntegerField.MAX_BIGINT]
    found = rows.in_bulk(possible)
    if found.keys() != set(row_ids):
        raise Missing
    return list(found.values())


def attach(rows: Sequence[Model], *links: str) -> None:
    """Read what those foreign keys point at, a query for each that any row has set.

    `prefetch_related` does the same, and builds a condition for every row to do it.
    """
    for name in links if rows else ():
        field: Any = rows[0]._meta.get_field(name)
        ids = [getattr(row, field.attname) for row in rows]
        if wanted := set(ids) - {None}:
            found = field.related_model._base_manager.order_by().in_bulk(wanted)
            for row, row_id in zip(rows, ids, strict=True):
                field.set_cached_value(row, found.get(row_id))


def matching(words: str, field: str = "search_text") -> Q:
    """Rows whose SearchField holds every word, whatever its case, accents or ending."""
    condition = Q()
    for spellings in sought(words):
        condition &= Q(*((f"{field}__contains", text) for text in spellings), _connector=Q.OR)
    return condition


def household() -> QuerySet[User]:
    """Everyone who can log in, and so can be shared with."""
    return User.objects.filter(is_active=True).order_by("username")


def manageable_users(user: User) -> QuerySet[User]:
    """The accounts that a person may change: their own, or all if they manage the household."""
    users = User.objects.order_by("username")
    return users if user.is_superuser else users.filter(pk=user.pk)
