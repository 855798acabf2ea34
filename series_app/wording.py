"""Detection's codes and dates, in the reader's language."""

from datetime import date

from django.conf import settings
from django.utils.translation import get_language, gettext, ngettext
from django.utils.translation import gettext_lazy as _

from assistant_site.core.web.dates import day_words
from series_app.detection import Diagnostic, Fault, NoteKind
from series_app.rules import RuleError

NOTES = {
    NoteKind.PAUSED: _("Paused. It asks nothing until you resume it."),
    NoteKind.ENDED: _("Ended. It asks nothing more."),
    NoteKind.TAKEN: _("Silent, because its next date already has an answer."),
}
FAULTS = {
    Fault.INVALID_RULE: _("Its rule cannot be used."),
    Fault.CURSOR_BEFORE_START: _("The next date lies before the start date."),
    Fault.CURSOR_AFTER_END: _("The next date lies after the end of the rule."),
    Fault.MOVED_BACKWARDS: _("The next date lies before the date that it was moved from."),
}
# Whole sentences, because Russian declines the weekday.
_DUE_SINCE = (
    _("Due since Monday"),
    _("Due since Tuesday"),
    _("Due since Wednesday"),
    _("Due since Thursday"),
    _("Due since Friday"),
    _("Due since Saturday"),
    _("Due since Sunday"),
)


def language() -> str:
    return get_language() or settings.LANGUAGE_CODE


def refusal_words(error: RuleError) -> str:
    return error.message(language())


def diagnostic_words(diagnostic: Diagnostic) -> str:
    return f"{FAULTS[diagnostic.fault]} {diagnostic.detail}".strip()


def due_words(day: date, today: date) -> str:
    days = (day - today).days
    if days <= -7:
        return gettext("Due since %(day)s") % {"day": day_words(day)}
    if days < -1:
        return str(_DUE_SINCE[day.weekday()])
    if days > 1:
        return ngettext("Due in %(count)d day", "Due in %(count)d days", days) % {"count": days}
    return (gettext("Due since yesterday"), gettext("Due today"), gettext("Due tomorrow"))[days + 1]
