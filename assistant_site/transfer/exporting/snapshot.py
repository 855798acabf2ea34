"""Read many tables as they stood at one instant, while other people go on writing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """Open a transaction that takes no write lock and sees nothing committed after it began."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.in_atomic_block:
        yield
    elif database.vendor == "sqlite":
        with _deferring(database), transaction.atomic():
            yield
    else:
        with transaction.atomic(), database.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield


@contextmanager
def _deferring(database: Any) -> Iterator[None]:
    """Begin transactions without the write lock, which the settings have every other one take."""
    database.ensure_connection()  # Connecting sets the mode.
    usual = database.transaction_mode
    database.transaction_mode = "DEFERRED"
    try:
        yield
    finally:
        database.transaction_mode = usual
