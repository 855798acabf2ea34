"""The ways in which a request is turned down. In each of them, nothing has changed.

Actions raise these, or Django's ValidationError, and pages, commands and the API word them alike.
"""

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.utils.translation import gettext as _


class Refused(Exception):
    """The request cannot be carried out. The message says why, in the person's language."""


class Stale(Refused):
    """The request was repeated, or made about a state that has passed."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or _("Already handled. Nothing changed."))


class Missing(Refused):
    """No such row, or not this person's: the two cannot be told apart."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or _("That is not here, or is no longer yours to see."))


def explain(error: Refused | ValidationError) -> str:
    """Return the error as one line, for a place with no form to put it beside its field."""
    if isinstance(error, Refused):
        return str(error)
    if not hasattr(error, "error_dict"):
        return " ".join(error.messages)
    return " ".join(
        message if field == NON_FIELD_ERRORS else f"{field}: {message}"
        for field, messages in error.message_dict.items()
        for message in messages
    )
