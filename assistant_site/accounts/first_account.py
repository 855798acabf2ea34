"""The first account is made through a link that only whoever started the server has seen."""

import hashlib
import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from assistant_site.accounts.forms import NewMemberForm
from assistant_site.core.models import User
from assistant_site.server.models import SetupLink


def invitation(origin: str) -> str:
    """What to print while there is no account. Its new link replaces any earlier one."""
    if User.objects.exists():
        return ""
    token = secrets.token_urlsafe(24)
    with transaction.atomic():
        SetupLink.objects.all().delete()
        SetupLink.objects.create(token_hash=_hashed(token))
    link = origin + reverse("server:setup", args=[token])
    return f"\nOpen this link to make the first account. It works once.\n\n    {link}\n"


def is_open(token: str) -> bool:
    return _link(token).exists() and not User.objects.exists()


@transaction.atomic
def create(*, token: str, form: NewMemberForm) -> User | None:
    """Of several requests with the same link, only the one that deletes it gets an account."""
    deleted, _ = _link(token).delete()
    if not deleted or User.objects.exists():
        return None
    return form.add_member().subject


def _link(token: str) -> QuerySet[SetupLink]:
    return SetupLink.objects.filter(token_hash=_hashed(token))


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
