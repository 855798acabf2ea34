"""Order the mails that need an answer, and choose those that get a place on Today."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import IntEnum, auto

FIRST_ROWS = 3
DUE_SOON = timedelta(weeks=1)
LONGEST_PAST = timedelta(weeks=1)  # A day that is further back suggests no task.
_PLACES_WHEN_PRESSING = 5


class Tier(IntEnum):
    IMMINENT = auto()  # Due today or tomorrow: the last chance to act in time.
    DEMAND = auto()  # Says that something is overdue, and gives no further day.
    THIS_WEEK = auto()
    UNDATED_SUM = auto()  # It may be a demand, in words that are not known here.
    UNDATED = auto()
    LATE_SUM = auto()  # Still to be paid, but it must not crowd out what has never had a day.
    LATER = auto()
    MISSED = auto()  # An appointment or a deadline that has passed.
    UNSURE = auto()  # The judge could not rule it out.
    WARNING = auto()  # A scam asks for nothing that should be done.


@dataclass(frozen=True)
class Need:
    """One mail that needs an answer."""

    id: int
    sent_at: datetime
    due_on: date | None
    is_scam: bool
    says_overdue: bool
    names_a_sum: bool
    is_unsure: bool = False
    is_price_rise: bool = False


def in_order(needs: Iterable[Need], today: date) -> list[Need]:
    """Sort by tier, then by nearness to today, then newest first."""

    def key(need: Need) -> tuple[Tier, int, float, int]:
        days_away = abs((need.due_on - today).days) if need.due_on else 0
        return tier_of(need, today), days_away, -need.sent_at.timestamp(), -need.id

    return sorted(needs, key=key)


def for_today(needs: Iterable[Need], today: date) -> list[Need]:
    """Return the first few, and a few each of what is imminent, demanded, unsure or going up."""
    ordered = in_order(needs, today)
    chosen = set(ordered[:FIRST_ROWS])
    for tier in (Tier.IMMINENT, Tier.DEMAND, Tier.UNSURE):
        pressing = [need for need in ordered if tier_of(need, today) is tier]
        chosen.update(pressing[:_PLACES_WHEN_PRESSING])
    # By the time that a rise is near, it may be too late to give notice.
    rises = [need for need in ordered if need.is_price_rise and (need.due_on or today) >= today]
    chosen.update(rises[:_PLACES_WHEN_PRESSING])
    return [need for need in ordered if need in chosen]


def tier_of(need: Need, today: date) -> Tier:
    if need.is_scam:
        return Tier.WARNING
    if need.is_unsure:
        return Tier.UNSURE
    if need.due_on and need.due_on >= today:
        if need.due_on <= today + timedelta(days=1):
            return Tier.IMMINENT
        return Tier.THIS_WEEK if need.due_on <= today + DUE_SOON else Tier.LATER
    if need.says_overdue and (need.due_on is None or need.due_on <= need.sent_at.date()):
        return Tier.DEMAND
    if need.due_on is None:
        return Tier.UNDATED_SUM if need.names_a_sum else Tier.UNDATED
    return Tier.LATE_SUM if need.names_a_sum else Tier.MISSED
