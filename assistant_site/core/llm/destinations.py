"""Where text goes when a model is asked, so that a person can decide whether it may.

It is judged from the address alone, with no look-up, and a name that could be anywhere counts as
the internet.
"""

import re
from dataclasses import dataclass
from enum import StrEnum
from ipaddress import ip_address
from urllib.parse import urlsplit

from assistant_site.core.llm.model import Api, Model

_HOME_NAME = re.compile(r"[a-z][a-z0-9_-]*|.+\.(local|lan|internal|home\.arpa)")
# An Ollama on this machine passes these models' prompts on to its maker's service.
_OLLAMA_CLOUD_ENDINGS = (":cloud", "-cloud")
_OLLAMA_CLOUD_HOST = "ollama.com"


class Reach(StrEnum):
    THIS_MACHINE = "this_machine"
    HOME_NETWORK = "home_network"
    INTERNET = "internet"


@dataclass(frozen=True)
class Destination:
    host: str
    model_name: str
    reach: Reach
    encrypted: bool


def destination(model: Model) -> Destination:
    address = urlsplit(model.url)
    host, reach = address.hostname or "", reach_of(model.url)
    encrypted = address.scheme == "https"
    if model.api == Api.OLLAMA and model.name.lower().endswith(_OLLAMA_CLOUD_ENDINGS):
        encrypted = encrypted or reach is Reach.THIS_MACHINE
        host, reach = _OLLAMA_CLOUD_HOST, Reach.INTERNET
    return Destination(host, model.name, reach, encrypted)


def reach_of(url: str) -> Reach:
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        if host == "localhost":
            return Reach.THIS_MACHINE
        return Reach.HOME_NETWORK if _HOME_NAME.fullmatch(host) else Reach.INTERNET
    if address.is_loopback:
        return Reach.THIS_MACHINE
    return Reach.INTERNET if address.is_global else Reach.HOME_NETWORK
