"""When a reminder rings, when it is held back, and whether several go as one."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo

MORNING = time(9)  # Stands for the time of a task that has only a day.
MOST_APART = 3  # More than these at one moment would be a burst.
_PUNCTUAL = timedelta(minutes=1)
_DAY = timedelta(days=1)


def moments(day: date, at: time | None, lead_minutes: int, zone: tzinfo) -> list[datetime]:
    """Return the moment of a reminder, then the task's own, for one asked for too late.

    Whole days are counted on the wall clock, and the rest as time that passes.
    """
    due = datetime.combine(day, MORNING if at is None else at, zone)
    days, rest = divmod(timedelta(minutes=lead_minutes), _DAY)
    return [(due - days * _DAY).astimezone(UTC) - rest, due.astimezone(UTC)]


def end_of_quiet(now: datetime, start: time | None, end: time | None, zone: tzinfo) -> datetime:
    """Return when the quiet hours end, or `now` if it is outside them."""
    if start is None or end is None:
        return now
    local = now.astimezone(zone)
    clock = local.time()
    is_quiet = start <= clock < end if start <= end else clock >= start or clock < end
    if not is_quiet:
        return now
    day = local.date() if clock < end else local.date() + _DAY
    return max(now, datetime.combine(day, end.replace(fold=local.fold), zone).astimezone(UTC))


def go_as_one(due: Sequence[datetime], now: datetime) -> bool:
    """Return True if reminders that fell due at these moments are many, or have piled up."""
    return len(due) > MOST_APART or (len(due) > 1 and now - min(due) > _PUNCTUAL)
