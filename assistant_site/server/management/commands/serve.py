import signal
import socket
from contextlib import suppress
from typing import Any

import waitress
from django.conf import settings
from django.core.management import BaseCommand, CommandParser
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import reverse

from assistant_site.core import locks
from assistant_site.server import schema, static_files
from assistant_site.server.listening import Bind, listen
from assistant_site.server.watcher import Watcher

THREADS = 6
LARGEST_REQUEST_BYTES = 256 * 1024 * 1024


class Command(BaseCommand):
    help = "Start Forenoon: prepare the data folder, serve the pages and do background work."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--bind",
            type=Bind.parse,
            default="127.0.0.1:8000",
            metavar="HOST:PORT",
            help="where to listen; 0.0.0.0:8000 lets the home network in (default: %(default)s)",
        )

    def handle(self, *, bind: Bind, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), locks.hold("server"), listen(bind) as listener:
            schema.upgrade()
            if not static_files.are_collected():
                static_files.collect()
            self._serve(listener, Bind(bind.host, listener.getsockname()[1]))
        self._say("Forenoon has stopped.")

    def _serve(self, listener: socket.socket, bind: Bind) -> None:
        server = waitress.create_server(
            get_wsgi_application(),
            sockets=[listener],
            threads=THREADS,
            max_request_body_size=LARGEST_REQUEST_BYTES,
            clear_untrusted_proxy_headers=False,  # The front door knows which proxies to believe.
            ident="Forenoon",
        )
        self._say(f"Data is kept in {settings.DATA_DIR}")
        self._say(f"Forenoon is running at {bind.origin}{reverse('today:index')} (Ctrl-C stops it)")
        connection.close()
        watcher = Watcher()
        watcher.start()
        try:
            server.run()  # Returns on Ctrl-C, once the requests in hand are answered.
        finally:
            watcher.stop()

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()  # Under systemd or Docker the output is a pipe, which would hold it.
