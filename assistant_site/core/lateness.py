"""When a person did what is being obeyed. Without a signal, that is before it arrives."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, datetime, tzinfo

from django.utils import timezone

_moment: ContextVar[datetime | None] = ContextVar("moment", default=None)


@contextmanager
def as_of(moment: datetime | None) -> Iterator[None]:
    """Take the actions of a block as done at that moment, unless it is yet to come."""
    token = _moment.set(moment and min(moment, timezone.now()))
    try:
        yield
    finally:
        _moment.reset(token)


def acted_at() -> datetime:
    return _moment.get() or timezone.now()


def acted_on(zone: tzinfo) -> date:
    return acted_at().astimezone(zone).date()
