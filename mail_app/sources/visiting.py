"""Log in to an account's server, with its password or with tokens that are kept fresh."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from assistant_site.core import waiting
from assistant_site.core.private_addresses import NeedsLeave, contacting
from mail_app.models import Account
from mail_app.sources import oauth
from mail_app.sources.imap import client
from mail_app.sources.imap.client import Mailbox
from mail_app.sources.imap.connection import Patience
from mail_app.sources.imap.login import MailboxError, Problem

# Dovecot, for one, answers a revoked token as if it were itself unavailable.
_WORTH_A_NEW_TOKEN = (Problem.TOKEN, Problem.UNAVAILABLE)


@contextmanager
def visit(account: Account, patience: Patience | None = None) -> Iterator[Mailbox]:
    """Log in, at an address that the account's owner may contact. Raises MailboxError."""
    patience = patience or client.IN_BACKGROUND
    with ExitStack() as stack:
        may_renew = bool(account.app_id)
        if may_renew and account.tokens().have_expired:
            _renew_tokens(account)
            may_renew = False
        try:
            mailbox = _log_in(account, patience, stack)
        except MailboxError as error:
            if not (may_renew and error.problem in _WORTH_A_NEW_TOKEN):
                raise
            _renew_tokens(account)
            mailbox = _log_in(account, patience, stack)
        yield mailbox


@contextmanager
def visit_for_a_person(account: Account) -> Iterator[Mailbox]:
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


def _log_in(account: Account, patience: Patience, stack: ExitStack) -> Mailbox:
    login = account.login()
    try:
        with contacting(account.owner, f"{account.host}:{account.port}"):
            return stack.enter_context(client.connect(login, patience))
    except NeedsLeave:
        raise MailboxError(Problem.PRIVATE) from None


def _renew_tokens(account: Account) -> None:
    """Store new tokens, or forget revoked ones. Those of a sign-in made meanwhile are kept."""
    unchanged = Account.objects.filter(pk=account.pk, sealed_tokens=account.sealed_tokens)
    try:
        tokens = oauth.renew(account.registration, account.tokens())
    except MailboxError as error:
        if error.problem == Problem.SIGN_IN and unchanged.update(sealed_tokens=""):
            account.sealed_tokens = ""
        raise
    account.sealed_tokens = account.seal_tokens(tokens)
    unchanged.update(sealed_tokens=account.sealed_tokens)
