"""What the mailbox already knows about a sender, and how far that lets it be trusted."""

from dataclasses import dataclass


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
