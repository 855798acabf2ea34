"""Every error that a program meets has this one shape. A tool gives only its message."""

import logging
from dataclasses import asdict, dataclass
from enum import StrEnum
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import (
    NON_FIELD_ERRORS,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
    ValidationError,
)
from django.db import OperationalError
from django.http import JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.utils.translation import gettext as _

from assistant_site.api.callers import Forbidden
from assistant_site.core.errors import Missing, Refused, Stale, explain

logger = logging.getLogger(__name__)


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
_PUBLIC_NAMES = {
    "due_on": "due",
    "start_on": "start",
    "task_list": "list",
    "last_done_on": "last_done",
    "first_on": "first",
    "last_on": "last",
}


@dataclass(frozen=True)
class Problem:
    """`code` is for programs and `message` for people. `fields` says which inputs were wrong."""

    code: Code
    message: str
    fields: dict[str, list[str]]


def problem_of(error: Exception) -> Problem:
    """Return an error as a Problem. An unexpected one is logged, and its text is withheld."""
    match error:
        case Refused():
            return Problem(_CODES.get(type(error), Code.REFUSED), str(error), {})
        case ValidationError():
            return _invalid(error)
        case MultiPartParserError():
            words = _("The body is not multipart/form-data: %(reason)s")
            return Problem(Code.MALFORMED, words % {"reason": error}, {})
        case TooManyFilesSent():
            words = _("That would be more than %(most)d files. Nothing was added.")
            most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
            return Problem(Code.TOO_LARGE, words % {"most": most}, {})
        case RequestDataTooBig() | TooManyFieldsSent():
            words = _("A request may hold at most %(size)d bytes and %(count)d parameters.")
            limits = {
                "size": settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
                "count": settings.DATA_UPLOAD_MAX_NUMBER_FIELDS,
            }
            return Problem(Code.TOO_LARGE, words % limits, {})
    logger.error("A program's request failed", exc_info=error)
    if isinstance(error, OperationalError):
        words = _("The database is busy or unreachable, or its disk is full. Try again later.")
        return Problem(Code.UNAVAILABLE, words, {})
    return Problem(Code.FAILED, _("That failed on the server."), {})


def _invalid(error: ValidationError) -> Problem:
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
