import os
import signal
import sys
import threading
from argparse import SUPPRESS
from typing import Any

from django.core.management import CommandError, CommandParser

from assistant_site.core import locks
from assistant_site.core.commands import PlainCommand
from assistant_site.server import worker
from assistant_site.server.jobs import JOBS


class Command(PlainCommand):
    help = "Do the background work that is due, then exit. `serve` runs this by itself."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--parent", type=int, help=SUPPRESS)  # Stop when that process is gone.

    def handle(self, *, parent: int | None, **options: Any) -> None:
        asked_to_stop = threading.Event()

        def should_stop() -> bool:
            return asked_to_stop.is_set() or parent not in (None, os.getppid())

        # A lane takes the interpreter back after each SQL statement. While another lane computes,
        # the default of 5 ms would have it hold the database's write lock ten times as long.
        sys.setswitchinterval(0.0005)
        with locks.hold("worker", wait=True):
            previous = signal.signal(signal.SIGTERM, lambda *_: asked_to_stop.set())
            try:
                failed = worker.work(JOBS, should_stop=should_stop)
            finally:
                signal.signal(signal.SIGTERM, previous)
        if failed:
            raise CommandError(f"These jobs failed and will be tried again: {', '.join(failed)}.")
