"""Dates as people say them."""

from datetime import date, datetime

from django.utils import dateformat, timezone
from django.utils.functional import lazy
from django.utils.translation import gettext as _
from django.utils.translation import ngettext


def day_words(day: date | datetime, other_end: date | None = None) -> str:
    """Return "4 March", with the year unless it is this one.

    The end of a range also has its year if the `other_end` is in another.
    """
    if isinstance(day, datetime):
        day = timezone.localdate(day)
    is_this_year = day.year == (other_end or day).year == timezone.localdate().year
    return dateformat.format(day, "j E" if is_this_year else "j E Y")


lazy_day_words = lazy(day_words, str)


def range_words(first: date, last: date) -> str:
    """Return "4 March – 9 March", or the one day if both are the same."""
    if first == last:
        return day_words(first)
    return f"{day_words(first, last)} – {day_words(last, first)}"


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
