"""On a full disk, pages can still be read, and a change that cannot be saved says why."""

import errno
import logging
from http import HTTPStatus

from django.contrib.sessions.exceptions import SessionInterrupted
from django.contrib.sessions.middleware import SessionMiddleware
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from assistant_site.server import error_pages

logger = logging.getLogger(__name__)

_OUT_OF_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
# SQLite gives the second for a quota; the third is PostgreSQL's.
_DATABASE_WORDS = ("disk is full", "disk I/O error", "No space left on device")


class FullDiskSessionMiddleware(SessionMiddleware):
    """Django's sessions, which would otherwise fail every page on the day that a login renews."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _refusal() if _is_from_full_disk(error) else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        try:
            return super().process_response(request, response)
        except SessionInterrupted as error:
            if _is_from_full_disk(error):
                return response
            raise


def _is_from_full_disk(error: BaseException | None) -> bool:
    while error is not None:
        if isinstance(error, OSError) and error.errno in _OUT_OF_ROOM:
            return True
        if isinstance(error, OperationalError):
            return any(words in str(error) for words in _DATABASE_WORDS)
        error = error.__context__
    return False


def _refusal() -> HttpResponse:
    logger.error("A change was refused because the disk is full or cannot be written.")
    return error_pages.page(
        HTTPStatus.INSUFFICIENT_STORAGE,
        _("The server’s disk is full"),
        _(
            "That could not be saved. Everything saved before is safe. "
            "Make room on the disk, or check that it works, and try again."
        ),
    )
