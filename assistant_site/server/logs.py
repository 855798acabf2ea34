"""Log lines that can be pasted into a bug report: no tokens, searches or mail text."""

import logging
import re
import traceback
from types import TracebackType

from assistant_site.core.text.clipping import printable

_TOKEN_IN_PATH = re.compile(r"(?<=/)[\w:~-]{20,}")
_QUERY = re.compile(r"\?[^\s\"]+")

# These errors speak of code or of the machine. Any other may quote the data that it met.
_IMPERSONAL_ERRORS = {
    "AttributeError",
    "ImportError",
    "ModuleNotFoundError",
    "NameError",
    "OperationalError",
    "TemplateDoesNotExist",
    "TemplateSyntaxError",
    "TypeError",
}

_Raised = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class DiscreetFormatter(logging.Formatter):
    """Hides tokens and queries in addresses, and keeps of an error only its kind and place."""

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another formatter may have left the full text there.
        return printable(super().format(record))

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        line = super().formatMessage(record)
        return _QUERY.sub("?[hidden]", _TOKEN_IN_PATH.sub("[hidden]", line))

    def formatException(self, ei: _Raised) -> str:  # noqa: N802
        chain: list[BaseException] = []
        error = ei[1]
        while error is not None and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\nwhich led to:\n".join(_describe(error) for error in reversed(chain))


def _describe(error: BaseException) -> str:
    kind = type(error).__name__
    frames = "".join(traceback.format_tb(error.__traceback__))
    if isinstance(error, OSError) and error.strerror:
        detail = error.strerror
    elif kind in _IMPERSONAL_ERRORS:
        detail = str(error)
    else:
        detail = "[hidden; FORENOON_DEBUG=1 shows it]"
    return f"Traceback (most recent call last):\n{frames}{kind}: {detail}"
