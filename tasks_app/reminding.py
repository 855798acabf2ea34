"""How long before its time a task reminds, as a choice and in words. It is kept in minutes."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant_site.core.models import User

NO_REMINDER = -1
LONGEST_LEAD = 30 * 24 * 60
_HOUR, _DAY = 60, 24 * 60
_USUAL_LEADS = (0, 5, 10, 15, 30, _HOUR, 2 * _HOUR, _DAY, 2 * _DAY, 7 * _DAY)


def lead_words(minutes: int) -> str:
    if minutes == NO_REMINDER:
        return _("No reminder")
    if minutes == 0:
        return _("At its time")
    if minutes % _DAY == 0:
        count = minutes // _DAY
        words = ngettext("%(count)d day before", "%(count)d days before", count)
    elif minutes % _HOUR == 0:
        count = minutes // _HOUR
        words = ngettext("%(count)d hour before", "%(count)d hours before", count)
    else:
        count = minutes
        words = ngettext("%(count)d minute before", "%(count)d minutes before", count)
    return words % {"count": count}


def lead_choices(*also: int | None) -> list[tuple[int, str]]:
    """Return the usual choices and those given, such as a stored one that was typed."""
    leads = {*_USUAL_LEADS, *(minutes for minutes in also if minutes is not None)}
    return [(minutes, lead_words(minutes)) for minutes in sorted(leads)]


def missing_channel_words(user: User) -> str:
    """Return how to get reminders, or "" if this person has somewhere for them to go."""
    if user.channels.exists():
        return ""
    return _("To get reminders, choose where they go under Settings → Reminders.")
