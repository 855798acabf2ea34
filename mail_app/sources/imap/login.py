"""What it takes to log in to a mailbox, how that fails, and the servers of common providers."""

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
    password: str = field(repr=False)  # Or the access token.
    is_bridge: bool = False  # It may be reached in plain text, as from inside a container.
    is_token: bool = False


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
    SIGN_IN = "sign_in"
    TOKEN = "token"
    NO_ISSUER = "no_issuer"
    REGISTRATION = "registration"
    CODE_NOT_TYPED = "code_not_typed"
    DECLINED = "declined"
    OTHER_SIGN_IN = "other_sign_in"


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


@dataclass(frozen=True)
class Provider:
    name: str
    host: str
    domains: tuple[str, ...]
    port: int = 993
    security: Security = Security.TLS
    needs_imap_switched_on: bool = False
    is_bridge: bool = False


MICROSOFT = Provider(
    "Outlook, Hotmail, Microsoft 365",
    "outlook.office365.com",
    (
        *("outlook.com", "hotmail.com", "live.com", "msn.com", "hotmail.co.uk", "live.co.uk"),
        *(f"{name}.{land}" for name in ("outlook", "hotmail") for land in ("de", "fr", "es", "it")),
    ),
)
PROVIDERS = (
    Provider("Gmail", "imap.gmail.com", ("gmail.com", "googlemail.com")),
    Provider("iCloud", "imap.mail.me.com", ("icloud.com", "me.com", "mac.com")),
    Provider("Fastmail", "imap.fastmail.com", ("fastmail.com", "fastmail.fm")),
    Provider("Yahoo", "imap.mail.yahoo.com", ("yahoo.com", "yahoo.co.uk", "ymail.com")),
    Provider("AOL", "imap.aol.com", ("aol.com",)),
    Provider(
        "Yandex",
        "imap.yandex.com",
        ("yandex.com", "yandex.ru", "ya.ru"),
        needs_imap_switched_on=True,
    ),
    Provider("Mail.ru", "imap.mail.ru", ("mail.ru", "bk.ru", "inbox.ru", "list.ru")),
    Provider("QQ Mail", "imap.qq.com", ("qq.com",), needs_imap_switched_on=True),
    Provider("163 Mail", "imap.163.com", ("163.com",), needs_imap_switched_on=True),
    Provider(
        "GMX",
        "imap.gmx.net",
        ("gmx.de", "gmx.net", "gmx.at", "gmx.ch"),
        needs_imap_switched_on=True,
    ),
    Provider("WEB.DE", "imap.web.de", ("web.de",), needs_imap_switched_on=True),
    Provider("mailbox.org", "imap.mailbox.org", ("mailbox.org",)),
    Provider("Posteo", "posteo.de", ("posteo.de", "posteo.net")),
    Provider(
        "Proton Mail Bridge",
        "127.0.0.1",
        ("proton.me", "protonmail.com", "pm.me"),
        port=1143,
        security=Security.NONE,
        is_bridge=True,
    ),
    MICROSOFT,
)


def is_loopback(host: str) -> bool:
    """Return True for this machine, the only host to which a password may go in plain text."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def provider_of(address: str) -> Provider | None:
    domain = address.rpartition("@")[2].lower()
    return next((provider for provider in PROVIDERS if domain in provider.domains), None)


def needs_imap_switched_on(login: Login) -> bool:
    """Return True if the provider refuses every password until IMAP is switched on."""
    provider = _provider_at(login.host, login.port) or provider_of(login.username)
    return provider is not None and provider.needs_imap_switched_on


def needs_oauth(host: str) -> bool:
    """Return True for Microsoft's servers, which refuse every password."""
    return host.lower().endswith((".office365.com", ".outlook.com", ".office.com"))


def _provider_at(host: str, port: int) -> Provider | None:
    return next((one for one in PROVIDERS if (one.host, one.port) == (host.lower(), port)), None)
