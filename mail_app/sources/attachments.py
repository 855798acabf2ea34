"""Get a stored mail's attachments: from what an import kept, or from its server."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from assistant_site.core.errors import Missing, Refused
from assistant_site.core.files import store
from mail_app.labels import problem_words
from mail_app.message import AttachedFile, files_of
from mail_app.models import KeptFile, Mail
from mail_app.sources.imap.login import MailboxError
from mail_app.sources.texts import Finder
from mail_app.sources.visiting import visit_for_a_person


def read_attachments(mail: Mail, positions: Collection[int]) -> list[AttachedFile]:
    """Return the files at these places in a mail's `attachments`. Raises Missing or Refused."""
    wanted = sorted(set(positions))
    if not all(0 <= position < len(mail.attachments) for position in wanted):
        raise Missing
    files = {}
    for kept in KeptFile.objects.filter(mail=mail, position__in=wanted):
        with store.open_bytes(kept) as content:
            files[kept.position] = AttachedFile(kept.name, content.read())
    if len(files) < len(wanted):
        files = dict(enumerate(files_of(_download(mail))))
    if not files.keys() >= set(wanted):
        raise Missing
    return [files[position] for position in wanted]


def _download(mail: Mail) -> bytes:
    if mail.account is None:
        raise Refused(_("This attachment was not kept, or its account was removed."))
    try:
        with visit_for_a_person(mail.account) as mailbox:
            found = Finder(mailbox).fetch(mail)
    except MailboxError as error:
        raise Refused(problem_words(error.problem, error.detail)) from None
    if found is None:
        raise Refused(_("It is no longer on the server: it was deleted, or can’t be found there."))
    _message, filed = found
    return filed.raw
