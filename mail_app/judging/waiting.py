"""Keep mails waiting when they cannot be judged yet. Nothing here sleeps."""

from collections.abc import Sequence

from assistant_site.core.history import exclusive
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from mail_app.imap.login import MailboxError
from mail_app.models import Account, Batch, Mail
from mail_app.models.accounts import AFTER_NEXT_CHECK
from mail_app.parsing import Message
from mail_app.texts import read_messages
from mail_app.wording import problem_words

MOST_FAILURES = 3


def read_or_postpone(user: User, mails: Sequence[Mail]) -> dict[int, Message] | None:
    """With its server out of reach, an account's mail waits until a check of it succeeds.

    So only the checks try that server, and their back-off, or a pause, holds for judging too.
    """
    try:
        return read_messages(mails)
    except MailboxError as error:
        with exclusive():
            for account in Account.objects.filter(mail=mails[0]):
                waiting = Mail.objects.filter(account=account).exclude(judge_at=None)
                waiting.update(judge_at=AFTER_NEXT_CHECK)
                Batch.objects.create(
                    owner=user,
                    size=len(mails),
                    outcome=Batch.Outcome.FAILED,
                    reason=one_line(
                        f"{account}: {problem_words(error.problem, error.detail)}", 400
                    ),
                )
        return None
