"""Sort a mail into one of a few built-in groups, by what it asks and what it is about."""

from enum import StrEnum, auto

from mail_app.judge import origin
from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence
from mail_app.judge.signals import Finding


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


_BY_SIGNAL: dict[str, Group] = {
    Cue.PAY: Group.BILLS,
    Cue.OVERDUE: Group.BILLS,
    Cue.PAYMENT_FAILED: Group.BILLS,
    Cue.AUTOPAY: Group.BILLS,
    Cue.PAID: Group.RECEIPTS,
    Cue.APPOINTMENT: Group.APPOINTMENTS,
    Cue.VISIT: Group.APPOINTMENTS,
    "names_an_hour": Group.APPOINTMENTS,
    "calendar_invitation": Group.APPOINTMENTS,
    Cue.TRAVEL: Group.TRAVEL,
    Cue.EXPIRY: Group.RENEWALS,
    Cue.COLLECT: Group.ORDERS,
    Cue.SHIPPED: Group.ORDERS,
    Cue.DISRUPTION: Group.HOME,
    Cue.SECURITY_CHANGE: Group.SECURITY,
    Cue.OFFER: Group.OFFERS,
    Cue.PITCH: Group.OFFERS,
    Cue.SALES_TALK: Group.OFFERS,
    Cue.AS_ASKED: Group.NOTICES,
    Cue.IF_IT_WAS_YOU: Group.SECURITY,
    "names_a_sum": Group.BILLS,
    Cue.COLD_SALES: Group.OFFERS,
    Cue.PROMOTED_EVENT: Group.OFFERS,
    Cue.NEWSLETTER: Group.NEWSLETTERS,
    Cue.APPEAL: Group.NEWSLETTERS,
    Cue.SOCIAL: Group.SOCIAL,
    Cue.SURVEY: Group.NOTICES,
    Cue.TERMS: Group.NOTICES,
    Cue.ROUTINE_NOTICE: Group.NOTICES,
    Cue.SERVICE_NEWS: Group.NOTICES,
    "auto_reply": Group.NOTICES,
    "away": Group.NOTICES,
    "bounce": Group.NOTICES,
}
_BY_TOPIC = {
    Cue.SCHOOL: Group.SCHOOL,
    Cue.CLUB: Group.CLUBS,
    Cue.HEALTH: Group.HEALTH,
    Cue.OFFICIAL: Group.OFFICIAL,
    Cue.HOME: Group.HOME,
    Cue.ORDER: Group.ORDERS,
    Cue.BILL: Group.BILLS,
    Cue.BANKING: Group.MONEY,
}
# A signal weaker than this is a passing phrase, not what the mail is.
_TELLING_POINTS = 1


def choose_group(evidence: Evidence, deciding: list[Finding]) -> Group | None:
    """`deciding` are the findings on the side that won."""
    if origin.is_discussion(evidence.message):
        return Group.LISTS
    named = evidence.sender_cues
    if Cue.SCHOOL in named:
        return Group.SCHOOL
    for finding in deciding:
        if finding.name in _BY_SIGNAL and abs(finding.points) >= _TELLING_POINTS:
            return _BY_SIGNAL[finding.name]
    if evidence.is_personal and Cue.ORGANISATION not in named and not named & _BY_TOPIC.keys():
        return Group.PEOPLE
    if origin.is_bulk(evidence.message):
        return Group.NEWSLETTERS
    strengths = {cue: evidence.reading.strength(cue) + (cue in named) for cue in _BY_TOPIC}
    topic = max(strengths, key=strengths.__getitem__)
    if strengths[topic] >= 1:
        return _BY_TOPIC[topic]
    if evidence.is_mailing:
        return Group.NEWSLETTERS
    return Group.NOTICES if origin.is_automatic(evidence.message) else None
