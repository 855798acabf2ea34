"""Sentences about a series: when it is due, why it is silent, and which dates were skipped."""

from collections.abc import Sequence
from datetime import date

from django.utils.functional import lazy
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web.dates import day_words, range_words
from series_app.detection import Diagnostic, Fault, Note, NoteKind
from series_app.rule_words import describe_error
from series_app.schedule import Entry, Reason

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
REASONS = {
    Reason.CAUGHT_UP: _("when catching up"),
    Reason.DEFERRED: _("passed over by Defer"),
    Reason.MOVED: _("the next date was set by hand"),
    Reason.PAUSED: _("the series was paused"),
    Reason.ENDED: _("the series had ended"),
    Reason.REPLACED: _("the rule was changed"),
    Reason.COVERED: _("its week, month or year already has an answer"),
    Reason.AWAY: _("while away"),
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


def due_words(day: date, today: date) -> str:
    """Return words such as "Due since Monday" or "Due in 3 days"."""
    days = (day - today).days
    if days <= -7:
        return gettext("Due since %(day)s") % {"day": day_words(day)}
    if days < -1:
        return str(_DUE_SINCE[day.weekday()])
    if days > 1:
        return ngettext("Due in %(count)d day", "Due in %(count)d days", days) % {"count": days}
    return (gettext("Due since yesterday"), gettext("Due today"), gettext("Due tomorrow"))[days + 1]


def note_words(note: Note, paused_until: date | None) -> str:
    if note.kind is NoteKind.PAUSED and paused_until:
        return gettext("Paused until %(day)s.") % {"day": day_words(paused_until)}
    return str(NOTES[note.kind])


def turn_words(now: User, then: User | None, viewer: User) -> str:
    """Return words such as "Your turn, then Sam"."""
    if then in {None, now}:
        words = gettext("Your turn") if now == viewer else gettext("%(now)s’s turn")
    elif now == viewer:
        words = gettext("Your turn, then %(then)s")
    elif then == viewer:
        words = gettext("%(now)s’s turn, then you")
    else:
        words = gettext("%(now)s’s turn, then %(then)s")
    return words % {"now": now, "then": then}


def diagnostic_words(diagnostic: Diagnostic) -> str:
    return _joined(
        FAULTS[diagnostic.fault], describe_error(diagnostic.error) if diagnostic.error else ""
    )


def owed_words(count: int) -> str:
    words = ngettext("%(count)d date is still owed.", "%(count)d dates are still owed.", count)
    return words % {"count": count} if count else ""


def count_of(entries: Sequence[Entry]) -> int:
    return sum(entry.count for entry in entries)


def span_words(entries: Sequence[Entry]) -> str:
    """Name the dates of entries in order: up to three each by itself, and more by their ends."""
    if count_of(entries) <= 3:
        return ", ".join(day_words(entry.due_on) for entry in entries)
    first, last = entries[0].first_on or entries[0].due_on, entries[-1].due_on
    return range_words(first, last)


def skipped_words(entries: Sequence[Entry]) -> str:
    """Return a sentence for each reason for which these entries were skipped."""
    sentences = []
    for reason, why in REASONS.items():
        some = [entry for entry in entries if entry.reason is reason]
        if some:
            count = count_of(some)
            words = ngettext(
                "Skipped %(count)d date (%(why)s): %(dates)s.",
                "Skipped %(count)d dates (%(why)s): %(dates)s.",
                count,
            )
            sentences.append(words % {"count": count, "why": why, "dates": span_words(some)})
    return " ".join(sentences)


def skipped_by_name_words(skipped: Sequence[tuple[str, Sequence[Entry]]]) -> str:
    """Return a sentence for each series, given by name with the dates that it skipped."""
    return " ".join(
        ngettext(
            "Skipped %(count)d date of “%(name)s”: %(dates)s.",
            "Skipped %(count)d dates of “%(name)s”: %(dates)s.",
            count_of(entries),
        )
        % {"count": count_of(entries), "name": one_line(name, 60), "dates": span_words(entries)}
        for name, entries in skipped
    )


def _joined(*sentences: object) -> str:
    return " ".join(filter(None, map(str, sentences)))


# For `log.say`, which reads its words once in each language.
lazy_span_words = lazy(span_words, str)
lazy_skipped_words = lazy(skipped_words, str)
lazy_skipped_by_name_words = lazy(skipped_by_name_words, str)
lazy_owed_words = lazy(owed_words, str)
in_turn = lazy(_joined, str)
