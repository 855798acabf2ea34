"""The reference page of the API, which is made from its description and needs no script."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

from assistant_site.core import children

_Json = dict[str, Any]


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    shape: str  # The name of the shape that `kind` mentions, if it does.
    is_required: bool = False
    about: str = ""


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    about: str
    scope: str
    parameters: list[Field]
    body: list[Field]
    status: str
    answer: Field


@dataclass(frozen=True)
class ResponseShape:
    name: str
    about: str
    fields: list[Field]


def page_context() -> dict[str, Any]:
    described = description()
    return {"sections": _sections(described), "shapes": _shapes(described)}


@cache
def description() -> _Json:
    """Return the OpenAPI description. A child process makes it, since that takes 20 MB."""
    described: _Json = json.loads(children.output("openapi"))
    return described


def _sections(described: _Json) -> dict[str, list[Route]]:
    schemas, found = described["components"]["schemas"], dict[str, list[Route]]()
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            route = _route(method, path, operation, schemas)
            found.setdefault(operation["tags"][0], []).append(route)
    return found


def _shapes(described: _Json) -> list[ResponseShape]:
    """Return the objects that responses hold. Those of requests are shown with their routes."""
    schemas = described["components"]["schemas"]
    return [
        ResponseShape(name, schema.get("description", ""), _fields(schema, schemas))
        for name, schema in sorted(schemas.items())
        if "properties" in schema and name.endswith(("Out", "Problem"))
    ]


def _route(method: str, path: str, operation: _Json, schemas: _Json) -> Route:
    status, response = next(iter(operation["responses"].items()))
    body = _content(operation["requestBody"]) if "requestBody" in operation else {}
    return Route(
        method=method.upper(),
        path=path.partition("/api/v1")[2],
        about=operation["description"],
        scope=operation["security"][0]["Token"][0],
        parameters=[
            _field(each["name"], each["schema"], schemas, is_required=each["required"])
            for each in operation["parameters"]
            if each["in"] == "query"
        ],
        body=_fields(_followed(body, schemas), schemas),
        status=str(status),
        answer=_field("", _content(response), schemas),
    )


def _fields(schema: _Json, schemas: _Json) -> list[Field]:
    return [
        _field(name, each, schemas, is_required=name in schema.get("required", ()))
        for name, each in schema.get("properties", {}).items()
    ]


def _field(name: str, schema: _Json, schemas: _Json, *, is_required: bool = False) -> Field:
    kind, about = _kind(schema, schemas), schema.get("description", "")
    shape = next((word for word in kind.split() if word in schemas), "")
    if schema.get("default") not in (None, "", []):
        about += f" Default: {json.dumps(schema['default'])}."
    return Field(name, kind, shape, is_required, about.strip())


def _kind(schema: _Json, schemas: _Json) -> str:
    name, schema = _name(schema), _followed(schema, schemas)
    fields = schema.get("properties", {})
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "anyOf" in schema:
        return " | ".join(_kind(each, schemas) for each in schema["anyOf"])
    if "items" in schema:
        return f"list of {_kind(schema['items'], schemas)}"
    if name.startswith("Page_"):
        return f"page of {_kind(fields['items']['items'], schemas)}"
    if name.startswith("Done_"):
        return f"change with {_kind(fields['result'], schemas)}"
    if "maximum" in schema:
        return f"{schema['minimum']} to {schema['maximum']}"
    return name or str(schema.get("format") or schema["type"])


def _content(message: _Json) -> _Json:
    [content] = message["content"].values()
    schema: _Json = content["schema"]
    return schema


def _name(schema: _Json) -> str:
    """Return the name of the schema that this one refers to, or "" if it refers to none."""
    return str(_unwrapped(schema).get("$ref", "")).rpartition("/")[2]


def _unwrapped(schema: _Json) -> _Json:
    """Return a schema without the `allOf` in which ninja wraps one that has a default."""
    inner: _Json = schema.get("allOf", [schema])[0]
    return inner


def _followed(schema: _Json, schemas: _Json) -> _Json:
    followed: _Json = schemas.get(_name(schema), _unwrapped(schema))
    return followed
