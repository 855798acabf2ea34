"""From what the readers found to what will be stored: keys, parents, and each series' next date."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import islice

from django.utils.translation import gettext as _

from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.folding import fold
from assistant_site.transfer.families import depths
from assistant_site.transfer.formats.shape import Entry, Repeat, Skipped
from series_app import rrule
from series_app.models import MOST_LEAD_DAYS
from series_app.rrule.shifting import shifted
from series_app.rule_words import describe_error
from tasks_app.models.task import DEEPEST_NESTING


@dataclass(frozen=True, slots=True)
class PlannedSeries:
    entry: Entry
    rule: str
    start: date
    cursor: date | None  # None if no date is left.
    from_completion: bool
    is_guessed: bool
    left_out: frozenset[date]
    lead_days: int


@dataclass
class Plan:
    """Each entry's `identity` is now its import key, and so are its `parent` and `series`."""

    tasks: list[Entry] = field(default_factory=list)
    series: list[PlannedSeries] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    repeated: int = 0  # Rows that another file of the same import has too.


def import_key(identity: str) -> str:
    return hashlib.sha256(identity.encode("utf-8", "replace")).hexdigest()


def plan(files: list[list[Entry]], today: date) -> Plan:
    result = Plan()
    entries: dict[str, Entry] = {}
    for file in files:
        result.skipped += [Skipped(e.where, _("It has no title.")) for e in file if not e.text]
        for entry in _with_keys([entry for entry in file if entry.text], entries):
            result.repeated += entries.setdefault(entry.identity, entry) is not entry
    answered = defaultdict(set)
    for entry in entries.values():
        if entry.series and (day := entry.occurs_on or entry.due_on):
            answered[entry.series].add(day)
    for key, entry in entries.items():
        if entry.repeat and (series := _plan_series(entry, entry.repeat, answered[key], today)):
            result.series.append(series)
        else:
            entry.repeat = None
            result.tasks.append(entry)
    _settle_parents(entries)
    return result


def _with_keys(entries: list[Entry], earlier: dict[str, Entry]) -> list[Entry]:
    """Rows that read alike are numbered, and a parent is the nearest above of that name.

    A row is kept apart from its namesake in an `earlier` file if their notes differ.
    """
    seen: Counter[str] = Counter()
    names = [entry.identity for entry in entries]
    for entry in entries:
        name = one_line(fold(entry.identity))
        seen[name] += 1
        entry.identity = _scoped(import_key(f"{name}\n{seen[name]}"), entry.scope)
        namesake = earlier.get(entry.identity)
        if namesake and not entry.uid and namesake.notes != entry.notes:
            entry.identity = _scoped(entry.identity, "\n".join([entry.scope, *entry.notes]))
    keys = {name: e.identity for name, e in zip(reversed(names), reversed(entries), strict=True)}
    for name, entry in zip(names, entries, strict=True):
        entry.parent = keys.get(entry.parent, entry.parent)
        entry.series = keys.get(entry.series, "")
        keys[name] = entry.identity
    return entries


def _scoped(key: str, scope: str) -> str:
    """The key's beginning stays, so that the row is known when it comes with no scope."""
    return f"{key[:47]}-{import_key(scope)[:16]}" if scope else key


def _settle_parents(entries: dict[str, Entry]) -> None:
    """A subtask is a task under a task, on the same list, not too deep and never in a ring."""
    named = {entry.uid: entry for entry in entries.values() if entry.uid} | entries
    parents = {key: named.get(entry.parent) for key, entry in entries.items()}
    depth = depths({key: parent.identity if parent else None for key, parent in parents.items()})
    for key, level in depth.items():  # Parents come before their subtasks.
        entry, parent = entries[key], parents[key]
        entry.parent = ""
        if parent and 0 < level < DEEPEST_NESTING and not (parent.repeat or entry.repeat):
            if entry.list_name != parent.list_name:
                entry.keep(_("List"), entry.list_name)
            entry.parent, entry.list_name = parent.identity, parent.list_name
        elif parent:
            entry.keep(_("Part of"), parent.text)


def _plan_series(
    entry: Entry, repeat: Repeat, answered: set[date], today: date
) -> PlannedSeries | None:
    """None if the entry is to stay a task, in which case it says why."""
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


def _lead_days(entry: Entry, start: date) -> int:
    """Return how long before it was due the other tool showed the task."""
    days = (start - (entry.hidden_until or entry.starts_on or start)).days
    if not 0 <= days <= MOST_LEAD_DAYS:
        entry.keep(_("Start"), str(entry.hidden_until or ""))
    return min(max(days, 0), MOST_LEAD_DAYS)


def _for_own_days(entry: Entry, repeat: Repeat, start: date) -> tuple[str, date]:
    """Return the rule and its start, moved to the days on which it is due in the owner's zone."""
    for origin in repeat.counted_from:
        text = _rule_text(repeat, origin)
        rule = rrule.parse(text, origin)
        if rrule.first_date(rule.endless()) != origin:
            continue
        if origin == start:
            break
        if moved := shifted(rule, (start - origin).days):
            return moved, start
        if rule.names_days:
            sentence = _("Its repeat, “%(repeat)s”, keeps the days that the file names.")
            entry.doubt(sentence % {"repeat": repeat.written})
            return text, origin
    return _rule_text(repeat, start), start


def _rule_text(repeat: Repeat, start: date) -> str:
    rule = rrule.parse(repeat.rule, start)
    if not repeat.is_from_words or rule.names_days:
        return "".join(repeat.rule.upper().split()).removeprefix("RRULE:").strip(";")
    said = rrule.Repeat(rule.frequency, rule.interval, until=rule.until)
    return replace(said, from_completion=repeat.from_completion).text(start)


def _cursor(rule: rrule.Rule, repeat: Repeat, taken: set[date]) -> date | None:
    """The next date not yet dealt with."""
    if repeat.start and not (repeat.dates_used or repeat.dealt_with_through or taken):
        return repeat.start  # The other tool's due date stands, even where it was moved by hand.
    through = repeat.dealt_with_through
    dates = rrule.dates(rule, through + timedelta(days=1) if through else rule.start)
    # The first task is due on the start, even where that is not one of the rule's dates.
    used = repeat.dates_used - (rrule.first_date(rule) != rule.start)
    unused = islice(dates, min(max(used, 0), 1_000_000), None)
    return next((day for day in unused if day not in taken), None)
