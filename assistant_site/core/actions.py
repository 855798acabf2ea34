"""Changes to accounts."""

from typing import Any

from django.utils.translation import gettext, gettext_lazy

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, exclusive, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find, manageable_users


def add_member(*, username: str, password: str | None, **preferences: Any) -> Outcome[User]:
    """Make an account. The first one manages the household; with no password, none logs in."""
    with exclusive():
        member = User(username=username, is_superuser=not User.objects.exists(), **preferences)
        member.set_password(password)
        member.full_clean()
        member.save()
    return Outcome(member, gettext("Added %(name)s") % {"name": member})


def set_member_active(*, user: User, member_id: int, active: bool) -> Outcome[User]:
    """Shut a member out, or let them back in. Their data stays as it is."""
    with exclusive():
        member = find(manageable_users(user), member_id)
        if member == user:
            raise Refused(gettext("You can’t disable your own account."))
        if member.is_active == active:
            raise Stale
        member.is_active = active
        member.save(update_fields=["is_active"])
    words = gettext("Enabled %(name)s") if active else gettext("Disabled %(name)s")
    return Outcome(member, words % {"name": member})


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
