"""Sort a mail into one of a few built-in groups."""

from enum import StrEnum, auto

from mail_app.judge.assessment import Assessment
from mail_app.judge.facts import Fact
from mail_app.judge.words import concept_names

# A kind of mail that is filed under bills, but needs no task.
AUTOMATIC_PAYMENT = "automatic payment"
_LIKELY_ENOUGH = 0.2


class Group(StrEnum):
    BILLS = auto()
    RECEIPTS = auto()
    APPOINTMENTS = auto()
    PEOPLE = auto()
    ORDERS = auto()
    TRAVEL = auto()
    SCHOOL = auto()
    CLUBS = auto()
    HEALTH = auto()
    OFFICIAL = auto()
    HOME = auto()
    MONEY = auto()
    RENEWALS = auto()
    SECURITY = auto()
    OFFERS = auto()
    NEWSLETTERS = auto()
    LISTS = auto()
    SOCIAL = auto()
    NOTICES = auto()
    SCAMS = auto()


def kind_of(assessment: Assessment) -> str:
    """Return a group's key or `AUTOMATIC_PAYMENT`, or "" if the mail is of no clear kind."""
    if Fact.DISCUSSION in assessment.reading.facts:
        return Group.LISTS
    if "school" in concept_names(assessment.reading.message.sender.name):
        return Group.SCHOOL
    kind, chance = assessment.kind
    return kind if chance >= _LIKELY_ENOUGH else ""


def group_of(kind: str) -> Group | None:
    if kind == AUTOMATIC_PAYMENT:
        return Group.BILLS
    return Group(kind) if kind else None
