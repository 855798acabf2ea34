"""Follow one sender's charges over time: which belong together, how regular they are, and when
the price changes.

A run is the charges for one thing, oldest first. A sender has one for each account or subscription.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from mail_app.bills.reading import Kind, Notice, Trait
from mail_app.bills.words import found_in, plain_words, telling_words
from mail_app.joins import differ
from mail_app.sums import Money, read_money

# A fixed price is notable at the first share, and a sum that moves by itself at the second.
_NOTABLE_IF_FIXED, _NOTABLE = 0.1, 0.2
_UNBELIEVABLE = 1000  # A sum that has grown this many times over is not the same price.
_SHORTEST_PERIOD = 20  # Days. What comes sooner is a reminder, or is for something else.
_FEWEST_REGULAR = 3
_PERIODS = {1: 6, 2: 8, 3: 12, 6: 15, 12: 21}  # By its months, the days by which one may be off.


@dataclass(frozen=True)
class Entry:
    """A mail's notice, with who sent it and the checksums of the numbers that it quotes."""

    mail_id: int
    notice: Notice
    sent_on: date
    site: str
    sender_name: str
    bills: frozenset[str] = frozenset()
    references: frozenset[str] = frozenset()
    accounts: frozenset[str] = frozenset()
    is_reminder: bool = False

    @cached_property
    def money(self) -> Money | None:
        return self.notice.money

    @cached_property
    def sender_words(self) -> frozenset[str]:
        return frozenset(telling_words(plain_words(self.sender_name)))

    @cached_property
    def services(self) -> frozenset[str]:
        return self.notice.services or found_in("services", plain_words(self.sender_name))

    @property
    def day(self) -> date:
        return self.notice.due_on or self.sent_on

    def has(self, *traits: Trait) -> bool:
        return not self.notice.traits.isdisjoint(traits)

    def has_sum_of(self, other: "Entry") -> bool:
        return bool(self.money and other.money and self.money.equals(other.money))

    @property
    def is_purchase(self) -> bool:
        return self.has(Trait.PURCHASE) and not self.has(Trait.RENEWAL)


class PriceChange(NamedTuple):
    percent: int  # Below zero for a fall.
    before: str  # As it was written.


class Rhythm(NamedTuple):
    """How often a run's bills come, and the latest of them."""

    months: int
    bills: list[Entry]

    @property
    def usual_day(self) -> date:
        """Return the day on which the next one should come."""
        return self.bills[-1].sent_on + relativedelta(months=self.months)

    @property
    def late_on(self) -> date:
        return self.usual_day + timedelta(days=_PERIODS[self.months] + 1)


def are_for_different_things(one: Entry, other: Entry) -> bool:
    """Return True if two charges of one sender name different accounts, services or products."""
    if differ(one.accounts, other.accounts) or differ(one.services, other.services):
        return True
    if one.money and other.money and one.money.currency != other.money.currency:
        return True
    if one.has_sum_of(other):
        return False
    periods = frozenset({Trait.MONTHLY, Trait.YEARLY})
    if differ(one.notice.traits & periods, other.notice.traits & periods):
        return True
    ours, theirs = one.notice, other.notice
    sender = one.sender_words | other.sender_words
    return bool(ours.names - theirs.words - sender and theirs.names - ours.words - sender)


def repeats(earlier: Entry, later: Entry) -> bool:
    """Return True if the later of a run's bills only reminds of the earlier."""
    if earlier.bills and later.bills:
        return not earlier.bills.isdisjoint(later.bills)
    is_soon = (later.day - earlier.day).days < _SHORTEST_PERIOD
    return earlier.has_sum_of(later) and (
        is_soon or (later.is_reminder and not earlier.is_reminder)
    )


