"""Sending through Apprise, to the one address given and nowhere else."""

import re
from importlib.util import find_spec
from typing import Any
from urllib.parse import unquote

from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused

# With these, Apprise would read a file of the server's, or fetch one, and could send it on.
_FILE_OPTION = re.compile(r"[?&;][^?&;=]*(template|file|pgp)[^?&;=]*=", re.IGNORECASE)


def is_installed() -> bool:
    return find_spec("apprise") is not None


def service_name(address: str) -> str:
    """The service behind an address. Refused if Apprise has none for it."""
    return str(_service(address).service_name)


def send(address: str, *, title: str, text: str) -> bool:
    """Whether the service took the message."""
    service = _service(address)
    service.redirects = False
    # As text, so that a service that shows HTML or Markdown gets a mail's subject escaped.
    return bool(_apprise().Apprise(service).notify(text, title=title, body_format="text"))


def _service(address: str) -> Any:
    if _FILE_OPTION.search(unquote(address)):
        raise Refused(_("Leave out options that name a file."))
    if (service := _apprise().Apprise.instantiate(address)) is None:
        raise Refused(_("Apprise does not understand this address."))
    return service


def _apprise() -> Any:
    if not is_installed():
        raise Refused(_("The digest needs Forenoon’s “notify” extra, which is not installed."))
    import apprise

    return apprise
