"""Where the cursor goes after an answer, an edit or a pause.

Each function returns the series as it should stand afterwards. None puts the cursor on a key that
is taken, and a series with no date left comes back ended.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date, timedelta

from series_app import rules
from series_app.detection import Key, SeriesFacts, State, candidate, contradiction, free_day
from series_app.rules import Rule, RuleError

_DAY = timedelta(days=1)


def free_dates(
    series: SeriesFacts,
    rule: Rule,
    taken: Collection[Key],
    since: date,
    through: date = rules.LAST_DAY,
) -> Iterator[date]:
    """The rule's dates that have no answer yet."""
    answered = {key.day for key in taken if key.series_id == series.id}
    return (day for day in rules.dates(rule, since, through) if day not in answered)


def count_passed(series: SeriesFacts, rule: Rule, day: date, until: date) -> int:
    """How many of the rule's dates lie strictly between the candidate `day` and `until`."""
    return 0 if series.from_completion else rules.count_dates(rule, day + _DAY, until - _DAY)


def after_answer(
    series: SeriesFacts, rule: Rule, taken: Collection[Key], day: date, ignored_on: date | None
) -> SeriesFacts:
    """`day` was generated, or ignored on `ignored_on`. `taken` holds its key already."""
    if not series.from_completion:
        return moved_on(series, rule, taken, day + _DAY)
    if _count_is_used_up(series, rule, taken):
        return _at(series, None)
    if ignored_on is None:
        return _unplaced(series)
    following = rules.next_after_completion(rule, ignored_on)
    if following and following <= day:  # Ignored well ahead of time.
        following = rules.next_after_completion(rule, day)
    return _at(series, free_day(series, rule, taken, following))


def after_deferring(
    series: SeriesFacts, taken: Collection[Key], day: date, until: date
) -> SeriesFacts:
    """The candidate `day` moves only forwards; either way the series is silent before `until`."""
    if until <= day:
        return replace(series, deferred_until=until)
    while Key(series.id, until) in taken:
        until += _DAY
    return replace(series, cursor=until, deferred_until=until, moved_from=series.moved_from or day)


def after_resuming(
    series: SeriesFacts, rule: Rule, taken: Collection[Key], today: date
) -> SeriesFacts:
    """Dates that went by during a pause were not missed, so the series goes on from today."""
    series = replace(series, state=State.ACTIVE)
    if _count_is_used_up(series, rule, taken):
        return _at(series, None)
    if series.waits_for_task:
        return _unplaced(series)
    day = candidate(series, rule, taken)
    if day is None:
        return _at(series, None)
    if day >= today and Key(series.id, day) not in taken and not contradiction(series, rule):
        return series
    return moved_on(series, rule, taken, today)


def after_editing(
    before: SeriesFacts,
    series: SeriesFacts,
    rule: Rule,
    taken: Collection[Key],
    *,
    today: date,
    ignored_on: date | None,
) -> SeriesFacts:
    """A new rule takes over from today, but a date still owed stays if the new rule has it too.

    `ignored_on` is the day of the latest answer, if that answer was Ignore.
    """
    old = _readable_rule(before)
    if _count_is_used_up(series, rule, taken):
        return _at(series, None)
    if before.start_on != series.start_on and not taken:
        return _unplaced(series)  # Nothing has been answered, so it begins again.
    if old and before.from_completion == series.from_completion and _same_dates(old, rule):
        return moved_on(series, rule, taken, today) if contradiction(series, rule) else series
    if series.from_completion:
        return _recounted(series, rule, taken, today, ignored_on)
    owed = before.moved_from or (candidate(before, old, taken) if old else None)
    still_owed = owed and (owed < today or before.moved_from)
    if owed and still_owed and rules.first_date(rule, owed) == owed:
        return series if before.moved_from else moved_on(series, rule, taken, owed)
    return moved_on(series, rule, taken, today)


def moved_on(series: SeriesFacts, rule: Rule, taken: Collection[Key], since: date) -> SeriesFacts:
    """On the first date from `since` that can be asked about."""
    if series.from_completion and not rule.names_days:
        return _at(series, free_day(series, rule, taken, since))
    if series.from_completion:
        rule = replace(rule, count=None)  # Its COUNT is of answers, not of dates gone by.
    return _at(series, next(free_dates(series, rule, taken, since), None))


def _recounted(
    series: SeriesFacts, rule: Rule, taken: Collection[Key], today: date, ignored_on: date | None
) -> SeriesFacts:
    """One new interval after the latest answer, unless the owner has picked a day since."""
    if series.moved_from or not taken:
        return moved_on(series, rule, taken, today) if contradiction(series, rule) else series
    if ignored_on is None:
        return _unplaced(series)
    return _at(series, free_day(series, rule, taken, rules.next_after_completion(rule, ignored_on)))


def _unplaced(series: SeriesFacts) -> SeriesFacts:
    """With no cursor, the candidate comes from the start date or from the latest task."""
    return replace(series, cursor=None, moved_from=None, deferred_until=None)


def _at(series: SeriesFacts, day: date | None) -> SeriesFacts:
    return replace(_unplaced(series), cursor=day, state=series.state if day else State.ENDED)


def _count_is_used_up(series: SeriesFacts, rule: Rule, taken: Collection[Key]) -> bool:
    return series.from_completion and rule.count is not None and len(taken) >= rule.count


def _same_dates(one: Rule, other: Rule) -> bool:
    """Whether two rules differ in nothing but their ends."""
    return one.endless().explicit() == other.endless().explicit()


def _readable_rule(series: SeriesFacts) -> Rule | None:
    try:
        return rules.parse(series.rule, series.start_on)
    except RuleError:
        return None
