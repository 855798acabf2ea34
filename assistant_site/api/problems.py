"""Every error that a program meets over HTTP has this one shape."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from http import HTTPStatus

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import JsonResponse

from assistant_site.api.callers import Forbidden
from assistant_site.core.errors import Missing, Refused, Stale, explain


class Code(StrEnum):
    MALFORMED = "malformed"
    UNAUTHORISED = "unauthorised"
    FORBIDDEN = "forbidden"
    MISSING = "missing"
    WRONG_METHOD = "wrong_method"
    STALE = "stale"
    TOO_LARGE = "too_large"
    INVALID = "invalid"
    REFUSED = "refused"
    FAILED = "failed"
    UNAVAILABLE = "unavailable"


_STATUSES = {
    Code.MALFORMED: HTTPStatus.BAD_REQUEST,
    Code.UNAUTHORISED: HTTPStatus.UNAUTHORIZED,
    Code.FORBIDDEN: HTTPStatus.FORBIDDEN,
    Code.MISSING: HTTPStatus.NOT_FOUND,
    Code.WRONG_METHOD: HTTPStatus.METHOD_NOT_ALLOWED,
    Code.STALE: HTTPStatus.CONFLICT,
    Code.TOO_LARGE: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    Code.INVALID: HTTPStatus.UNPROCESSABLE_ENTITY,
    Code.REFUSED: HTTPStatus.UNPROCESSABLE_ENTITY,
    Code.FAILED: HTTPStatus.INTERNAL_SERVER_ERROR,
    Code.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
}
_CODES = {Forbidden: Code.FORBIDDEN, Missing: Code.MISSING, Stale: Code.STALE}
_PUBLIC_NAMES = {"due_on": "due", "start_on": "start", "task_list": "list"}


@dataclass(frozen=True)
class Problem:
    """`code` is for programs and `message` for people. `fields` says which inputs were wrong."""

    code: Code
    message: str
    fields: dict[str, list[str]]


def problem_of(error: Refused | ValidationError) -> Problem:
    if isinstance(error, Refused):
        return Problem(_CODES.get(type(error), Code.REFUSED), str(error), {})
    found = ValidationError(error.update_error_dict({})).message_dict
    fields = {_PUBLIC_NAMES.get(name, name): messages for name, messages in found.items()}
    message = explain(ValidationError(fields))
    fields.pop(NON_FIELD_ERRORS, None)
    return Problem(Code.INVALID, message, fields)


def refusal(code: Code, message: str, **headers: str) -> JsonResponse:
    return as_response(Problem(code, message, {}), **headers)


def as_response(problem: Problem, **headers: str) -> JsonResponse:
    return JsonResponse(
        asdict(problem),
        status=_STATUSES[problem.code],
        headers=headers,
        json_dumps_params={"ensure_ascii": False},
    )
