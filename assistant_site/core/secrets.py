"""Encrypt the few secrets that must be read back, such as a mail account's password.

The key is derived from ``SECRET_KEY``, which is not in the database, so a copy of the database
alone gives nothing away.
"""

import base64
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    from cryptography.fernet import MultiFernet


class WrongKey(Exception):
    """The secret was sealed under a key that this installation does not have."""


def seal(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode()


def unseal(sealed: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken:
        raise WrongKey from None


def _cipher() -> "MultiFernet":
    """Return a cipher that seals with the current key, and also opens with the fallback keys."""
    from cryptography.fernet import Fernet, MultiFernet

    keys = [
        salted_hmac("forenoon.secrets", "at rest", secret=key, algorithm="sha256").digest()
        for key in [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    ]
    return MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in keys])
