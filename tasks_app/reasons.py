"""A task's reason in words, and the spoken list: the same for a page, a terminal and a voice."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, npgettext, pgettext

from assistant_site.core.text.clipping import one_line
from tasks_app.ranking import Kind, Reason, ScorePart

MOST_SPOKEN = 5


def part_words(part: ScorePart) -> str:
    """Return words such as "3 days late". A part too small to be a reason has words too."""
    if part.kind is Kind.WEIGHT:
        words = _("Marked urgent") if part.reason is Reason.URGENT else _("Marked important")
    elif part.kind is Kind.AGE:
        words = ngettext("Waiting %(count)d week", "Waiting %(count)d weeks", part.count)
    elif part.reason is Reason.OVERDUE:
        words = ngettext("%(count)d day late", "%(count)d days late", part.count)
    elif part.reason is Reason.TODAY:
        words = _("Due today")
    elif part.reason is Reason.TOMORROW:
        words = _("Due tomorrow")
    else:
        words = ngettext("Due in %(count)d day", "Due in %(count)d days", part.count)
    return words % {"count": part.count}


def spoken_list(
    tasks: Sequence[tuple[str, ScorePart | None]],
    candidates: Sequence[str],
    *,
    task_count: int,
    candidate_count: int,
) -> str:
    """Name the first open tasks with their reasons, then the first candidates without.

    A candidate's date was read from a mail and is not the owner's word, so it is not spoken.
    """
    sentences = []
    if tasks:
        named = [_with_reason(text, deciding) for text, deciding in tasks[:MOST_SPOKEN]]
        rest = task_count - len(named)
        if rest:
            more = npgettext(
                "spoken list", "and %(count)d more task", "and %(count)d more tasks", rest
            )
            named.append(more % {"count": rest})
        sentences.append(pgettext("spoken list", "To do: %(tasks)s.") % {"tasks": "; ".join(named)})
    if candidates:
        named = [_as_clause(text) for text in candidates[:MOST_SPOKEN]]
        rest = candidate_count - len(named)
        if rest:
            named.append(pgettext("spoken list", "and %(count)d more") % {"count": rest})
        sentence = pgettext("spoken list", "Unconfirmed: %(tasks)s.")
        sentences.append(sentence % {"tasks": "; ".join(named)})
    return " ".join(sentences) or pgettext("spoken list", "You have no open tasks.")


def _with_reason(text: str, deciding: ScorePart | None) -> str:
    if deciding is None:
        return _as_clause(text)
    return f"{_as_clause(text)}, {part_words(deciding).lower()}"


def _as_clause(text: str) -> str:
    return one_line(text).rstrip(".") or text
