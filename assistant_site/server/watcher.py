"""Starting `forenoon worker` when work is due.

The work itself stays out of the web process, where parsing mail would slow every page and the
memory that it took would never be given back. The worker keeps the server's priority: with a lower
one, a busy machine would starve it while it holds the database's lock, and pages could not write.
"""

import logging
import os
import subprocess
import threading

from django.db import close_old_connections

from assistant_site.core import children
from assistant_site.server import shared_connection, worker
from assistant_site.server.jobs import JOBS

logger = logging.getLogger(__name__)

_POLL_SECONDS = 1.0
_PAUSE_AFTER_CRASH_SECONDS = 5.0
_GRACE_SECONDS = 3.0  # Then the worker is killed; its leases let the next one take over.


class Watcher(threading.Thread):
    """A thread of the web process that looks for due work every second."""

    def __init__(self) -> None:
        super().__init__(name="watcher", daemon=True)
        self.state = "idle"
        self._stopping = threading.Event()

    @classmethod
    def running(cls) -> "Watcher | None":
        return next((each for each in threading.enumerate() if isinstance(each, cls)), None)

    def run(self) -> None:
        pause = 0.0
        while not self._stopping.wait(pause):
            succeeded = not _has_work() or self._run_worker()
            self.state = "idle" if succeeded else "failing"
            pause = _POLL_SECONDS if succeeded else _PAUSE_AFTER_CRASH_SECONDS

    def stop(self) -> None:
        self._stopping.set()
        self.join(_GRACE_SECONDS + 1)

    def _run_worker(self) -> bool:
        try:
            child = children.start("worker", "--parent", str(os.getpid()))
        except OSError:
            logger.exception("The worker could not be started.")
            return False
        self.state = "working"
        while child.poll() is None:
            if self._stopping.wait(0.1):
                _end(child)
        return child.returncode == 0


def _has_work() -> bool:
    try:
        with shared_connection.borrowed():
            close_old_connections()
            return worker.has_work(JOBS)
    except Exception:  # noqa: BLE001 - The worker will meet the same error, and log it.
        return True


def _end(child: subprocess.Popen[bytes]) -> None:
    child.terminate()
    try:
        child.wait(_GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()
