"""Read and check the environment variables, before anything starts."""

import re
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs

from assistant_site.core import llm

Network = IPv4Network | IPv6Network

_HOST_NAME = re.compile(r"[a-z0-9._-]+|\[[0-9a-f:.]+\]")
_SUB_PATH = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)
_USUAL_PORTS = {"http": 80, "https": 443}

_SQLITE_OPTIONS = {
    # A transaction that reads and then writes fails at once unless it takes the lock first.
    "transaction_mode": "IMMEDIATE",
    "timeout": 20,
    # FULL, because with NORMAL a power cut may lose changes that were reported as saved.
    # secure_delete overwrites what is deleted, so that forgotten text does not stay in the file.
    "init_command": "PRAGMA journal_mode=WAL;PRAGMA synchronous=FULL;PRAGMA secure_delete=ON;",
}


class BadSetting(Exception):
    """A setting that cannot work. The message names it and says what would."""


@dataclass(frozen=True)
class PublicUrl:
    """Where people reach the site, in the form a browser would send it."""

    scheme: str
    name: str
    port: int | None  # None for the scheme's own
    prefix: str  # "" or "/forenoon"

    @property
    def host(self) -> str:
        return f"{self.name}:{self.port}" if self.port else self.name

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host}"


@dataclass(frozen=True)
class Environment:
    data_dir: Path
    database: dict[str, Any]
    backup_dir: Path
    backups_kept: int
    url: PublicUrl | None
    hosts: list[str]
    proxies: list[Network]
    user_header: str
    bridge_host: str
    microsoft_login_url: str
    language_model: llm.Model | None
    embedding_model: str
    reranking_model: str
    debug: bool
    demo: bool


def read(variables: Mapping[str, str]) -> Environment:
    """Return what the variables say, or raise BadSetting."""

    def value(name: str) -> str:
        return variables.get(name, "").strip()

    folder = value("FORENOON_DATA_DIR") or platformdirs.user_data_dir("forenoon", appauthor=False)
    data_dir = Path(folder).expanduser().resolve()
    backup_dir = Path(value("FORENOON_BACKUP_DIR") or data_dir / "backups")
    proxies = [_proxy(item) for item in _items(value("FORENOON_TRUSTED_PROXIES"))]
    return Environment(
        data_dir=data_dir,
        database=_database(value("DATABASE_URL"), data_dir),
        backup_dir=backup_dir.expanduser().resolve(),
        backups_kept=_count("FORENOON_BACKUPS_KEPT", value("FORENOON_BACKUPS_KEPT") or "7"),
        url=_public_url(value("FORENOON_URL")),
        hosts=[socket.gethostname(), *map(_host, _items(value("FORENOON_ALLOWED_HOSTS")))],
        proxies=proxies,
        user_header=_user_header(value("FORENOON_USER_HEADER"), proxies),
        bridge_host=_bridge_host(value("FORENOON_BRIDGE_HOST") or "127.0.0.1"),
        microsoft_login_url=_microsoft_login_url(value("FORENOON_MICROSOFT_LOGIN_URL")),
        language_model=_language_model(variables),
        embedding_model=value("FORENOON_EMBEDDING_MODEL") or "Xenova/all-MiniLM-L6-v2",
        reranking_model=value("FORENOON_RERANKING_MODEL")
        or ("none" if value("FORENOON_EMBEDDING_MODEL") else "cross-encoder/ms-marco-MiniLM-L6-v2"),
        debug=_switch("FORENOON_DEBUG", value("FORENOON_DEBUG")),
        demo=_switch("FORENOON_DEMO", value("FORENOON_DEMO")),
    )


