"""Locks on the data folder. The system lets go of them when a process dies, however it dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from django.conf import settings
from filelock import FileLock, Timeout

Holder = Literal["server", "worker", "upgrade"]


class Busy(Exception):
    """Another process holds the lock."""


@contextmanager
def hold(holder: Holder, *, wait: bool = False) -> Iterator[None]:
    """Hold a lock for a block. If another process has it, wait or raise Busy."""
    lock = FileLock(settings.DATA_DIR / f"{holder}.lock", blocking=wait)
    try:
        lock.acquire()
    except Timeout:
        raise Busy(
            f"A Forenoon {holder} is running on {settings.DATA_DIR}. Stop it first."
        ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def nothing_running() -> Iterator[None]:
    """Keep the server and the worker out; raises Busy if either is running."""
    with hold("server"), hold("worker"):
        yield
