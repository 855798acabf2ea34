"""The one sentence under the date."""

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext


def headline(*, late: int, due_today: int, series: int, mails: int) -> str:
    counted = (
        (late, ngettext("one task is late", "%(count)d tasks are late", late)),
        (due_today, ngettext("one task is due today", "%(count)d tasks are due today", due_today)),
        (series, ngettext("one series is due", "%(count)d series are due", series)),
        (mails, ngettext("one mail needs you", "%(count)d mails need you", mails)),
    )
    clauses = [words % {"count": count} for count, words in counted if count]
    return f"{capfirst(', '.join(clauses))}." if clauses else _("Nothing needs you right now.")
