"""Make, recognise and revoke tokens. Only a digest is stored, so a secret is seen just once."""

import base64
import hashlib
import secrets
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.api.models import DEVICE, Scope, Token
from assistant_site.core.history import Outcome
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.text.clipping import one_line
from assistant_site.core.transactions import exclusive

API_SCOPES = Scope.values
CALDAV_SCOPES = (DEVICE, Scope.FULL)

_PREFIX = "forenoon_"  # So that a person, or a secret scanner, can tell what one is for.
# A dashboard that polls every second must not cost a write to the disk each time.
_LAST_USE_PRECISION = timedelta(minutes=1)


def visible_tokens(user: User) -> QuerySet[Token]:
    return Token.objects.filter(owner=user).order_by("pk")


def add_token(*, user: User, name: str, scope: str) -> tuple[Token, str]:
    """Make a token, and return it with its secret."""
    secret = _PREFIX + secrets.token_urlsafe(32)
    token = Token(owner=user, name=one_line(name).strip(), scope=scope, digest=_digest(secret))
    with exclusive():
        if visible_tokens(user).filter(name=token.name).exists():
            raise ValidationError({"name": _("You already have a token of that name.")})
        token.full_clean()
        token.save()
    return token, secret


def revoke_token(*, user: User, token_id: int) -> Outcome[Token]:
    token = find(visible_tokens(user), token_id)
    visible_tokens(user).filter(pk=token.pk).delete()
    return Outcome(token, _("Revoked “%(name)s”") % {"name": token})


def basic_credentials(header: str) -> tuple[str, str]:
    """Return the name and the secret in an Authorization header. Both are empty if it has none."""
    scheme, _space, encoded = header.partition(" ")
    try:
        pair = base64.b64decode(encoded) if scheme.lower() == "basic" else b""
    except ValueError:
        pair = b""
    try:
        text = pair.decode()
    except UnicodeDecodeError:
        text = pair.decode("latin-1")  # The protocol's first encoding, which some apps still use.
    name, _colon, secret = text.partition(":")
    return name.strip(), secret.strip()


def find_token(secret: str, scopes: Collection[str] = API_SCOPES) -> Token | None:
    """Return the token with this secret, unless it was revoked or its owner is disabled."""
    matching = Token.objects.filter(digest=_digest(secret), scope__in=scopes, owner__is_active=True)
    return matching.select_related("owner").first()


def use_token(secret: str, scopes: Collection[str] = API_SCOPES) -> Token | None:
    """Find a token, and note that it was used."""
    token = find_token(secret, scopes)
    now = timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at >= _LAST_USE_PRECISION):
        with suppress(OperationalError), transaction.atomic():  # A full disk can still be read.
            Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


def _digest(secret: str) -> str:
    """Hash a secret. It is 256 random bits, so a slow or salted hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()