def runs_of(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Sort one sender's charges, given oldest first, into runs. A purchase is in none."""
    runs: list[list[Entry]] = []
    for entry in entries:
        if entry.money and not entry.is_purchase:
            fitting = [run for run in runs if _may_follow(run, entry)]
            likeness = [_likeness(run[-1], entry) for run in fitting]
            if fitting and likeness.count(max(likeness)) == 1:
                fitting[likeness.index(max(likeness))].append(entry)
            else:
                runs.append([entry])
    return runs


def price_change(run: Sequence[Entry]) -> PriceChange | None:
    """Return how the last charge of a run differs from the one before, if that is notable."""
    *earlier, entry = run
    if not _recurs(entry, earlier) or (earlier and earlier[-1].has_sum_of(entry)):
        return None
    before = entry.notice.stated_before
    if not before and earlier and _is_comparable(earlier[-1], entry):
        before = earlier[-1].notice.amount
    old, new = read_money(before), entry.money
    if not (old and new and old.cents):
        return None
    past = [each.money.cents for each in earlier if each.money]
    is_steady = len(past) > 1 and len(set(past[-3:])) == 1
    is_fixed = is_steady or entry.has(Trait.RENEWAL, Trait.NEW_PRICE)
    if not is_fixed and len(set(past)) >= _FEWEST_REGULAR and min(past) <= new.cents <= max(past):
        return None  # It goes up and down with the seasons.
    share = (new.cents - old.cents) / old.cents
    is_notable = (_NOTABLE_IF_FIXED if is_fixed else _NOTABLE) <= abs(share) < _UNBELIEVABLE
    return PriceChange(round(100 * share), before) if is_notable else None


def rhythm_of(run: Sequence[Entry]) -> Rhythm | None:
    """Return the rhythm of a run whose last three bills came at even steps of whole months."""
    bills: list[Entry] = []
    for entry in run:
        if entry.notice.kind is not Kind.RECEIPT and not (bills and repeats(bills[-1], entry)):
            bills.append(entry)
    bills = bills[-_FEWEST_REGULAR:]
    steps = {_months_between(one.sent_on, other.sent_on) for one, other in pairwise(bills)}
    months = steps.pop() if len(steps) == 1 and len(bills) == _FEWEST_REGULAR else None
    return Rhythm(months, bills) if months else None


def _may_follow(run: Sequence[Entry], entry: Entry) -> bool:
    last = run[-1]
    if any(are_for_different_things(each, entry) for each in run[-2:]):
        return False
    if last.has_sum_of(entry) or last.bills & entry.bills or entry.has(Trait.NEW_PRICE):
        return True
    alike = [each for each in run if each.notice.kind is entry.notice.kind] or [last]
    return (entry.day - alike[-1].day).days >= _SHORTEST_PERIOD


def _likeness(last: Entry, entry: Entry) -> tuple[int, ...]:
    stated = read_money(entry.notice.stated_before)
    return (
        len(last.accounts & entry.accounts),
        last.has_sum_of(entry) or stated == last.money,
        len(last.services & entry.services) + len(last.notice.names & entry.notice.names),
        bool(_months_between(last.sent_on, entry.sent_on)),
        last.notice.kind is entry.notice.kind,
    )


def _recurs(entry: Entry, earlier: Sequence[Entry]) -> bool:
    """Return False for a one-off job or payment, whose sum has nothing to do with the last."""
    if entry.has(Trait.CARD_STATEMENT):
        return False
    if entry.has(Trait.RECURRING, Trait.RENEWAL):
        return True
    is_periodic = bool(earlier and _months_between(earlier[-1].sent_on, entry.sent_on))
    if entry.notice.kind is Kind.RECEIPT:
        is_steady = len(earlier) > 1 and earlier[-1].has_sum_of(earlier[-2])
        return bool(entry.services) or (is_steady and is_periodic)
    is_taken = entry.notice.kind is Kind.AUTOMATIC and bool(earlier)
    return is_periodic or is_taken or bool(entry.services or entry.accounts)


def _is_comparable(last: Entry, entry: Entry) -> bool:
    if last.bills & entry.bills or (entry.notice.kind, last.notice.kind) == (
        Kind.RECEIPT,
        Kind.BILL,
    ):
        return False  # A fee on a late bill, or a payment towards one.
    # A yearly sum that comes a few months after the last is for another policy.
    is_early = entry.has(Trait.YEARLY) and (entry.day - last.day).days < 300
    return not is_early or bool(last.accounts & entry.accounts and last.has(Trait.YEARLY))


def _months_between(one: date, other: date) -> int | None:
    for months, slack in _PERIODS.items():
        if abs((one + relativedelta(months=months) - other).days) <= slack:
            return months
    return None
