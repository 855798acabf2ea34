"""Decide whether mails from one sender ask for the same thing, so that one task serves them all.

That takes positive evidence, and nothing that tells them apart. In doubt they stay separate, since
a second suggestion costs a click and a hidden bill costs more.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from functools import cached_property

from mail_app.particulars import Particulars, is_reminder, read_particulars, says_overdue, topic_of

# A reminder moves the day a little. Next month's bill, for the same amount, moves it more.
MOST_DAYS_APART = 21
MOST_JOINED = 20  # Each mail is compared with all that a task has, so that must stay bounded.


class Link(StrEnum):
    """The evidence on which mails are joined, strongest first."""

    BILL = "bill"
    THREAD = "thread"
    REFERENCE = "reference"
    SUBJECT = "subject"


@dataclass(frozen=True)
class Request:
    """What one mail asks for."""

    subject: str
    message_id: str
    sent_at: datetime
    due_on: date
    quoted: Particulars

    @cached_property
    def reminds(self) -> bool:
        return is_reminder(self.subject)

    @cached_property
    def topic(self) -> str:
        return topic_of(self.subject)

    @cached_property
    def is_about_its_bill(self) -> bool:
        """True if the subject shows that the bill's number is not only quoted in passing."""
        in_subject = read_particulars(self.subject, "")
        names_it = bool(in_subject and in_subject.bills)
        return names_it or self.reminds or says_overdue(self.subject, "")


def choose_task(
    request: Request, tasks: Mapping[int, Sequence[Request]]
) -> tuple[int, Link] | None:
    """Return the id of the task to join, and why. `tasks` gives all the mails of each.

    A request that fits two tasks equally well joins neither.
    """
    links = {task_id: link_to_all(request, members) for task_id, members in tasks.items()}
    for link in Link:
        if fitting := [task_id for task_id, found in links.items() if found is link]:
            return (fitting[0], link) if len(fitting) == 1 else None
    return None


def link_to_all(request: Request, members: Sequence[Request]) -> Link | None:
    """Return the best evidence that ties a request to a task's mails, if it fits them all."""
    if len(members) >= MOST_JOINED:
        return None
    pairs = [sorted([member, request], key=_turn) for member in members]
    if any(_differ(earlier, later) for earlier, later in pairs):
        return None
    links = {_link(earlier, later) for earlier, later in pairs}
    if len(members) > 1:
        links.discard(Link.SUBJECT)  # A second such reminder may be about a second child.
    return next((link for link in Link if link in links), None)


def _turn(request: Request) -> tuple[datetime, bool]:
    return request.sent_at, request.reminds


def _differ(earlier: Request, later: Request) -> bool:
    ours, theirs = earlier.quoted, later.quoted
    return (
        _sums_differ(earlier, later)
        or _are_unequal(ours.bills, theirs.bills)
        or _are_unequal(ours.references, theirs.references)
        or _each_has_its_own(ours.codes, theirs.codes)
        or _each_has_its_own(ours.accounts, theirs.accounts)
        or (_each_has_its_own(ours.names, theirs.names) and not ours.bills & theirs.bills)
    )


def _sums_differ(earlier: Request, later: Request) -> bool:
    """A reminder may leave out how the total was made up, but may name no new sum."""
    ours, theirs = earlier.quoted.sums, later.quoted.sums
    if not _are_unequal(ours, theirs):
        return False
    total = max(ours, key=lambda each: (Decimal(each.split()[0]), each))
    return not (earlier.sent_at < later.sent_at and theirs < ours and total in theirs)


def _link(earlier: Request, later: Request) -> Link | None:
    """Return the evidence that ties two requests which do not differ."""
    ours, theirs = earlier.quoted, later.quoted
    if abs((later.due_on - earlier.due_on).days) > MOST_DAYS_APART:
        return None
    same_day = earlier.due_on == later.due_on
    same_sum = bool(ours.sums and theirs.sums)
    same_topic = bool(earlier.topic) and earlier.topic == later.topic
    is_reply = earlier.message_id in theirs.replies_to or later.message_id in ours.replies_to
    if ours.bills & theirs.bills:
        # Next month's request may well begin "Thank you for paying invoice 8001".
        is_same = same_day or same_topic or is_reply or later.is_about_its_bill
        return Link.BILL if is_same else None
    if _each_has_its_own(ours.numbers, theirs.numbers):
        return None  # These may be references, under a word that is not known here.
    if is_reply and (later.reminds or (same_topic and (same_day or same_sum))):
        return Link.THREAD
    chases_payment = same_sum and later.reminds and not earlier.reminds
    repeats = same_day and (later.reminds or same_topic)
    same_reference = (ours.bills | ours.references) & (theirs.bills | theirs.references)
    if same_reference and (chases_payment or repeats):
        return Link.REFERENCE
    return Link.SUBJECT if chases_payment and same_topic else None


def _are_unequal(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return bool(ours and theirs) and ours != theirs


def _each_has_its_own(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return bool(ours - theirs and theirs - ours)
