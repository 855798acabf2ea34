"""Keep mails waiting when they cannot be judged yet. Nothing here sleeps."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from assistant_site.core.history import exclusive
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from mail_app.imap.login import MailboxError
from mail_app.models import Account, Batch, Mail
from mail_app.parsing import Message
from mail_app.queries import waiting_mails
from mail_app.texts import read_messages
from mail_app.wording import problem_words

MOST_FAILURES = 3
_SHORTEST_WAIT = timedelta(minutes=5)


def read_or_postpone(user: User, mails: Sequence[Mail]) -> dict[int, Message] | None:
    """With its server out of reach, all of an account's mail waits for the account's next check."""
    try:
        return read_messages(mails)
    except MailboxError as error:
        now = timezone.now()
        with exclusive():
            for account in Account.objects.filter(mail=mails[0]):
                until = max(account.next_check_at, now + _SHORTEST_WAIT)
                waiting_mails(now).filter(account=account).update(judge_at=until)
                Batch.objects.create(
                    owner=user,
                    size=len(mails),
                    outcome=Batch.Outcome.FAILED,
                    reason=one_line(
                        f"{account}: {problem_words(error.problem, error.detail)}", 400
                    ),
                )
        return None