def _items(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _count(name: str, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", text):
        raise BadSetting(f"{name} must be a whole number from 0 to 9999, not {text!r}.")
    return int(text)


def _switch(name: str, text: str) -> bool:
    if text.lower() in {"1", "true", "yes", "on"}:
        return True
    if text.lower() in {"", "0", "false", "no", "off"}:
        return False
    raise BadSetting(f"{name} must be 1 or 0, not {text!r}.")


def _public_url(text: str) -> PublicUrl | None:
    if not text:
        return None
    refusal = BadSetting(
        "FORENOON_URL must be the address as typed in a browser, with http:// or https:// and "
        "nothing after the path, such as https://home.example/forenoon."
    )
    try:
        parts = urlsplit(text)
        port = parts.port
        name = (parts.hostname or "").rstrip(".").encode("idna").decode()
    except ValueError:
        raise refusal from None
    name = f"[{name}]" if ":" in name else name
    prefix = parts.path.rstrip("/")
    if parts.scheme not in _USUAL_PORTS or parts.query or parts.fragment or parts.username:
        raise refusal
    if not _HOST_NAME.fullmatch(name) or not _SUB_PATH.fullmatch(prefix):
        raise refusal
    return PublicUrl(
        parts.scheme, name, None if port == _USUAL_PORTS[parts.scheme] else port, prefix
    )


def _host(text: str) -> str:
    if not _HOST_NAME.fullmatch(text.lower()):
        raise BadSetting(
            f"FORENOON_ALLOWED_HOSTS holds {text!r}. List names without scheme, port, quotes or *, "
            "such as nas.example,.home.example."
        )
    return text.lower()


def _bridge_host(text: str) -> str:
    if not _HOST_NAME.fullmatch(text.lower()):
        raise BadSetting(
            f"FORENOON_BRIDGE_HOST must be a name or an address with no port, not {text!r}."
        )
    return text.lower().strip("[]")


def _microsoft_login_url(text: str) -> str:
    url = text.lower().rstrip("/") or "https://login.microsoftonline.com"
    if not re.fullmatch(r"(https://[a-z0-9.-]+|http://(localhost|127\.0\.0\.1))(:\d{1,5})?", url):
        raise BadSetting(
            "FORENOON_MICROSOFT_LOGIN_URL must be an https address with no path, such as "
            f"https://login.microsoftonline.com, not {text!r}."
        )
    return url


def _proxy(text: str) -> Network:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        raise BadSetting(
            f"FORENOON_TRUSTED_PROXIES holds {text!r}. List addresses or networks, "
            "such as 127.0.0.1,172.18.0.0/16."
        ) from None


def _user_header(text: str, proxies: list[Network]) -> str:
    if not re.fullmatch(r"[A-Za-z0-9-]*", text):
        raise BadSetting(
            f"FORENOON_USER_HEADER must be a header's name, such as Remote-User, not {text!r}."
        )
    if text and (not proxies or any(network.prefixlen == 0 for network in proxies)):
        raise BadSetting(
            "FORENOON_USER_HEADER needs the proxy's own address in FORENOON_TRUSTED_PROXIES; "
            "otherwise anyone could send that header."
        )
    return text


def _language_model(variables: Mapping[str, str]) -> llm.Model | None:
    try:
        return llm.model_from_environment(variables)
    except ValueError as error:
        raise BadSetting(str(error)) from None


def _database(url: str, data_dir: Path) -> dict[str, Any]:
    persistent = {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    if not url:
        return {
            "ENGINE": "assistant_site.core.sqlite",
            "NAME": data_dir / "forenoon.sqlite3",
            "OPTIONS": _SQLITE_OPTIONS,
            **persistent,
        }
    try:
        database = dict(dj_database_url.parse(url))
    except ValueError:
        database = {}
    # The message leaves the value out, since it may hold a password.
    if database.get("ENGINE") != "django.db.backends.postgresql" or not database.get("NAME"):
        raise BadSetting(
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST/NAME, with special "
            "characters percent-encoded. Leave it unset to use SQLite."
        )
    if find_spec("psycopg") is None:
        raise BadSetting("DATABASE_URL needs the postgres extra: pip install '.[postgres]'.")
    return database | persistent
