"""Facts that many parts of one page need, such as who shares which list, read once for them all.

A GET changes nothing, so what it has read holds until it is answered. Everywhere else, and so in
every action, each call reads afresh.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_results: ContextVar[dict[Hashable, Any] | None] = ContextVar("snapshot", default=None)


@contextmanager
def snapshot() -> Iterator[None]:
    """Keep the results of `read_once` functions for a block that only reads."""
    token = _results.set({})
    try:
        yield
    finally:
        _results.reset(token)


def read_once(read: Callable[P, T]) -> Callable[P, T]:
    """Decorate a read with hashable arguments. Callers share its result, so none changes it."""

    @wraps(read)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> T:
        results = _results.get()
        if results is None:
            return read(*args, **kwargs)
        key = (read, args, *kwargs.items())
        if key not in results:
            results[key] = read(*args, **kwargs)
        result: T = results[key]
        return result

    return remembered
