"""What becomes of a series' dates when its rule or its start changes.

The new rule takes over from today. A date that is owed stays owed, or is entered in the ledger as
replaced. A week, month or year is asked about as often as the new rule says and no more, whichever
rule its dates came from.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date

from assistant_site.core.text.date_words import FIRST_DAY
from series_app import rrule
from series_app.detection import State
from series_app.rrule import Frequency, Rule
from series_app.schedule import (
    DAY,
    MOST_LISTED,
    Course,
    Reason,
    after_idling,
    entries_for,
    freed,
    shares_its_day,
)


@dataclass
class _Handover:
    """The dates that are not simply the new rule's from today on."""

    owed: set[date]
    replaced: set[date] = field(default_factory=set)
    covered: set[date] = field(default_factory=set)


def after_editing(
    old: Course, rule: Rule, *, from_completion: bool, today: date, ignored_on: date | None
) -> Course:
    """Return the course under a new rule.

    `ignored_on` is the day of the latest answer, if that answer was Ignore.
    """
    if old.facts.from_completion == from_completion and old.rule.explicit() == rule.explicit():
        return old
    facts = old.facts
    old = after_idling(old, today)
    new = replace(old, rule=rule).having(
        start_on=rule.start,
        season=rule.season,
        from_completion=from_completion,
        state=facts.state,
        paused_on=facts.paused_on,
    )
    if from_completion:
        return _counted_from_completion(old, new, today, ignored_on)
    return _begun_again(old, new, today) or _handed_over(old, new, today)


def _begun_again(old: Course, new: Course, today: date) -> Course | None:
    """Begin at a new start, even a past one, if nothing has been answered or deferred yet."""
    start = new.rule.start
    if start == old.rule.start or old.taken.answer_count or old.facts.moved_from:
        return None
    wanted = set(rrule.dates(new.rule, through=today))
    replaced = [day for day in old.pending(through=today) if day not in wanted]
    if len(replaced) > MOST_LISTED and replaced[-1] >= start:
        return None  # Their one entry would cover dates of the new rule.
    new = replace(new, taken=new.taken.reopening(lambda entry: entry.due_on in wanted))
    return new.entering(entries_for(replaced, Reason.REPLACED)).unplaced().moved_on(start)


def _handed_over(old: Course, new: Course, today: date) -> Course:
    """Change to a rule that has fixed dates."""
    origin, cursor = old.facts.moved_from, old.next_on
    since = cursor + DAY if origin and cursor else FIRST_DAY
    handover = _Handover(owed=set(old.pending(since, today)))
    if _differ_only_in_their_ends(old, new):
        handover.owed.update(day for day in old.facts.owed if day >= since)
    else:
        new = _share_out(old, new, handover, today)
    if new.rule.until and new.rule.until != old.rule.until:
        handover.replaced |= {day for day in handover.owed if new.rule.until < day <= today}
        handover.owed = {day for day in handover.owed if day <= new.rule.until}

    owed = sorted(handover.owed)
    new = new.unplaced().entering(
        [
            *entries_for(sorted(handover.replaced), Reason.REPLACED),
            *entries_for(sorted(handover.covered), Reason.COVERED),
        ]
    )
    new = _owing(new, owed, today)
    if origin and cursor:
        return _still_deferred(old, new, origin, cursor)
    new = new.moved_on(min([*owed[:1], today]))
    return new.having(deferred_until=old.facts.deferred_until) if new.next_on == cursor else new


def _owing(new: Course, owed: list[date], today: date) -> Course:
    """Carry the owed dates. The rule applies from today, or from the first if it gives them all."""
    overdue = [day for day in owed if day < today]
    if overdue and overdue == list(new.free_dates(overdue[0], today - DAY)):
        return new.having(owed=tuple(owed[len(overdue) :]), rule_from=overdue[0])
    oldest, latest = owed[:-MOST_LISTED], owed[-MOST_LISTED:]
    new = new.entering(entries_for(oldest, Reason.REPLACED))
    return new.having(owed=tuple(latest), rule_from=today)


def _still_deferred(old: Course, new: Course, origin: date, cursor: date) -> Course:
    """Keep the day that the owner deferred to, and skip the new rule's dates before it."""
    passed = [day for day in new.free_dates(FIRST_DAY, cursor - DAY) if day != origin]
    return new.entering(entries_for(passed, Reason.DEFERRED)).having(
        cursor=cursor,
        moved_from=origin,
        deferred_until=old.facts.deferred_until,
        owed=(*_deferred_dates(old), *(day for day in new.facts.owed if day > cursor)),
    )


def _deferred_dates(course: Course) -> tuple[date, ...]:
    """Return the dates that a deferred candidate stands for; none if it was not deferred."""
    origin, cursor = course.facts.moved_from, course.facts.cursor
    if not (origin and cursor):
        return ()
    return (origin, cursor) if shares_its_day(course) else (origin,)


