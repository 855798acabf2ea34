"""What each API wants in a request, and where its reply keeps the answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from assistant_site.core.llm.failures import Cause, Failed
from assistant_site.core.llm.model import Api, Model

Json = Mapping[str, Any]

# Small local models need these to stop at all. Hosted services refuse one or another of them.
_BOUNDS = {"minItems", "maxItems", "minLength", "maxLength", "minimum", "maximum", "pattern"}
# A hosted model may think before it answers, and its thoughts count against the same limit.
_THINKING_TOKENS = 4096
_OPENAI_HOSTS = (".openai.com", ".openai.azure.com")
_STOPS = {
    "length": Cause.CUT_OFF,
    "max_tokens": Cause.CUT_OFF,
    "model_context_window_exceeded": Cause.CUT_OFF,
    "content_filter": Cause.REFUSED,
    "refusal": Cause.REFUSED,
}


@dataclass(frozen=True)
class Adapter:
    path: str
    headers: Callable[[Model], dict[str, str]]
    options: Callable[[Model, Json, int], Json]  # Given the schema and the answer's tokens.
    answer: Callable[[Any], object]  # Given a reply of another shape, it raises as lookups do.


def _portable(schema: Json) -> Json:
    """Return the schema without its bounds."""
    kept = {keyword: value for keyword, value in schema.items() if keyword not in _BOUNDS}
    if "items" in kept:
        kept["items"] = _portable(kept["items"])
    if "properties" in kept:
        kept["properties"] = {name: _portable(each) for name, each in kept["properties"].items()}
    return kept


def _check_stop(reason: str, expected: str) -> None:
    if reason != expected:
        raise Failed(_STOPS.get(reason, Cause.MALFORMED), f"stopped with {reason}")


def _room_to_think(model: Model) -> int:
    """Return the extra tokens that a local model needs. gpt-oss cannot answer without thinking."""
    return _THINKING_TOKENS if "gpt-oss" in model.name.lower() else 0


def _bearer(model: Model) -> dict[str, str]:
    return {"Authorization": f"Bearer {model.key}"} if model.key else {}


def _openai_options(model: Model, schema: Json, answer_tokens: int) -> Json:
    if not model.is_on_internet:
        limits = {"max_tokens": answer_tokens + _room_to_think(model), "temperature": 0}
    else:
        # OpenAI's reasoning models refuse the older name, the only one that some others know.
        is_openai = (urlsplit(model.url).hostname or "").endswith(_OPENAI_HOSTS)
        name = "max_completion_tokens" if is_openai else "max_tokens"
        limits, schema = {name: answer_tokens + _THINKING_TOKENS}, _portable(schema)
    json_schema = {"name": "answer", "strict": True, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": json_schema}, **limits}


def _openai_answer(reply: Any) -> object:
    choice = reply["choices"][0]
    if choice["message"].get("refusal"):
        raise Failed(Cause.REFUSED)
    _check_stop(choice.get("finish_reason") or "stop", "stop")
    # LM Studio holds a thinking model to the schema from its first token, so it calls the whole
    # answer a thought.
    return choice["message"].get("content") or choice["message"].get("reasoning_content")


def _ollama_options(model: Model, schema: Json, answer_tokens: int) -> Json:
    thinking_tokens = _room_to_think(model)
    return {
        "format": schema,
        "stream": False,
        "think": "low" if thinking_tokens else False,
        # Left to itself, Ollama drops the start of a long prompt, where the instructions are.
        "truncate": False,
        "options": {
            "num_ctx": model.context_tokens + thinking_tokens,
            "num_predict": answer_tokens + thinking_tokens,
            "temperature": 0,
        },
    }


def _ollama_answer(reply: Any) -> object:
    if not reply["done"]:
        raise Failed(Cause.CUT_OFF)
    _check_stop(reply["done_reason"], "stop")
    return reply["message"]["content"]


def _anthropic_headers(model: Model) -> dict[str, str]:
    return {"anthropic-version": "2023-06-01"} | ({"x-api-key": model.key} if model.key else {})


def _anthropic_options(model: Model, schema: Json, answer_tokens: int) -> Json:
    # No temperature: recent models refuse it.
    return {
        "max_tokens": answer_tokens + _THINKING_TOKENS,
        "output_config": {"format": {"type": "json_schema", "schema": _portable(schema)}},
    }


def _anthropic_answer(reply: Any) -> object:
    _check_stop(reply["stop_reason"], "end_turn")
    return "".join(block["text"] for block in reply["content"] if block["type"] == "text")


ADAPTERS = {
    Api.OPENAI: Adapter("/chat/completions", _bearer, _openai_options, _openai_answer),
    Api.OLLAMA: Adapter("/api/chat", _bearer, _ollama_options, _ollama_answer),
    Api.ANTHROPIC: Adapter(
        "/v1/messages", _anthropic_headers, _anthropic_options, _anthropic_answer
    ),
}
