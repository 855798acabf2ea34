"""Reads that every app shares."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from django.db.models import BigIntegerField, Model, Q, QuerySet

from assistant_site.core.errors import Missing
from assistant_site.core.models import User
from assistant_site.core.snapshot import read_once
from assistant_site.core.text.analyser import without_stop_words
from assistant_site.core.text.folding import sought

ModelT = TypeVar("ModelT", bound=Model)
IdT = TypeVar("IdT", int, str)

_LONGEST_QUERY = 2_000
_IDS_PER_QUERY = 900  # Below the fewest variables that any SQLite allows.


def find(rows: QuerySet[ModelT], row_id: int) -> ModelT:
    """Return the row with this id from those that a person may see, or raise Missing."""
    row = rows.filter(pk=row_id).first()
    if row is None:
        raise Missing
    return row


def find_all(rows: QuerySet[ModelT], row_ids: Collection[int]) -> list[ModelT]:
    """Return the rows with these ids, or raise Missing if any of them is not there."""
    possible = [row_id for row_id in row_ids if 0 < row_id <= BigIntegerField.MAX_BIGINT]
    found = rows.in_bulk(possible)
    if found.keys() != set(row_ids):
        raise Missing
    return list(found.values())


def by_ids(rows: QuerySet[ModelT], row_ids: Sequence[int]) -> list[ModelT]:
    """Return the rows with these ids in the order given, less any that are not there."""
    found = rows.order_by().in_bulk(row_ids)
    return [found[pk] for pk in row_ids if pk in found]


def in_batches(ids: Iterable[IdT]) -> Iterator[list[IdT]]:
    """Yield the ids in lists that are short enough for one `pk__in`."""
    ids = list(ids)
    for start in range(0, len(ids), _IDS_PER_QUERY):
        yield ids[start : start + _IDS_PER_QUERY]


def matching(words: str, field: str = "search_text") -> Q:
    """Return a filter for rows whose SearchField holds every telling word, in any case or form."""
    condition = Q()
    for spellings in sought(without_stop_words(words[:_LONGEST_QUERY])):
        condition &= Q(*((f"{field}__contains", text) for text in spellings), _connector=Q.OR)
    return condition


def household() -> QuerySet[User]:
    """Return everyone who can log in, and so can be shared with."""
    return User.objects.filter(is_active=True).order_by("username")


@read_once
def people_by_id() -> Mapping[int, User]:
    """Return every member, to put names to ids. Those who cannot log in are among them."""
    return User.objects.in_bulk()


def manageable_users(user: User) -> QuerySet[User]:
    """Return the accounts that a person may change: their own, or all if they are a manager."""
    users = User.objects.order_by("username")
    return users if user.is_superuser else users.filter(pk=user.pk)
