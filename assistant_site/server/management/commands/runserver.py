from django.core.management.commands import runserver

from assistant_site.accounts import first_account
from assistant_site.server.watcher import Watcher
from assistant_site.server.web_server import Bind


class Command(runserver.Command):
    """Django's development server, with the first-account link and the background work."""

    addr: str

    def on_bind(self, server_port: int) -> None:
        super().on_bind(server_port)
        self.stdout.write(first_account.invitation(Bind(self.addr, server_port).origin))
        self.stdout.flush()
        Watcher().start()
