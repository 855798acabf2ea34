"""The two ways to connect to an account's server: in the background, or for a waiting person."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from assistant_site.core import waiting
from assistant_site.core.private_addresses import NeedsLeave, contacting
from mail_app.models import Account
from mail_app.sources.imap import client
from mail_app.sources.imap.connection import Patience
from mail_app.sources.imap.login import MailboxError, Problem


@contextmanager
def visit(account: Account, patience: Patience | None = None) -> Iterator[client.Mailbox]:
    """Log in, at an address that the account's owner may contact. Raises MailboxError."""
    login = account.login()
    with ExitStack() as stack:
        try:
            with contacting(account.owner, f"{account.host}:{account.port}"):
                connecting = client.connect(login, patience or client.IN_BACKGROUND)
                mailbox = stack.enter_context(connecting)
        except NeedsLeave:
            raise MailboxError(Problem.PRIVATE) from None
        yield mailbox


@contextmanager
def visit_for_a_person(account: Account) -> Iterator[client.Mailbox]:
    """Log in for a short visit, which holds up no other request. Raises MailboxError."""
    try:
        with (
            waiting.room.waiting_on(
                (account.owner_id, account.mailbox), member_id=account.owner_id
            ),
            visit(account, client.FOR_A_PERSON) as mailbox,
        ):
            yield mailbox
    except waiting.Crowded:
        raise MailboxError(Problem.CROWDED) from None
