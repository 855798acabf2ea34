"""Why there is no answer, and how long the server asked to be left alone."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import StrEnum
from http import HTTPStatus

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


_ENGLISH = {
    Cause.UNREACHABLE: "The model's server could not be reached",
    Cause.TIMED_OUT: "The model did not answer in time",
    Cause.BUSY: "The model's server is busy or failing",
    Cause.BILLING: "The model's service wants payment",
    Cause.UNAUTHORISED: "The model's server did not accept the key",
    Cause.REJECTED: "The model's server rejected the request; check the address and model name",
    Cause.TOO_LONG: "The question is too long for the model",
    Cause.CUT_OFF: "The model's answer was cut off",
    Cause.REFUSED: "The model declined to answer",
    Cause.MALFORMED: "The server's reply is not a model's answer",
}
_RUSSIAN = {
    Cause.UNREACHABLE: "Не удалось связаться с сервером модели",
    Cause.TIMED_OUT: "Модель не ответила вовремя",
    Cause.BUSY: "Сервер модели занят или неисправен",
    Cause.BILLING: "Сервис модели требует оплаты",
    Cause.UNAUTHORISED: "Сервер модели не принял ключ",
    Cause.REJECTED: "Сервер модели отклонил запрос; проверьте адрес и название модели",
    Cause.TOO_LONG: "Вопрос слишком длинный для модели",
    Cause.CUT_OFF: "Ответ модели оборвался",
    Cause.REFUSED: "Модель отказалась отвечать",
    Cause.MALFORMED: "Сервер прислал не ответ модели",
}
_SENTENCES = {"en": _ENGLISH, "ru": _RUSSIAN}


class Failed(Exception):
    """Its text is one short line that is safe to store and print."""

    def __init__(self, cause: Cause, detail: str = "", retry_after_seconds: int | None = None):
        self.cause = cause
        self.retry_after_seconds = retry_after_seconds
        shown = "".join(each if each.isprintable() else " " for each in detail[:_LONGEST_DETAIL])
        self._detail = " ".join(shown.split())
        super().__init__(self.message("en"))

    def message(self, language: str) -> str:
        """The detail stays as the server or the system worded it."""
        sentence = _SENTENCES[language][self.cause]
        return f"{sentence} ({self._detail})." if self._detail else f"{sentence}."


def cause_of_error(status: int, text: str) -> Cause:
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
