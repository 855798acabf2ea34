"""Let a request wait on another server without holding up anybody else's request."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused

MOST_PER_MEMBER = 24
MOST_PER_SERVER = 3  # Mail servers allow few connections. Further requests queue.
SLOW_SECONDS = 3.0  # A queue that has not moved for this long is given up.


class Crowded(Refused):
    """Too many requests already wait on this server, or for this member."""

    def __init__(self) -> None:
        super().__init__(_("The server has not yet answered earlier requests. Try again shortly."))


class WaitingRoom:
    """The requests of this process that wait on other servers.

    `serve` sets `on_change`, which is given their number, to keep as many extra threads.
    """

    def __init__(self) -> None:
        self.on_change: Callable[[int], object] = lambda count: None
        self._changed = threading.Condition()
        self._per_member: Counter[int] = Counter()
        self._connected_at: dict[Hashable, list[float]] = {}

    @contextmanager
    def waiting_on(self, server: Hashable, *, member_id: int) -> Iterator[None]:
        """Wrap a call to another server, which needs a deadline of its own. Raises Crowded."""
        with self._seat(member_id), self._connection(server):
            yield

    @contextmanager
    def _seat(self, member_id: int) -> Iterator[None]:
        with self._changed:
            if self._per_member[member_id] >= MOST_PER_MEMBER:
                raise Crowded
            self.on_change(self._per_member.total() + 1)
            self._per_member[member_id] += 1
        try:
            yield
        finally:
            with self._changed:
                self._per_member[member_id] -= 1
                self.on_change(self._per_member.total())

    @contextmanager
    def _connection(self, server: Hashable) -> Iterator[None]:
        with self._changed:
            while len(self._connected_at.get(server, ())) >= MOST_PER_SERVER:
                seconds_left = max(self._connected_at[server]) + SLOW_SECONDS - time.monotonic()
                if seconds_left <= 0:
                    raise Crowded
                self._changed.wait(seconds_left)
            now = time.monotonic()
            self._connected_at.setdefault(server, []).append(now)
        try:
            yield
        finally:
            with self._changed:
                self._connected_at[server].remove(now)
                if not self._connected_at[server]:
                    del self._connected_at[server]
                self._changed.notify_all()


room = WaitingRoom()
