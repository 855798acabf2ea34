"""Get a stored mail's text: from what an import kept, or from its server, wherever it is there."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import cached_property

from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused
from mail_app.labels import problem_words
from mail_app.message import Address, Message
from mail_app.models import KeptText, Mail
from mail_app.sources.files import FiledMail
from mail_app.sources.imap.client import Mailbox, ServerFolder
from mail_app.sources.imap.login import MailboxError, Problem
from mail_app.sources.storage import stored_identity, understand, with_attachments_read
from mail_app.sources.visiting import visit_for_a_person

# A sender wrote the Message-ID, so only a plain part of it is sought.
_PLAIN = re.compile(r"[A-Za-z0-9<>@._+=$-]+")
_NOBODYS_ID = "<no-such-mail@forenoon.invalid>"
_MOST_NAMESAKES = 20
_MOST_SCANNED = 5000  # The newest of a folder, where a mail that is moved there lands.
_SCANNED_AT_ONCE = 500
_ZONE_MARGIN = timedelta(days=2)
_NOT_FOR_US = ("[NONEXISTENT]", "[NOPERM]")


class NoText(Refused):
    """Says why a mail's text cannot be had."""


class TextGone(NoText):
    """The text is known to be gone, so trying again later would not help."""


class Finder:
    """Looks for mails during one visit, and remembers what it learns about the server."""

    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox = mailbox
        self._searches_headers: bool | None = None
        self._headers: defaultdict[str, dict[int, str]] = defaultdict(dict)

    def find(self, mail: Mail) -> Message | None:
        """Return what `fetch` finds, with its attachments read."""
        found = self.fetch(mail)
        return with_attachments_read(*found) if found else None

    def fetch(self, mail: Mail) -> tuple[Message, FiledMail] | None:
        """Return the mail, or None if every folder has answered without it.

        Raises MailboxError if the server refused to look somewhere that the mail may be.
        """
        doubt = None
        if mail.uid:
            try:
                self._mailbox.open(mail.folder)
                if found := self._among([mail.uid], mail):
                    return found
            except MailboxError as error:
                if error.problem != Problem.REFUSED:
                    raise
                is_listed = any(folder.name == mail.folder for folder in self._folders)
                doubt = error if is_listed else None
        for folder in self._folders:
            try:
                self._mailbox.open(folder.name)
                if found := self._among(self._candidates(folder.name, mail), mail):
                    return found
            except MailboxError as error:
                if not error.is_refusal:
                    raise
                if not any(code in error.detail for code in _NOT_FOR_US):
                    doubt = error
        if doubt:
            raise doubt
        return None

    @cached_property
    def _folders(self) -> list[ServerFolder]:
        """Return the server's folders, with All Mail first."""
        return sorted(self._mailbox.folders(), key=lambda folder: not folder.holds_everything)

    def _among(self, uids: Iterable[int], mail: Mail) -> tuple[Message, FiledMail] | None:
        for uid in uids:
            filed = self._mailbox.fetch(uid)
            message = filed and understand(filed)
            # A UID or a Message-ID may be reused.
            if (
                filed
                and isinstance(message, Message)
                and stored_identity(mail.owner_id, message) == mail.identity
            ):
                return message, filed
        return None

    def _candidates(self, folder: str, mail: Mail) -> list[int]:
        """Return the UIDs in the open folder that may be this mail, newest first."""
        sought = _plain_part(mail.message_id)
        if self._searches_headers is None:
            self._searches_headers = self._try_searching_headers()
        if sought and self._searches_headers:
            uids = self._mailbox.search("HEADER", "Message-ID", sought)
        else:
            headers = self._scan(folder, self._sent_near(mail)[-_MOST_SCANNED:])
            uids = [
                uid
                for uid, header in headers.items()
                if sought in header and (sought or not _plain_part(header.partition(":")[2]))
            ]
        return sorted(uids, reverse=True)[:_MOST_NAMESAKES]

    def _try_searching_headers(self) -> bool | None:
        """Return True if the server can search headers, or None if this folder cannot tell.

        Mail.ru refuses such a search, QQ answers with every mail, and others answer with none.
        """
        last = self._mailbox.last_uid()
        if not last:
            return None
        header = self._mailbox.message_id_headers([last]).get(last, "")
        known = _plain_part(header.partition(":")[2])
        if not known:
            return None
        try:
            finds_a_mail = last in self._mailbox.search("HEADER", "Message-ID", known)
            return finds_a_mail and not self._mailbox.search("HEADER", "Message-ID", _NOBODYS_ID)
        except MailboxError as error:
            if error.problem != Problem.REFUSED:
                raise
            return False

    def _sent_near(self, mail: Mail) -> list[int]:
        """Return the mails of about this one's date, or all if the server cannot search."""
        if not (mail.is_dated and self._searches_headers):
            return self._mailbox.uids(after=0)
        since, before = mail.sent_at.date() - _ZONE_MARGIN, mail.sent_at.date() + _ZONE_MARGIN
        sent = self._mailbox.search("SENTSINCE", since, "SENTBEFORE", before)
        # A mail without a date of its own was stored with the day of its arrival.
        arrived = self._mailbox.search("SINCE", since, "BEFORE", before)
        return sorted({*sent, *arrived})

    def _scan(self, folder: str, uids: list[int]) -> dict[int, str]:
        known = self._headers[folder]
        unknown = [uid for uid in uids if uid not in known]
        for start in range(0, len(unknown), _SCANNED_AT_ONCE):
            known |= self._mailbox.message_id_headers(unknown[start : start + _SCANNED_AT_ONCE])
        return {uid: known[uid] for uid in uids if uid in known}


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
    account = missing[0].account if missing else None
    if account:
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
    """Return a message of what is still known of a mail whose text is gone."""
    return Message(
        mail.identity,
        mail.message_id,
        Address(mail.sender_name, mail.sender),
        mail.subject,
        mail.sent_at if mail.is_dated else None,
        attachments=tuple(mail.attachments),
    )


def _plain_part(message_id: str) -> str:
    return max(_PLAIN.findall(message_id), key=len, default="")
