"""What lets somebody in as a member: their name, their sessions and their programs' keys."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.contrib.auth import SESSION_KEY, login
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant_site.api.models import Token
from assistant_site.core.models import User
from assistant_site.transfer.models.feed import Feed

_PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


@dataclass(frozen=True)
class Keys:
    """A member's tokens and calendar address, which work without their password."""

    tokens: int
    has_feed: bool

    def __bool__(self) -> bool:
        return bool(self.tokens or self.has_feed)

    def __str__(self) -> str:
        tokens = ngettext("%(count)d token", "%(count)d tokens", self.tokens)
        names = [tokens % {"count": self.tokens}] if self.tokens else []
        if self.has_feed:
            names.append(_("the calendar address"))
        return ", ".join(names)


def folded_name(name: str) -> str:
    """Return the form in which names are compared."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def stored_name(typed: str) -> str:
    """Return a member's name as their account spells it, or the text if it is nobody's."""
    names = User.objects.values_list("username", flat=True)
    return {folded_name(name): name for name in names}.get(folded_name(typed), typed)


def throttled_name(request: HttpRequest, credentials: Mapping[str, Any] | None) -> str:
    """Return the name under which django-axes counts wrong passwords."""
    return folded_name((credentials or request.POST).get("username") or "")


def log_in(request: HttpRequest, member: User) -> None:
    """Log in a member whom a link or a proxy has vouched for, with no password."""
    login(request, member, backend=_PASSWORD_BACKEND)


def log_out_everywhere(member: User) -> None:
    theirs = [
        session.pk
        for session in Session.objects.iterator()
        if session.get_decoded().get(SESSION_KEY) == str(member.pk)
    ]
    Session.objects.filter(pk__in=theirs).delete()


def keys_of(member: User) -> Keys:
    tokens, feeds = Token.objects.filter(owner=member), Feed.objects.filter(owner=member)
    return Keys(tokens.count(), feeds.exists())


def revoke_keys(member: User) -> None:
    Token.objects.filter(owner=member).delete()
    Feed.objects.filter(owner=member).delete()
