"""The one sentence under the date."""

from django.contrib.humanize.templatetags.humanize import apnumber
from django.utils.text import capfirst
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _


def headline(*, late: int, due_today: int, series: int, mails: int, backlog: int = 0) -> str:
    counted = (
        (late, ngettext("one task is late", "%(count)s tasks are late", late)),
        (due_today, ngettext("one task is due today", "%(count)s tasks are due today", due_today)),
        (series, ngettext("one series is due", "%(count)s series are due", series)),
        (mails, ngettext("one mail needs you", "%(count)s mails need you", mails)),
    )
    clauses = [words % {"count": _spelt(count)} for count, words in counted if count]
    if backlog and not clauses:
        words = ngettext(
            "one earlier mail waits for review", "%(count)s earlier mails wait for review", backlog
        )
        clauses = [words % {"count": _spelt(backlog)}]
    return f"{capfirst(', '.join(clauses))}." if clauses else _("Nothing needs you right now.")


def _spelt(count: int) -> str:
    """In words up to nine, to go with "one". Russian numerals have genders, so stay figures."""
    return str(apnumber(count) if get_language() == "en" else count)
