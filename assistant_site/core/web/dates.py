"""Dates as people say them."""

from datetime import date, datetime

from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.functional import lazy
from django.utils.translation import gettext as _
from django.utils.translation import ngettext


def day_words(day: date | datetime) -> str:
    """ "4 March", with the year unless it is this one."""
    if isinstance(day, datetime):
        day = timezone.localdate(day)
    return format_date(day, "j E" if day.year == timezone.localdate().year else "j E Y")


lazy_day_words = lazy(day_words, str)


def moment_words(moment: datetime) -> str:
    """ "08:40" today; on another day, that day too."""
    local = timezone.localtime(moment)
    clock = f"{local:%H:%M}"
    return clock if local.date() == timezone.localdate() else f"{day_words(local)}, {clock}"


def age_words(moment: datetime) -> str:
    """ "today", "3 days ago", and after a week the date."""
    days = (timezone.localdate() - timezone.localdate(moment)).days
    if days == 0:
        return _("today")
    if days == 1:
        return _("yesterday")
    if 1 < days < 7:
        return ngettext("%(count)d day ago", "%(count)d days ago", days) % {"count": days}
    return day_words(moment)
