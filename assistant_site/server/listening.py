"""The address that `serve` listens on, and the links that lead to it."""

import os
import socket
from argparse import ArgumentTypeError
from dataclasses import dataclass

from django.conf import settings
from django.core.management import CommandError


@dataclass(frozen=True)
class Bind:
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Bind":
        host, _, port = text.rpartition(":")
        if not port.isdecimal() or len(port) > 5 or int(port) > 65535:
            raise ArgumentTypeError(f"{text!r} is not HOST:PORT, such as 0.0.0.0:8000")
        return cls(host.strip("[]") or "127.0.0.1", int(port))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_everywhere(self) -> bool:
        return self.host in ("0.0.0.0", "::")

    @property
    def origin(self) -> str:
        """How a link to this server should begin."""
        if settings.PUBLIC_URL:
            return settings.PUBLIC_URL.origin
        return f"http://localhost:{self.port}" if self.is_everywhere else f"http://{self}"


def listen(bind: Bind) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(bind.host, bind.port, type=socket.SOCK_STREAM)[0]
        both_families = bind.host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(address, family=family, dualstack_ipv6=both_families)
    except (socket.gaierror, UnicodeError):
        cause = "No such host"
    except OSError as error:
        cause = os.strerror(error.errno or 0)
    raise CommandError(f"Cannot listen on {bind}: {cause}. Choose another address with --bind.")
