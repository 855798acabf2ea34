"""The lock that lets one write run at a time, on either database."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from assistant_site.core.models import User


@contextmanager
def exclusive() -> Iterator[None]:
    """Run a block as a transaction that runs alone, so what it reads still holds when it writes.

    SQLite gives this to every transaction. PostgreSQL gives it to those that lock the same row.
    """
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).order_by("pk").values("pk").first()
        yield
