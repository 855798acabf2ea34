"""Which language model to ask and where it is, read from the FORENOON_MODEL_* variables."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from urllib.parse import urlsplit

from assistant_site.core.addresses import Reach, reach_of


class Api(StrEnum):
    OLLAMA = "ollama"
    OPENAI = "openai"  # Also llama.cpp, LM Studio and whatever else speaks its protocol.
    ANTHROPIC = "anthropic"


_PREFIX = "FORENOON_MODEL_"
_SETTINGS = ("API", "NAME", "URL", "KEY", "CONTEXT", "TIMEOUT")
_OLLAMA_PORT = 11434
_USUAL_URLS = {
    Api.OLLAMA: f"http://127.0.0.1:{_OLLAMA_PORT}",
    Api.OPENAI: "https://api.openai.com/v1",
    Api.ANTHROPIC: "https://api.anthropic.com",
}
# What people paste along with the address, and the adapters add themselves.
_ENDPOINTS = {
    Api.OLLAMA: r"/(api(/chat)?|v1)$",
    Api.OPENAI: r"/chat/completions$",
    Api.ANTHROPIC: r"/v1(/messages)?$",
}
_HOSTED_CONTEXT_TOKENS = 65_536
_CONTEXT_TOKENS = range(2048, 2_000_001)
_TIMEOUT_SECONDS = range(1, 3601)
# An Ollama on this machine passes these models' prompts on to its maker's service.
_OLLAMA_CLOUD_ENDINGS = (":cloud", "-cloud")
_OLLAMA_CLOUD_HOST = "ollama.com"


@dataclass(frozen=True)
class Model:
    api: Api
    url: str  # Without the path of the endpoint.
    name: str
    key: str = field(default="", repr=False)
    context_tokens: int = 8192
    timeout_seconds: float = 300

    @property
    def is_on_internet(self) -> bool:
        return _is_on_internet(self.url)


@dataclass(frozen=True)
class Destination:
    """Where text goes when a model is asked, so that a person can decide whether it may."""

    host: str
    model_name: str
    reach: Reach
    encrypted: bool


def model_from_environment(environment: Mapping[str, str]) -> Model | None:
    """Return the model that the variables describe, if any. A ValueError names a bad one."""
    given = {name: environment.get(_PREFIX + name, "").strip() for name in _SETTINGS}
    if not any(given.values()):
        return None
    if given["API"].lower() not in set(Api):
        raise _bad_setting("API", f"must be one of {', '.join(Api)} when a model is set up")
    api = Api(given["API"].lower())
    if not given["NAME"]:
        raise _bad_setting("NAME", "must name the model to ask")
    if not re.fullmatch(r"[!-~]*", given["KEY"]):
        raise _bad_setting("KEY", "has a space or a character that no key has")
    if api is not Api.OLLAMA and not (given["URL"] or given["KEY"]):
        raise _bad_setting(
            "KEY", f"is needed for {_USUAL_URLS[api]}; for your own server set {_PREFIX}URL"
        )
    url = _url(given["URL"] or _USUAL_URLS[api], api)
    # Ollama sets memory aside for the whole context, wherever it runs.
    is_hosted = api is not Api.OLLAMA and _is_on_internet(url)
    usual_context = _HOSTED_CONTEXT_TOKENS if is_hosted else Model.context_tokens
    return Model(
        api=api,
        url=url,
        name=given["NAME"],
        key=given["KEY"],
        context_tokens=_number(given, "CONTEXT", _CONTEXT_TOKENS) or usual_context,
        timeout_seconds=_number(given, "TIMEOUT", _TIMEOUT_SECONDS) or Model.timeout_seconds,
    )


def destination(model: Model) -> Destination:
    address = urlsplit(model.url)
    host = address.hostname or ""
    reach = reach_of(host)
    encrypted = address.scheme == "https"
    if model.api == Api.OLLAMA and model.name.lower().endswith(_OLLAMA_CLOUD_ENDINGS):
        encrypted = encrypted or reach is Reach.THIS_MACHINE
        host, reach = _OLLAMA_CLOUD_HOST, Reach.INTERNET
    return Destination(host, model.name, reach, encrypted)


def _is_on_internet(url: str) -> bool:
    return reach_of(urlsplit(url).hostname or "") is Reach.INTERNET


def _url(text: str, api: Api) -> str:
    try:
        address = urlsplit(text)
        port = address.port
    except ValueError:
        raise _bad_setting("URL", "has a host or port that cannot be read") from None
    if address.scheme not in {"http", "https"} or not address.hostname or re.search(r"\s", text):
        raise _bad_setting("URL", "must be an address such as http://127.0.0.1:8080")
    if "@" in address.netloc or address.query or address.fragment:
        raise _bad_setting("URL", f"must have no password, ? or #; a key belongs in {_PREFIX}KEY")
    if api is Api.OPENAI and port == _OLLAMA_PORT:
        raise _bad_setting(
            "API", "must be ollama for Ollama's port, whose /v1 cuts long prompts unasked"
        )
    path = re.sub(_ENDPOINTS[api], "", address.path.rstrip("/"))
    return f"{address.scheme}://{address.netloc}{path or ('/v1' if api is Api.OPENAI else '')}"


def _number(given: Mapping[str, str], name: str, allowed: range) -> int | None:
    if not given[name]:
        return None
    if not re.fullmatch(r"[0-9]{1,9}", given[name]) or int(given[name]) not in allowed:
        raise _bad_setting(name, f"must be a whole number from {allowed[0]} to {allowed[-1]}")
    return int(given[name])


def _bad_setting(name: str, problem: str) -> ValueError:
    return ValueError(f"{_PREFIX}{name} {problem}.")
