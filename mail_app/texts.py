"""Get a mail's text, from what an import kept or from its server. Nothing here stores any."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused
from mail_app.finding import Finder
from mail_app.imap.login import MailboxError
from mail_app.models import KeptText, Mail
from mail_app.parsing import Address, Message
from mail_app.visits import visit_for_a_person
from mail_app.wording import problem_words


class NoText(Refused):
    """Says why a mail's text cannot be had."""


class TextGone(NoText):
    """The text is known to be gone, so trying again later would not help."""


def read_message(mail: Mail) -> Message:
    try:
        message = read_messages([mail]).get(mail.pk)
    except MailboxError as error:
        raise NoText(problem_words(error.problem, error.detail)) from None
    if message:
        return message
    if mail.account:
        raise TextGone(_("It is no longer on the server: it was deleted, or can’t be found there."))
    raise TextGone(_("Its text was wiped, or its account was removed."))


def read_messages(mails: Sequence[Mail]) -> dict[int, Message]:
    """Return those of one account's mails that are not gone, for a person who is waiting.

    Raises MailboxError if the server fails.
    """
    found = kept_messages(mails)
    missing = [mail for mail in mails if mail.pk not in found]
    if missing and (account := missing[0].account):
        with visit_for_a_person(account) as mailbox:
            finder = Finder(mailbox)
            found |= {mail.pk: message for mail in missing if (message := finder.find(mail))}
    return found


def kept_messages(mails: Sequence[Mail]) -> dict[int, Message]:
    return {
        kept.pk: Message.from_record(kept.record, kept.text)
        for kept in KeptText.objects.filter(mail__in=[mail.pk for mail in mails])
    }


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
