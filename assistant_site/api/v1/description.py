"""The description of the API, as OpenAPI."""

from typing import Any

from django.urls import reverse
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation
from pydantic import TypeAdapter

from assistant_site.api.problems import Problem
from assistant_site.api.v1.inputs import Token
from assistant_site.api.v1.urls import api
from assistant_site.api.values import with_clock_times

_SCHEMAS = "#/components/schemas/"
_FAILURE = {
    "description": "Nothing changed, and this is why.",
    "content": {"application/json": {"schema": {"$ref": f"{_SCHEMAS}Problem"}}},
}


class _Schema(OpenAPISchema):
    """ninja's description, with each route's scope and the shape of its errors."""

    def operation_details(self, operation: Operation) -> dict[str, Any]:
        details = super().operation_details(operation)
        scopes = [str(auth.scope) for auth in operation.auth_callbacks if isinstance(auth, Token)]
        details["operationId"] = operation.view_func.__name__
        details["security"] = [{"Token": scopes}]
        details["responses"]["default"] = _FAILURE
        return details


def description() -> dict[str, Any]:
    described = _Schema(api, path_prefix=reverse("api:v1"))
    problem = TypeAdapter(Problem).json_schema(ref_template=_SCHEMAS + "{model}")
    described["components"]["schemas"].update(problem.pop("$defs"), Problem=problem)
    return {part: with_clock_times(value) for part, value in described.items()}
