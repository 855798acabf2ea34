"""Time limits on a visit to a mail server, which hold whatever the server sends or withholds."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Patience:
    step_seconds: float  # For connecting, logging in, or the whole answer to one request.
    visit_seconds: float


class Deadline:
    """Cuts the connection when time is up. A read timeout would let a trickle go on for ever."""

    def __init__(self, patience: Patience) -> None:
        self.patience = patience
        self.has_passed = False
        self._started_at = time.monotonic()
        self._visit_ends_at = self._step_ends_at = self._started_at + patience.visit_seconds
        self._socket: socket.socket | None = None
        self._is_over = False
        self._changed = threading.Condition()

    def __enter__(self) -> Self:
        threading.Thread(target=self._cut_when_due, name="deadline", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._is_over = True
            self._changed.notify()
            if self._socket:
                self._socket.close()

    @property
    def is_near(self) -> bool:
        """Return True once a quarter of the visit is spent. The rest is for the mail in hand."""
        return time.monotonic() - self._started_at > self.patience.visit_seconds / 4

    @property
    def is_connected(self) -> bool:
        return self._socket is not None

    def watch(self, connected: socket.socket) -> None:
        with self._changed:
            self._socket = connected.dup()  # Starting TLS takes over the original.
            if self.has_passed:
                connected.close()
                raise TimeoutError

    @contextmanager
    def step(self) -> Iterator[None]:
        self._end_step_at(time.monotonic() + self.patience.step_seconds)
        try:
            yield
        finally:
            self._end_step_at(self._visit_ends_at)

    def _end_step_at(self, moment: float) -> None:
        with self._changed:
            self._step_ends_at = min(moment, self._visit_ends_at)
            self._changed.notify()

    def _cut_when_due(self) -> None:
        with self._changed:
            while not self._is_over and time.monotonic() < self._step_ends_at:
                self._changed.wait(self._step_ends_at - time.monotonic())
            if self._is_over:
                return
            self.has_passed = True
            if self._socket:
                with suppress(OSError):
                    self._socket.shutdown(socket.SHUT_RDWR)
