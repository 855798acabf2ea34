"""What the mailbox already knows about a sender, and how far that lets it be trusted."""

from dataclasses import dataclass
from enum import Enum, auto

from mail_app.judge.origin import Authentication

# A domain that has written this often, for this long, was not made for the occasion.
_LONG_KNOWN_DAYS, _LONG_KNOWN_MAILS = 60, 3


@dataclass(frozen=True, slots=True)
class SenderHistory:
    """A sender's past in one owner's mail. The default is that nothing is known.

    `days_known` and `mails_before` count the earlier mail from the sender's domain, or on free
    mail from its address. `usual_domain` is another domain from which the shown name has come so
    far. `is_established` says that the mailbox has enough history for a stranger to stand out.
    """

    was_written_to: bool = False
    days_known: int = 0
    mails_before: int = 0
    usual_domain: str = ""
    is_established: bool = False


class SenderStanding(Enum):
    WRITTEN_TO = auto()
    LONG_KNOWN = auto()
    UNKNOWN = auto()
    STRANGER = auto()  # A first mail, in a mailbox whose senders are mostly known.
    NAMESAKE = auto()  # It bears a name that has so far come from another domain.


def standing_of(history: SenderHistory, authentication: Authentication) -> SenderStanding:
    """Return the sender's standing. Anyone can forge an address, so trust needs more than that."""
    if history.was_written_to and authentication is not Authentication.FAILED:
        return SenderStanding.WRITTEN_TO
    if history.days_known >= _LONG_KNOWN_DAYS and history.mails_before >= _LONG_KNOWN_MAILS:
        is_proven = authentication is Authentication.PASSED
        return SenderStanding.LONG_KNOWN if is_proven else SenderStanding.UNKNOWN
    if history.usual_domain:
        return SenderStanding.NAMESAKE
    if history.is_established and not history.mails_before:
        return SenderStanding.STRANGER
    return SenderStanding.UNKNOWN
