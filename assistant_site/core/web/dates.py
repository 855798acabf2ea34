"""Dates as people say them."""

from datetime import date, datetime
from functools import lru_cache

from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.functional import lazy
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _


def day_words(day: date | datetime) -> str:
    """ "4 March", with the year unless it is this one."""
    if isinstance(day, datetime):
        day = timezone.localdate(day)
    return _written(
        day, "j E" if day.year == timezone.localdate().year else "j E Y", get_language()
    )


@lru_cache(maxsize=1024)
def _written(day: date, pattern: str, _language: str) -> str:
    return format_date(day, pattern)


lazy_day_words = lazy(day_words, str)


def moment_words(moment: datetime) -> str:
    """ "08:40" today; on another day, that day too."""
    local = timezone.localtime(moment)
    clock = f"{local:%H:%M}"
    return clock if local.date() == timezone.localdate() else f"{day_words(local)}, {clock}"


def age_words(moment: datetime) -> str:
    """ "today", "3 days ago", and after a week the date."""
    day = timezone.localdate(moment)
    days = (timezone.localdate() - day).days
    if days == 0:
        return _("today")
    if days == 1:
        return _("yesterday")
    if 1 < days < 7:
        return ngettext("%(count)d day ago", "%(count)d days ago", days) % {"count": days}
    return day_words(day)
