"""The state of one import: whose it is, its report so far, and its progress."""

import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.formats.entries import Remark
from assistant_site.transfer.importing.merging.past import LocalChanges
from assistant_site.transfer.report import Progress, Report

# SQLite keeps no queue of writers: one that waits looks every 0.1 s, and must find the lock free.
_LONGEST_STRETCH_SECONDS = 1.0
_PAUSE_SECONDS = 0.12


@dataclass
class ImportJob:
    user: User
    name: str
    dry_run: bool
    progress: Progress
    report: Report = field(default_factory=Report)
    local_changes: LocalChanges = field(default_factory=LocalChanges)
    previewed: set[tuple[str, Hashable]] = field(default_factory=set)  # See `Merge.report`.
    _stretch: float = 0.0

    def remark(self, where: str, sentence: str, /, **names: object) -> None:
        """Add a remark, with each name in it cut to fit a line."""
        details = {key: one_line(str(name)[:1000], 300) for key, name in names.items()}
        self.report.remarks.append(Remark(where, sentence % details))

    def announce(self, where: str, sentence: str, /, **names: object) -> None:
        """Add a remark ahead of the others, where a long preview cannot hide it."""
        self.remark(where, sentence, **names)
        self.report.remarks.insert(0, self.report.remarks.pop())

    @contextmanager
    def taking_turns(self) -> Iterator[None]:
        """Wrap each of many short transactions, pausing so that others' writes get in."""
        started = time.monotonic()
        yield
        self._stretch += time.monotonic() - started
        if self._stretch > _LONGEST_STRETCH_SECONDS and not self.dry_run:
            time.sleep(_PAUSE_SECONDS)
            self._stretch = 0.0
