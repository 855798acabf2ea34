"""Turn a repeat from another tool into a series: its rule, its next date and its lead."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import islice

from django.utils.translation import gettext as _

from assistant_site.transfer.formats.entries import TaskEntry, WrittenRepeat
from series_app import rrule
from series_app.models import MOST_LEAD_DAYS
from series_app.rrule.shifting import shifted
from series_app.rule_words import describe_error


@dataclass(frozen=True, slots=True)
class PlannedSeries:
    entry: TaskEntry
    rule: str
    start: date
    cursor: date | None  # None if no date is left.
    from_completion: bool
    is_guessed: bool
    left_out: frozenset[date]
    lead_days: int


def plan_series(
    entry: TaskEntry, repeat: WrittenRepeat, answered: set[date], today: date
) -> PlannedSeries | None:
    """Return the entry as a series, or None if it stays a task. Its notes then say why."""
    if entry.status in {"done", "dropped"}:
        entry.keep(_("Repeated"), repeat.written)
        return None
    unread = _("Its repeat, “%(repeat)s”, could not be read.") % {"repeat": repeat.written}
    if not repeat.rule:
        entry.doubt(unread)
        return None
    start = repeat.start or today
    try:
        text, start = _for_own_days(entry, repeat, start)
        repeat = replace(repeat, start=repeat.start and start)
        rule = rrule.validate(text, start)
    except rrule.RuleError as error:
        entry.doubt(f"{unread} {describe_error(error)}")
        return None
    cursor = _cursor(rule, repeat, answered | repeat.left_out)
    return PlannedSeries(
        entry=entry,
        rule=text,
        start=start,
        cursor=cursor,
        from_completion=repeat.from_completion,
        is_guessed=bool(cursor) and (repeat.start is None or repeat.start_is_guessed),
        left_out=repeat.left_out - answered,
        lead_days=_lead_days(entry, start),
    )


def _lead_days(entry: TaskEntry, start: date) -> int:
    """Return how long before it was due the other tool showed the task."""
    days = (start - (entry.hidden_until or entry.starts_on or start)).days
    if not 0 <= days <= MOST_LEAD_DAYS:
        entry.keep(_("Start"), str(entry.hidden_until or ""))
    return min(max(days, 0), MOST_LEAD_DAYS)


def _for_own_days(entry: TaskEntry, repeat: WrittenRepeat, start: date) -> tuple[str, date]:
    """Return the rule and its start, moved to the days on which it is due in the owner's zone."""
    for origin in repeat.counted_from:
        text = _rule_text(repeat, origin)
        rule = rrule.parse(text, origin)
        if rrule.first_date(rule.endless()) != origin:
            continue
        if origin == start:
            break
        moved = shifted(rule, (start - origin).days)
        if moved:
            return moved, start
        if rule.names_days:
            sentence = _("Its repeat, “%(repeat)s”, keeps the days that the file names.")
            entry.doubt(sentence % {"repeat": repeat.written})
            return text, origin
    return _rule_text(repeat, start), start


def _rule_text(repeat: WrittenRepeat, start: date) -> str:
    rule = rrule.parse(repeat.rule, start)
    if not repeat.is_from_words or rule.names_days:
        return "".join(repeat.rule.upper().split()).removeprefix("RRULE:").strip(";")
    said = rrule.Repeat(rule.frequency, rule.interval, until=rule.until)
    return replace(said, from_completion=repeat.from_completion).text(start)


def _cursor(rule: rrule.Rule, repeat: WrittenRepeat, taken: set[date]) -> date | None:
    """Return the next date that is not yet dealt with."""
    if repeat.start and not (repeat.dates_used or repeat.dealt_with_through or taken):
        return repeat.start  # The other tool's due date stands, even where it was moved by hand.
    through = repeat.dealt_with_through
    dates = rrule.dates(rule, through + timedelta(days=1) if through else rule.start)
    # The first task is due on the start, even where that is not one of the rule's dates.
    used = repeat.dates_used - (rrule.first_date(rule) != rule.start)
    unused = islice(dates, min(max(used, 0), 1_000_000), None)
    return next((day for day in unused if day not in taken), None)
