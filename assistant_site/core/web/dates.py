"""Dates as people say them."""

from datetime import date, datetime

from django.utils import dateformat, timezone
from django.utils.functional import lazy
from django.utils.translation import gettext as _
from django.utils.translation import ngettext


def day_words(day: date | datetime) -> str:
    """Return "4 March", with the year unless it is this one."""
    if isinstance(day, datetime):
        day = timezone.localdate(day)
    return dateformat.format(day, "j E" if day.year == timezone.localdate().year else "j E Y")


lazy_day_words = lazy(day_words, str)


def moment_words(moment: datetime) -> str:
    """Return "08:40" for a moment today, and "4 March, 08:40" for one on another day."""
    local = timezone.localtime(moment)
    day, clock = local.date(), f"{local:%H:%M}"
    return clock if day == timezone.localdate() else f"{day_words(day)}, {clock}"


def age_words(moment: datetime) -> str:
    """Return "today" or "3 days ago", and after a week the date."""
    day = timezone.localdate(moment)
    days = (timezone.localdate() - day).days
    if days == 0:
        return _("today")
    if days == 1:
        return _("yesterday")
    if 1 < days < 7:
        return ngettext("%(count)d day ago", "%(count)d days ago", days) % {"count": days}
    return day_words(day)
