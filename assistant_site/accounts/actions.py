"""Changes to accounts."""

from typing import Any

from axes.utils import reset as lift_lockout
from django.utils.translation import gettext, gettext_lazy

from assistant_site.accounts import logins
from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find, manageable_users
from assistant_site.core.transactions import exclusive


def add_member(*, username: str, password: str | None, **preferences: Any) -> Outcome[User]:
    """Make an account. The first one manages the household; with no password, none logs in."""
    with exclusive():
        member = User(username=username, is_superuser=not User.objects.exists(), **preferences)
        member.set_password(password)
        member.full_clean()
        member.save()
    return Outcome(member, gettext("Added %(name)s") % {"name": member})


def set_member_active(*, user: User, member_id: int, active: bool) -> Outcome[User]:
    """Shut a member out, or let them back in. Their data stays, and their logins end."""
    with exclusive():
        member = find(manageable_users(user), member_id)
        if member == user:
            raise Refused(gettext("You can’t disable your own account."))
        if member.is_active == active:
            raise Stale
        member.is_active = active
        member.save(update_fields=["is_active"])
        logins.log_out_everywhere(member)
    keys = logins.keys_of(member)
    if not active:
        words = gettext("Disabled %(name)s")
    elif keys:
        words = gettext("Enabled %(name)s. Working again: %(keys)s.")
    else:
        words = gettext("Enabled %(name)s")
    return Outcome(member, words % {"name": member, "keys": keys})


def rename_member(*, member: User, username: str) -> Outcome[User]:
    """Change the name that a member logs in with, or that a proxy knows them by."""
    with exclusive():
        member.username = username
        member.full_clean()
        member.save(update_fields=["username"])
        logins.log_out_everywhere(member)
    return Outcome(member, gettext("Renamed the account to %(name)s") % {"name": member.username})


def set_password(*, member: User, password: str, revoke_keys: bool) -> Outcome[User]:
    """Set a password, which ends the member's logins. The message names their keys."""
    member.set_password(password)
    with exclusive():
        member.save(update_fields=["password"])
        lift_lockout(username=logins.folded_name(member.username))
        keys = logins.keys_of(member)
        if revoke_keys:
            logins.revoke_keys(member)
    words = gettext("Revoked: %(keys)s.") if revoke_keys else gettext("Still working: %(keys)s.")
    return Outcome(member, words % {"keys": keys} if keys else "")


def set_preferences(*, user: User, **preferences: Any) -> Outcome[User]:
    with recording(user) as log:
        user = User.objects.get(pk=user.pk)
        for name, value in preferences.items():
            setattr(user, name, value)
        user.full_clean()
        log.save(user)
        log.say(gettext_lazy("Saved your settings"))
    with user.localised():
        return log.outcome(user)
