"""The one way to claim background work, and to try it again.

Work is a row with a column that says when it is next due. Claiming the row moves that time to the
end of a lease, so other workers pass it by, and after a crash it simply falls due again.
"""

from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.utils import timezone

ModelT = TypeVar("ModelT", bound=Model)


def due(rows: QuerySet[ModelT], column: str) -> QuerySet[ModelT]:
    """Return the rows whose time has come. An empty column means that there is no work."""
    return rows.filter(**{f"{column}__lte": timezone.now()})


def claim(rows: QuerySet[ModelT], column: str, lease: timedelta, **changes: Any) -> bool:
    """Lease those of the rows that are due. Return False if another worker was first."""
    return bool(due(rows, column).update(**{column: timezone.now() + lease}, **changes))


def retry_at(failures: int, *, first: timedelta, longest: timedelta) -> datetime:
    """Return when to try again: after `first`, doubled for each further failure."""
    doublings = min(failures - 1, 20)
    return timezone.now() + min(first * (1 << doublings), longest)
