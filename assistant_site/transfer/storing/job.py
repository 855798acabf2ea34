"""What every writer of one import needs to know."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from assistant_site.core.models import User
from assistant_site.transfer.report import Progress, Report

# SQLite keeps no queue of writers: one that waits looks every 0.1 s, and must find the door open.
_LONGEST_STRETCH_SECONDS = 1.0
_PAUSE_SECONDS = 0.12


@dataclass
class ImportJob:
    user: User
    name: str
    dry_run: bool
    progress: Progress
    report: Report = field(default_factory=Report)
    _stretch: float = 0.0

    @contextmanager
    def taking_turns(self) -> Iterator[None]:
        """Put around each of many short transactions, so that other people's writes get in."""
        started = time.monotonic()
        yield
        self._stretch += time.monotonic() - started
        if self._stretch > _LONGEST_STRETCH_SECONDS and not self.dry_run:
            time.sleep(_PAUSE_SECONDS)
            self._stretch = 0.0
