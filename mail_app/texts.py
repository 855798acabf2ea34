"""Get a mail's text, from what an import kept or from its server. Nothing here stores any."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused
from mail_app.imap.client import Mailbox, connect
from mail_app.imap.login import MailboxError, Problem
from mail_app.models import KeptText, Mail
from mail_app.parsing import Address, Message
from mail_app.storing import understand
from mail_app.wording import problem_words


class NoText(Refused):
    """Says why a mail's text cannot be had."""


def read_message(mail: Mail) -> Message:
    try:
        message = read_messages([mail]).get(mail.pk)
    except MailboxError as error:
        raise NoText(problem_words(error.problem, error.detail)) from None
    if message:
        return message
    if mail.account:
        raise NoText(_("It is no longer on the server: it was deleted, or can’t be found there."))
    raise NoText(_("Its text was wiped, or its account was removed."))


def read_messages(mails: Sequence[Mail]) -> dict[int, Message]:
    """Those that can still be read, of one account's mails. Raises MailboxError for the server."""
    found = {
        kept.pk: Message.from_record(kept.record, kept.text)
        for kept in KeptText.objects.filter(mail__in=[mail.pk for mail in mails])
    }
    missing = [mail for mail in mails if mail.pk not in found]
    if missing and (account := missing[0].account):
        with connect(account.login()) as mailbox:
            found |= {mail.pk: message for mail in missing if (message := _find(mailbox, mail))}
    return found


def envelope(mail: Mail) -> Message:
    """What is still known of a mail whose text is gone."""
    return Message(
        mail.identity,
        mail.message_id,
        Address(mail.sender_name, mail.sender),
        mail.subject,
        mail.sent_at if mail.is_dated else None,
        attachments=tuple(mail.attachments),
    )


def _find(mailbox: Mailbox, mail: Mail) -> Message | None:
    for folder, uid in _places(mailbox, mail):
        try:
            mailbox.open(folder)
            for each in [uid] if uid else mailbox.uids_of(mail.message_id):
                message = (filed := mailbox.fetch(each)) and understand(filed)
                # A UID or a Message-ID may be reused.
                if isinstance(message, Message) and message.identity == mail.identity:
                    return message
        except MailboxError as error:
            if error.problem != Problem.REFUSED:
                raise
    return None


def _places(mailbox: Mailbox, mail: Mail) -> Iterator[tuple[str, int | None]]:
    """Where it was last seen; then, by its Message-ID, All Mail and every other folder."""
    if mail.uid:
        yield mail.folder, mail.uid
    if mail.message_id:
        for folder in sorted(mailbox.folders(), key=lambda folder: not folder.holds_everything):
            yield folder.name, None
