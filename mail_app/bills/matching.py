"""Decide which bill a receipt pays, and which task or series a bill or a receipt is about.

An offer for the wrong task is worse than none, so each choice needs evidence and no contradiction.
"""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from mail_app.bills.patterns import Entry
from mail_app.bills.reading import Kind, Trait
from mail_app.bills.words import found_in, has, is_processor, plain_words, telling_words
from mail_app.joins import differ
from mail_app.judge.words import concept_names
from mail_app.senders import name_key
from mail_app.sums import sums_in

Key = TypeVar("Key")
_RESEMBLES = 80  # Out of 100: "citywater" and "citywatre".
_LOOK_ALIKES = {"vv": "w", "rn": "m", "0": "o", "1": "l", "i": "l"}
_SHORTEST_NAME = 4
_OTHER_ACTIONS = frozenset({"imperative", "call", "book", "reply", "cancel", "hand_in", "expiry"})


def bills_paid_by(receipt: Entry, bills: Sequence[Entry]) -> list[Entry]:
    """Return the bill that a receipt pays, or several if it quotes and covers them all.

    Of bills that nothing tells apart, the one that fell due first is paid first.
    """
    fitting = [bill for bill in bills if _may_pay(receipt, bill)]
    quoted = list({bill.bills: bill for bill in fitting if bill.bills & receipt.bills}.values())
    total = sum(bill.money.cents for bill in quoted if bill.money)
    if len(quoted) > 1 and receipt.money and receipt.money.cents >= total:
        return quoted
    fitting.sort(key=lambda bill: (bill.day, bill.mail_id))
    return [max(fitting, key=lambda bill: _likeness(receipt, bill))] if fitting else []


def is_from_a_processor(entry: Entry) -> bool:
    is_known = "@" not in entry.site and is_processor(entry.site.partition(".")[0])
    return is_known and not entry.notice.is_unproven


def poses_as(entry: Entry, site: str, name: str) -> bool:
    """Return True if a mail from elsewhere has this sender's name, or a domain like theirs."""
    from rapidfuzz import fuzz

    if entry.site == site or is_from_a_processor(entry):
        return False
    ours = (name_key(entry.sender_name), _label(entry.site))
    return any(
        fuzz.partial_ratio(one, other, processor=_as_seen) >= _RESEMBLES
        for one in ours
        for other in (name_key(name), _label(site))
        if min(len(one), len(other)) >= _SHORTEST_NAME or one == other != ""
    )


def best_named(entry: Entry, texts: Mapping[Key, str]) -> list[Key]:
    """Return the tasks or series whose text names this charge best, if any names it at all."""
    scores = {key: _evidence(entry, text) for key, text in texts.items()}
    best = max(scores.values(), default=0)
    return [key for key, score in scores.items() if score == best > 0]


def _may_pay(receipt: Entry, bill: Entry) -> bool:
    if differ(receipt.bills, bill.bills):
        return False
    is_quoted = bool((receipt.bills | receipt.references) & bill.bills)
    if not is_quoted and (
        receipt.sent_on < bill.sent_on or differ(receipt.services, bill.services)
    ):
        return False
    if receipt.site != bill.site:
        shared = bill.sender_words & _words_of(receipt)
        is_named = 2 * len(shared) > len(bill.sender_words) or bool(
            (shared or not bill.sender_words) and receipt.services & bill.services
        )
        is_honest = not (
            receipt.notice.is_unproven or poses_as(receipt, bill.site, bill.sender_name)
        )
        is_for_it = is_quoted or is_named or bool(_numbers(receipt) & _numbers(bill))
        return is_honest and is_for_it and receipt.has_sum_of(bill)
    if differ(receipt.accounts, bill.accounts) and not is_quoted:
        return False
    if receipt.money and bill.money:
        is_more = receipt.money.currency == bill.money.currency and receipt.money > bill.money
        return receipt.has_sum_of(bill) or (is_quoted and (is_more or receipt.has(Trait.IN_FULL)))
    return is_quoted


def _likeness(receipt: Entry, bill: Entry) -> tuple[int, ...]:
    ours, theirs = receipt.notice, bill.notice
    return (
        len((receipt.bills | receipt.references) & bill.bills),
        len(_numbers(receipt) & _numbers(bill)),
        receipt.site == bill.site,
        len(receipt.services & bill.services) + len(ours.names & theirs.names),
        len(ours.months & theirs.months),
    )


def _evidence(entry: Entry, text: str) -> int:
    """Return by how much a task's words speak for this charge more than against it."""
    words = plain_words(text)
    services, own = found_in("services", words), set(telling_words(words))
    sums = sums_in(text)
    has_its_sum = any(entry.money and entry.money.equals(each) for each in sums)
    is_other_sum = bool(sums) and not has_its_sum and entry.notice.kind is Kind.RECEIPT
    if is_other_sum or differ(services, entry.services) or (entry.is_purchase and not has_its_sum):
        return 0
    named, shared = own & entry.sender_words, own & _words_of(entry)
    against = len(own - shared) + len(services - entry.services)
    if not (has("paying", words) or sums):
        # "Rent" and "City Water" are bills. "Water the plants" and "Call City Water" are not.
        is_an_order = bool(words) and bool(concept_names(words[0]) & _OTHER_ACTIONS)
        if against or is_an_order or not (named or services):
            return 0
    is_odd_sum = has_its_sum and bool(entry.money and entry.money.cents % 100)
    points = (
        len(shared) + len(named) + 2 * len(services & entry.services) + has_its_sum + is_odd_sum
    )
    # "Pay Dave Smith" is not for Dave Marsh, but "Pay the rent to Jones" is the rent.
    needed = 2 + against - bool(services & entry.services and against)
    return points - against if points >= needed else 0


def _words_of(entry: Entry) -> frozenset[str]:
    return entry.notice.words | entry.sender_words


def _numbers(entry: Entry) -> frozenset[str]:
    return entry.bills | entry.references | entry.accounts


def _as_seen(name: str) -> str:
    for letters, letter in _LOOK_ALIKES.items():
        name = name.replace(letters, letter)
    return name


def _label(site: str) -> str:
    return name_key(site.partition("@" if "@" in site else ".")[0])
