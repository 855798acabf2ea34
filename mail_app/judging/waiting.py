"""Keep mails waiting when they cannot be judged yet. Nothing here sleeps."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from assistant_site.core.history import exclusive
from assistant_site.core.text.clipping import one_line
from mail_app.finding import Finder
from mail_app.imap.client import Mailbox
from mail_app.imap.login import MailboxError
from mail_app.models import Account, Batch, Mail
from mail_app.models.accounts import AFTER_NEXT_CHECK
from mail_app.parsing import Message
from mail_app.texts import kept_messages
from mail_app.visits import visit
from mail_app.wording import problem_words

MOST_FAILURES = 3


@dataclass
class Ready:
    """Mails that can be judged. One without a message is known to be gone."""

    mails: list[Mail]
    messages: dict[int, Message]


def read_or_postpone(mails: Sequence[Mail]) -> Ready:
    """Read mails of one account. Those that its server fails to deliver wait for its next check.

    So only the checks try a server that is down, and their back-off, or a pause, holds here too.
    """
    kept = kept_messages(mails)
    account = next((mail.account for mail in mails if mail.pk not in kept), None)
    if account is None:
        return Ready(list(mails), kept)
    ready = Ready([mail for mail in mails if mail.pk in kept], kept)
    try:
        with visit(account) as mailbox:
            _download(account, mailbox, [mail for mail in mails if mail.pk not in kept], ready)
    except MailboxError as error:
        unread = Mail.objects.exclude(pk__in=[mail.pk for mail in ready.mails])
        _postpone(account, unread, error)
    return ready


def _download(account: Account, mailbox: Mailbox, mails: list[Mail], ready: Ready) -> None:
    finder, refusals = Finder(mailbox), {}
    while mails:
        mail = mails.pop(0)
        try:
            message = finder.find(mail)
        except MailboxError as error:
            if not error.is_refusal:
                _note_unreadable(account, mail)
                raise
            refusals[mail.pk] = error
        else:
            ready.mails.append(mail)
            if message:
                ready.messages[mail.pk] = message
        if mailbox.is_time_to_leave:
            now = timezone.now()  # The others need not wait for a model's lease to run out.
            Mail.objects.filter(pk__in=[each.pk for each in mails], judge_at__gt=now).update(
                judge_at=now
            )
            break
    if refusals:
        _postpone(account, Mail.objects.filter(pk__in=refusals), next(iter(refusals.values())))


def _note_unreadable(account: Account, mail: Mail) -> None:
    """Leave a mail that broke the connection to the checks, or it would head every later batch."""
    with exclusive():
        cursor = account.cursors.filter(folder=mail.folder).first()
        if cursor and mail.uid and mail.uid not in cursor.unreadable_uids:
            cursor.unreadable_uids.append(mail.uid)
            cursor.save(update_fields=["unreadable_uids"])


def _postpone(account: Account, mails: QuerySet[Mail], error: MailboxError) -> None:
    reason = one_line(f"{account}: {problem_words(error.problem, error.detail)}", 400)
    with exclusive():
        count = mails.filter(account=account, judge_at__lt=AFTER_NEXT_CHECK).update(
            judge_at=AFTER_NEXT_CHECK
        )
        batches = Batch.objects.filter(owner=account.owner_id)
        if count and reason != batches.values_list("reason", flat=True).first():
            Batch.objects.create(
                owner_id=account.owner_id, size=count, outcome=Batch.Outcome.FAILED, reason=reason
            )
