"""Sign an account in with Microsoft. Like passwords, its tokens are not in the history."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone
from django.utils.translation import gettext

from assistant_site.core import waiting
from assistant_site.core.errors import Refused
from assistant_site.core.history import Outcome
from assistant_site.core.models import User
from assistant_site.core.queries import find
from mail_app.labels import problem_words
from mail_app.models import Account
from mail_app.queries import visible_accounts
from mail_app.sources import oauth
from mail_app.sources.imap.login import MailboxError


def begin_sign_in(*, user: User, account_id: int, redirect_uri: str) -> oauth.SignIn:
    with _asking_issuer(user, account_id) as account:
        return oauth.begin(
            account.registration, address=account.username, redirect_uri=redirect_uri
        )


def finish_sign_in(
    *, user: User, account_id: int, sign_in: oauth.SignIn, returned_to: str | None = None
) -> Outcome[Account]:
    """Store the account's tokens, and have it checked at once.

    `returned_to` is where the link led back to. Without it, the person has typed the code.
    """
    with _asking_issuer(user, account_id) as account:
        if returned_to is None:
            tokens = oauth.finish_by_code(account.registration, sign_in)
        else:
            tokens = oauth.finish_by_link(account.registration, sign_in, returned_to=returned_to)
    Account.objects.filter(pk=account.pk).update(
        sealed_tokens=account.seal_tokens(tokens),
        next_check_at=timezone.now(),
        failures=0,
        problem="",
        problem_detail="",
    )
    return Outcome(account, gettext("Signed in. Checking “%(name)s”") % {"name": account.name})


@contextmanager
def _asking_issuer(user: User, account_id: int) -> Iterator[Account]:
    account = find(visible_accounts(user).exclude(app_id=""), account_id)
    try:
        with waiting.room.waiting_on((user.pk, account.mailbox), member_id=user.pk):
            yield account
    except MailboxError as error:
        raise Refused(problem_words(error.problem, error.detail)) from None
