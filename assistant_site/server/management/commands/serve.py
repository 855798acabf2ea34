import signal
import socket
import sys
from argparse import SUPPRESS
from contextlib import suppress
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection
from django.urls import reverse

from assistant_site.accounts import first_account
from assistant_site.core import children, locks, waiting
from assistant_site.core.commands import PlainCommand
from assistant_site.server import demo, shared_connection, static_files, upgrades, web_server
from assistant_site.server.watcher import Watcher
from assistant_site.server.web_server import Bind, listen


class Command(PlainCommand):
    help = "Start Forenoon: prepare the data folder, serve the pages and do background work."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--bind",
            type=Bind.parse,
            default="127.0.0.1:8000",
            metavar="HOST:PORT",
            help="where to listen; 0.0.0.0:8000 lets the home network in (default: %(default)s)",
        )
        parser.add_argument(
            "--demo", action="store_true", help="show an invented household; nothing is kept"
        )
        parser.add_argument("--only-prepare", action="store_true", help=SUPPRESS)

    def handle(self, *, bind: Bind, only_prepare: bool, **options: Any) -> None:
        for stop in (signal.SIGTERM, signal.SIGINT):  # A shell's & leaves the second ignored.
            signal.signal(stop, signal.default_int_handler)
        if only_prepare:
            self._prepare()
            return
        if options["demo"] != settings.DEMO:  # Otherwise the demo would go into real data.
            raise CommandError("Start the demo as `forenoon serve --demo`, without FORENOON_DEMO.")
        with suppress(KeyboardInterrupt), locks.hold("server"), listen(bind) as listener:
            if settings.DEMO or not upgrades.is_current() or not static_files.are_collected():
                self._prepare_in_child()
            upgrades.upgrade(as_server=True)
            for left_by_a_crash in Path(settings.FILE_UPLOAD_TEMP_DIR).iterdir():
                left_by_a_crash.unlink()
            self._serve(listener, Bind(bind.host, listener.getsockname()[1]))
        self._say("Forenoon has stopped.")

    def _prepare_in_child(self) -> None:
        """Keep what a first start needs out of the web process, which would hold it for good."""
        connection.close()
        try:
            children.output("serve", "--only-prepare")
        except CalledProcessError:
            sys.exit(1)  # The child has said why.

    def _prepare(self) -> None:
        self.check()
        upgrades.upgrade(as_server=True)
        if not static_files.are_collected():
            static_files.collect()
        if settings.DEMO:
            demo.fill()

    def _serve(self, listener: socket.socket, bind: Bind) -> None:
        server = web_server.create(listener)
        pool = server.task_dispatcher
        waiting.room.on_change = lambda count: pool.set_thread_count(web_server.THREADS + count)
        self._greet(bind)
        connection.close()
        watcher = Watcher()
        watcher.start()
        try:
            server.run()  # Returns on Ctrl-C, once the requests in hand are answered.
        finally:
            watcher.stop()
            shared_connection.close()

    def _greet(self, bind: Bind) -> None:
        self._say(f"Forenoon is running at {bind.origin}{reverse('today:index')} (Ctrl-C stops it)")
        if bind.is_everywhere and not settings.PUBLIC_URL:
            self._say(
                "On another device, put this machine’s name or address in place of localhost."
            )
        if settings.DEMO:
            self._say(demo.invitation(bind.origin))
        else:
            self._say(f"Its data is in {settings.DATA_DIR}")
            self._say(first_account.invitation(bind.origin))

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()  # Under systemd or Docker the output is a pipe, which would hold it.
