"""A language model, and how to reach it."""

from dataclasses import dataclass, field
from enum import StrEnum


class Api(StrEnum):
    OLLAMA = "ollama"
    OPENAI = "openai"  # Also llama.cpp, LM Studio and whatever else speaks its protocol.
    ANTHROPIC = "anthropic"


@dataclass(frozen=True)
class Model:
    api: Api
    url: str  # Without the path of the endpoint.
    name: str
    key: str = field(default="", repr=False)
    context_tokens: int = 8192
    timeout_seconds: float = 300
