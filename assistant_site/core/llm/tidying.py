"""Remove from an answer the quirks of form that models show even when given a schema."""

import json
import re
from typing import Any

from assistant_site.core.llm.adapters import Json

_FENCED = re.compile(r"^```[a-z]*\s*(.*?)```", re.DOTALL | re.IGNORECASE | re.MULTILINE)


def tidy(answer: str, schema: Json) -> str:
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
