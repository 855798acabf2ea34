"""What it takes to reach a mailbox, and the ways in which that fails."""

from dataclasses import dataclass, field
from enum import StrEnum
from ipaddress import ip_address


class Security(StrEnum):
    TLS = "tls"
    STARTTLS = "starttls"
    NONE = "none"


@dataclass(frozen=True)
class Login:
    host: str
    port: int
    security: Security
    username: str
    password: str = field(repr=False)
    is_bridge: bool = False  # It may be reached in plain text, as from inside a container.


class Problem(StrEnum):
    UNREACHABLE = "unreachable"
    CERTIFICATE = "certificate"
    NO_TLS = "no_tls"
    PASSWORD = "password"
    PASSWORD_LOST = "password_lost"
    NEEDS_OAUTH = "needs_oauth"
    DROPPED = "dropped"
    REFUSED = "refused"
    NO_FOLDER = "no_folder"
    TIMED_OUT = "timed_out"
    UNAVAILABLE = "unavailable"
    CROWDED = "crowded"
    NOT_IMAP = "not_imap"
    PRIVATE = "private"
    IMAP_OFF = "imap_off"


class MailboxError(Exception):
    """The server could not be used. The detail is its own words, and never holds the password."""

    def __init__(self, problem: Problem, detail: str = "") -> None:
        super().__init__(problem, detail)
        self.problem = problem
        self.detail = detail

    @property
    def is_refusal(self) -> bool:
        """Return True if the server turned one request down, and may still answer others."""
        return self.problem in (Problem.REFUSED, Problem.UNAVAILABLE)


def is_loopback(host: str) -> bool:
    """Only here may a password travel in plain text, for a bridge on the same machine."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