def _share_out(old: Course, new: Course, handover: _Handover, today: date) -> Course:
    """Settle this period and every later one with an answer. Return `new` with dates reopened."""
    by_period = old.rule.frequency is new.rule.frequency is not Frequency.DAILY
    first = rrule.period_of(new.rule, today)[0] if by_period else today
    taken = new.taken.reopening(
        lambda entry: (
            (entry.reason is Reason.COVERED and entry.due_on >= today)
            or (
                entry.reason is Reason.REPLACED
                and entry.due_on >= first
                and _has(new, entry.due_on)
            )
        )
    )
    reopened = {entry.due_on for entry in new.taken.not_in(taken)}
    new = replace(new, taken=taken)
    if by_period:
        dealt_with = _dealt_with(old, first)
        for period in {rrule.period_of(new.rule, day) for day in {today, *dealt_with}}:
            _share_period(old, new, handover, period, dealt_with, reopened, today)
    return new


def _share_period(
    old: Course,
    new: Course,
    handover: _Handover,
    period: tuple[date, date],
    dealt_with: set[date],
    reopened: set[date],
    today: date,
) -> None:
    """Fill what the period still lacks, with the new rule's dates before the old rule's."""
    first, last = period
    deferred = {old.facts.moved_from, old.facts.cursor} if old.facts.moved_from else set()
    wanted = list(rrule.dates(new.rule, first, last))
    pending = [day for day in old.pending(first, last) if day not in deferred]
    kept = [day for day in pending if day in wanted]
    room = len(wanted) - len(kept) - sum(first <= day <= last for day in dealt_with)

    free = [day for day in wanted if day >= today or day in reopened]
    fresh = [day for day in free if not (new.taken.has(day) or day in deferred or day in kept)]
    asked = _latest(fresh, room)
    handover.covered.update(day for day in fresh if day not in asked and day >= today)
    handover.replaced.update(day for day in fresh if day not in asked and day < today)
    handover.owed.update(day for day in asked if day < today)

    left = [day for day in pending if day not in wanted]
    superseded = _latest(left, len(asked))
    left = [day for day in left if day not in superseded]
    if old.taken.answer_count:  # Otherwise the edit corrects a rule that was never in use.
        handover.owed.update(left[: max(room - len(asked), 0)])
    else:
        superseded += [day for day in left if day == today]
    handover.replaced.update(handover.owed.intersection(superseded))
    handover.owed.difference_update(superseded)


def _dealt_with(old: Course, since: date) -> set[date]:
    """Return the dates that were answered, skipped or deferred, each where the rule had it."""
    days = set(_deferred_dates(old))
    for entry in old.taken.entries:
        if entry.due_on >= since and not entry.is_set_aside:
            days.add(entry.moved_from or entry.due_on)
            if _has(old, entry.due_on):
                days.add(entry.due_on)
    return {day for day in days if day >= since}


def _counted_from_completion(
    old: Course, new: Course, today: date, ignored_on: date | None
) -> Course:
    """Change to counting from completion. That gives one date, so other owed ones are replaced."""
    taken = new.taken
    new = _recounted(
        old, replace(new, taken=taken.reopening(lambda _entry: True)), today, ignored_on
    )
    day = new.next_on if new.facts.cursor or new.facts.state is not State.ENDED else None
    new = replace(new, taken=taken.reopening(lambda entry: entry.due_on == day))
    owed = list(old.pending(through=today))
    if old.facts.moved_from and old.facts.cursor:
        owed = [one for one in owed if one != old.facts.cursor]
    earlier = [one for one in owed if not day or one < day]
    later = [one for one in owed if day and one > day]
    return new.entering(entries_for(earlier, Reason.REPLACED) + entries_for(later, Reason.REPLACED))


def _recounted(old: Course, new: Course, today: date, ignored_on: date | None) -> Course:
    """Put the next date one new interval after the latest answer, unless it was deferred."""
    if new.facts.moved_from:
        return new.having(owed=_deferred_dates(old), rule_from=None)
    if new.count_is_used_up:
        return new.at(None)
    if _differ_only_in_their_ends(old, new):
        return freed(new, today)
    new = new.unplaced()
    if not (new.taken.answer_count or new.facts.task_closed_on):
        since = old.next_on or today
        if new.rule.season != old.rule.season:
            since = min(since, today)
        return new.moved_on(new.rule.start if new.rule.start != old.rule.start else since)
    if ignored_on:
        day = rrule.next_after_completion(new.rule, ignored_on)
        new = new.moved_on(day) if day else new.at(None)
    idle = (one.due_on for one in new.taken.entries if one.reason in {Reason.PAUSED, Reason.ENDED})
    if new.next_on and any(day >= new.next_on - DAY for day in idle):
        return new.moved_on(today)  # Counting again must not bring back a date from a pause.
    return new


def _differ_only_in_their_ends(old: Course, new: Course) -> bool:
    same_dates = old.rule.endless().explicit() == new.rule.endless().explicit()
    return same_dates and old.facts.from_completion == new.facts.from_completion


def _has(course: Course, day: date) -> bool:
    return any(rrule.dates(course.rule, day, day))


def _latest(days: Iterable[date], count: int) -> list[date]:
    return sorted(days)[-count:] if count > 0 else []
