"""Sending through Apprise, to the one address given and nowhere else."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, unquote, urlencode

from django.utils.translation import gettext as _

from assistant_site.core.addresses import is_plainly_private
from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from assistant_site.core.private_addresses import NeedsLeave, awaits_leave, contacting, note_private
from assistant_site.notifications.message import Message, Unanswered

# With these, Apprise would read a file of the server's, or fetch one, and could send it on.
_FILE_OPTION = re.compile(r"[?&;][^?&;=]*(template|file|pgp)[^?&;=]*=", re.IGNORECASE)
# These act on the machine itself, or connect from threads of their own, so they always need leave.
_UNWATCHED_PLUGINS = frozenset(
    {"blink1", "dbus", "glib", "gnome", "macosx", "mqtt", "syslog", "windows", "xmpp"}
)
_DEADLINE_SECONDS = 20
_ANSWER_SECONDS = 15  # Longer than Apprise waits to connect, so the two failures can be told apart.


def is_installed() -> bool:
    return find_spec("apprise") is not None


def service_name(address: str) -> str:
    """Return the name of an address's service. Raise Refused if Apprise knows none."""
    return str(_service(address).service_name)


def lacks_leave(member: User, address: str) -> bool:
    """Return True if the address is known to be private, and the member may not use it.

    No name is looked up: in many addresses, a token stands where the host would.
    """
    service = _service(address)
    host = (service.host or "").lower()
    if _is_unwatched(service) or is_plainly_private(host):
        peer = f"{host}:{service.port}" if service.port else host or "localhost"
        note_private(member, address, label=str(service.service_name), peer=peer)
    return awaits_leave(member, address)


def send(member: User, address: str, message: Message, *, origin: str) -> None:
    """Send a message on the member's behalf. Raise Refused if the service does not take it."""
    service = _service(address)
    if origin and service.service_name == "ntfy":
        service = _service(_with_buttons(address, message, origin))
    service.redirects, service.socket_read_timeout = False, _ANSWER_SECONDS
    if _is_unwatched(service) and lacks_leave(member, address):
        raise NeedsLeave
    named, started = {"service": service.service_name}, time.monotonic()
    with contacting(member, address, label=str(service.service_name)), _trusting_own_file(service):
        # As text, so that a service that shows HTML or Markdown gets a mail's subject escaped.
        if (
            _apprise()
            .Apprise(service)
            .notify(
                message.text(origin),
                title=message.title,
                body_format="text",
                timeout=_DEADLINE_SECONDS,
            )
        ):
            return
        if time.monotonic() - started >= _ANSWER_SECONDS:
            raise Unanswered(_("%(service)s did not answer.") % named)
        raise Refused(_("%(service)s did not take the message. Check the address.") % named)


@contextmanager
def _trusting_own_file(service: Any) -> Iterator[None]:
    """Have a service trust `SSL_CERT_FILE` too. Apprise takes only one file of certificates."""
    import certifi

    own = Path(os.environ.get("SSL_CERT_FILE", ""))
    if not (own.is_file() and service.verify_certificate):
        yield
        return
    files = (own, Path(os.environ.get("REQUESTS_CA_BUNDLE") or certifi.where()))
    with TemporaryDirectory() as folder:
        bundle = Path(folder) / "trusted.pem"
        bundle.write_bytes(b"\n".join(file.read_bytes() for file in files if file.is_file()))
        service.verify_certificate = str(bundle)
        yield


def _with_buttons(address: str, message: Message, origin: str) -> str:
    """Return an ntfy address with the options for a tap and for the buttons."""
    actions = [
        {"action": "http", "label": button.label, "url": origin + button.path, "clear": True}
        for button in message.buttons
    ]
    options = {"click": origin + message.path, "actions": json.dumps(actions) if actions else ""}
    return address + ("&" if "?" in address else "?") + urlencode(options, quote_via=quote)


def _is_unwatched(service: Any) -> bool:
    return not _UNWATCHED_PLUGINS.isdisjoint(type(service).__module__.split("."))


def _service(address: str) -> Any:
    if _FILE_OPTION.search(unquote(address)):
        raise Refused(_("Leave out options that name a file."))
    apprise = _apprise()
    # Otherwise each message names an icon on GitHub, which the phone would fetch.
    unadorned = apprise.AppriseAsset(image_url_mask="", image_url_logo="")
    service = apprise.Apprise.instantiate(address, asset=unadorned)
    if service is None:
        raise Refused(_("Apprise does not understand this address."))
    return service


def _apprise() -> Any:
    if not is_installed():
        raise Refused(_("An address needs Forenoon’s “notify” extra, which is not installed."))
    import apprise

    return apprise
