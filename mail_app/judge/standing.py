"""How far a sender can be taken at its word, and how much time it allows."""

import re

from mail_app.judge import disguises
from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence, once
from mail_app.judge.origin import Authentication

_AT_ONCE_DAYS, _HURRIED_DAYS, _UNHURRIED_DAYS = 1, 3, 7
_ACCOUNT_NUMBER = re.compile(
    r"(?:account|customer|policy|member|ending|kunden|vertrags|лицев|договор|户号|尾号)\D{0,12}\d{4}"
)


@once
def knows_the_reader(evidence: Evidence) -> bool:
    """By name, or by the number of an account."""
    return evidence.names_the_reader or bool(_ACCOUNT_NUMBER.search(evidence.reading.folded))


def is_unproven(evidence: Evidence) -> bool:
    lacks_proof = evidence.authentication in (Authentication.FAILED, Authentication.ABSENT)
    return lacks_proof or (evidence.junk and not knows_the_reader(evidence))


@once
def is_plainly_disguised(evidence: Evidence) -> bool:
    message = evidence.message
    return (
        disguises.has_bait_domain(message)
        or disguises.replies_go_elsewhere(message)
        or disguises.is_company_on_free_mail(message)
        or disguises.has_throw_away_mailbox(message)
    )


@once
def is_disguised(evidence: Evidence) -> bool:
    """Honest senders show the lesser signs too, but they know whom they write to."""
    if is_plainly_disguised(evidence):
        return True
    message = evidence.message
    is_odd = (
        disguises.has_padded_domain(message)
        or disguises.name_is_unlike_domain(message)
        or (disguises.links_lead_elsewhere(message) and not evidence.is_mailing)
    )
    return is_odd and not knows_the_reader(evidence)


def is_in_doubt(evidence: Evidence) -> bool:
    return is_unproven(evidence) or is_disguised(evidence)


def wants_it_at_once(evidence: Evidence) -> bool:
    return _allows_at_most(evidence, _AT_ONCE_DAYS)


def is_hurried(evidence: Evidence) -> bool:
    return _allows_at_most(evidence, _HURRIED_DAYS)


def allows_a_week(evidence: Evidence) -> bool:
    return (_days_given(evidence) or 0) >= _UNHURRIED_DAYS


def _allows_at_most(evidence: Evidence, days: int) -> bool:
    given = _days_given(evidence)
    return evidence.reading.says(Cue.URGENCY) if given is None else given <= days


def _days_given(evidence: Evidence) -> int | None:
    due, sent_at = evidence.due, evidence.message.sent_at
    return (due.day - sent_at.date()).days if due and sent_at else None
