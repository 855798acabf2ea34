"""Put one question to a model, and tidy its answer."""

import json
import re
from http import HTTPStatus
from typing import Any

from assistant_site.core.llm.adapters import ADAPTERS, Json
from assistant_site.core.llm.failures import Cause, Failed, cause_of_error, seconds_to_wait
from assistant_site.core.llm.model import Model

# Low enough for mail headers and Chinese under a small model's English tokenizer.
_BYTES_PER_TOKEN = 2
# What the server's chat template wraps around the prompt.
_TEMPLATE_TOKENS = 128
_FENCED = re.compile(r"^```[a-z]*\s*(.*?)```", re.DOTALL | re.IGNORECASE | re.MULTILINE)


def prompt_budget(model: Model, *, answer_tokens: int) -> int:
    """Return how many UTF-8 bytes of prompt should fit the model's context beside the answer.

    It is an estimate. A prompt that turns out too long fails as `TOO_LONG`; it is never cut.
    """
    return max(0, model.context_tokens - answer_tokens - _TEMPLATE_TOKENS) * _BYTES_PER_TOKEN


def ask(model: Model, prompt: str, *, schema: Json, answer_tokens: int) -> str:
    """Return the model's whole answer, tidied but not yet checked. Raises `Failed`.

    Give the schema with its bounds; they are left out for services that refuse them. Some servers
    never show it to the model, so the prompt must describe the fields too.
    """
    from assistant_site.core import posting  # httpx2 is heavy.

    adapter = ADAPTERS[model.api]
    body = {
        "model": model.name,
        "messages": [{"role": "user", "content": prompt}],
        **adapter.options(model, schema, answer_tokens),
    }
    try:
        reply = posting.post(
            model.url + adapter.path,
            json.dumps(body, ensure_ascii=False).encode(errors="replace"),
            {"Content-Type": "application/json", **adapter.headers(model)},
            seconds=model.timeout_seconds,
            # Text meant to stay at home must not leave through a proxy set for the internet.
            through_proxy=model.is_on_internet,
        )
    except posting.NoReply as error:
        causes = {posting.TooSlow: Cause.TIMED_OUT, posting.TooLong: Cause.MALFORMED}
        raise Failed(causes.get(type(error), Cause.UNREACHABLE), str(error)) from None
    parsed = _parse(reply.text)
    if reply.status != HTTPStatus.OK or parsed.get("error"):
        raise Failed(
            cause_of_error(reply.status, reply.text),
            f"HTTP {reply.status} {_complaint(parsed, model.key)}",
            seconds_to_wait(reply.retry_after),
        )
    try:
        answer = adapter.answer(parsed) or ""
    except (LookupError, TypeError, AttributeError):
        raise Failed(Cause.MALFORMED) from None
    if not isinstance(answer, str):
        raise Failed(Cause.MALFORMED)
    if not answer.strip():  # How LM Studio may report a prompt that is too long.
        raise Failed(Cause.CUT_OFF, "it is empty")
    return _tidy(answer, schema)


def _parse(text: str) -> dict[str, Any]:
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def _complaint(reply: Json, key: str) -> str:
    """Return the server's own error message without the key, which some of them repeat."""
    error = reply.get("error")
    message = error.get("message") if isinstance(error, dict) else error
    if not isinstance(message, str):
        return ""
    return message.replace(key, "…") if key else message


def _tidy(answer: str, schema: Json) -> str:
    """Return the answer without a code fence, and with each choice spelled as in the schema.

    Anything else that is wrong with it is left for the caller to refuse.
    """
    fenced = _FENCED.search(answer)
    try:
        parsed = json.loads(fenced[1] if fenced else answer)
    except (ValueError, RecursionError):
        return answer
    return json.dumps(_respelled(parsed, schema), ensure_ascii=False)


def _respelled(value: Any, schema: Json) -> Any:
    if isinstance(value, list) and "items" in schema:
        return [_respelled(item, schema["items"]) for item in value]
    if isinstance(value, dict) and "properties" in schema:
        properties = schema["properties"]
        return {name: _respelled(each, properties.get(name, {})) for name, each in value.items()}
    if isinstance(value, str) and "enum" in schema:
        choices = {_loosely(str(choice)): choice for choice in schema["enum"]}
        return choices.get(_loosely(value), value)
    return value


def _loosely(choice: str) -> str:
    return re.sub(r"[\s_-]", "", choice).casefold()
