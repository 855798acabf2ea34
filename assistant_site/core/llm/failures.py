"""Why there is no answer, and how long the server asked to be left alone."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import StrEnum
from http import HTTPStatus

from django.utils import translation
from django.utils.translation import gettext_lazy as _

from assistant_site.core.text.clipping import one_line

_LONGEST_DETAIL = 200
_LONGEST_WAIT_SECONDS = 24 * 60 * 60
# The services share no code for either, so their replies are searched for these.
_TOO_LONG = re.compile(
    r"context[_ ](length|size|window|overflow)|prompt is too long|request_too_large", re.IGNORECASE
)
_BILLING = re.compile(r"insufficient_quota|credit[_ ]balance|billing_error", re.IGNORECASE)


class Cause(StrEnum):
    UNREACHABLE = "unreachable"
    TIMED_OUT = "timed_out"
    BUSY = "busy"
    BILLING = "billing"
    UNAUTHORISED = "unauthorised"
    REJECTED = "rejected"
    TOO_LONG = "too_long"
    CUT_OFF = "cut_off"
    REFUSED = "refused"
    MALFORMED = "malformed"


_SENTENCES = {
    Cause.UNREACHABLE: _("The model's server could not be reached"),
    Cause.TIMED_OUT: _("The model did not answer in time"),
    Cause.BUSY: _("The model's server is busy or failing"),
    Cause.BILLING: _("The model's service wants payment"),
    Cause.UNAUTHORISED: _("The model's server did not accept the key"),
    Cause.REJECTED: _("The model's server rejected the request; check the address and model name"),
    Cause.TOO_LONG: _("The question is too long for the model"),
    Cause.CUT_OFF: _("The model's answer was cut off"),
    Cause.REFUSED: _("The model declined to answer"),
    Cause.MALFORMED: _("The server's reply is not a model's answer"),
}


class Failed(Exception):
    """The model gave no answer. The text is one short English line, safe to store and print."""

    def __init__(self, cause: Cause, detail: str = "", retry_after_seconds: int | None = None):
        self.cause = cause
        self.retry_after_seconds = retry_after_seconds
        self._detail = one_line(detail[:_LONGEST_DETAIL])
        super().__init__(self.message("en"))

    def message(self, language: str) -> str:
        """Return the text in that language. The detail stays as the server worded it."""
        with translation.override(language):
            sentence = str(_SENTENCES[self.cause])
        return f"{sentence} ({self._detail})." if self._detail else f"{sentence}."


def cause_of_error(status: int, text: str) -> Cause:
    """Return the cause that an error reply's status and body point to."""
    if status == HTTPStatus.PAYMENT_REQUIRED or _BILLING.search(text):
        return Cause.BILLING
    if status in {HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN}:
        return Cause.UNAUTHORISED
    if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or _TOO_LONG.search(text):
        return Cause.TOO_LONG
    is_passing = status in {HTTPStatus.OK, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS}
    return (
        Cause.BUSY if is_passing or status >= HTTPStatus.INTERNAL_SERVER_ERROR else Cause.REJECTED
    )


def seconds_to_wait(retry_after: str) -> int | None:
    """Read a Retry-After header, which holds seconds or a date."""
    try:
        if re.fullmatch(r"[0-9.]+", retry_after):
            seconds = float(retry_after)
        else:
            seconds = (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError, OverflowError):
        return None
    return round(min(max(seconds, 0), _LONGEST_WAIT_SECONDS))
