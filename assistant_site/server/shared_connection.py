"""One connection to the database, which the threads of the web process use in turn.

A connection to SQLite holds about 4 MB of pages and prepared statements. A household's requests
seldom overlap, so one that stays warm is both smaller and faster than one for each thread.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from django.db import DEFAULT_DB_ALIAS, connections

_WAIT_SECONDS = 0.003  # About what it takes to open another.

_shared = connections.create_connection(DEFAULT_DB_ALIAS)
_shared.inc_thread_sharing()
_in_use = Lock()


@contextmanager
def borrowed() -> Iterator[None]:
    """Use it for a block. While another thread has it, use this thread's own, and close that."""
    own = connections[DEFAULT_DB_ALIAS]
    is_free = _in_use.acquire(timeout=_WAIT_SECONDS)
    if is_free:
        connections[DEFAULT_DB_ALIAS] = _shared
    try:
        yield
    finally:
        if is_free:
            connections[DEFAULT_DB_ALIAS] = own
            _in_use.release()
        own.close()


def close() -> None:
    """Close it, unless a request that outlasts the server still has it."""
    with borrowed():
        connections[DEFAULT_DB_ALIAS].close()
