"""Note whom the owner has written to and what they have answered, from the headers of sent mail.

Nothing else of it is kept.
"""

from collections.abc import Iterable, Sequence
from email.message import Message
from email.parser import BytesHeaderParser
from email.policy import compat32
from email.utils import getaddresses

from assistant_site.core.text.clipping import one_line
from assistant_site.core.transactions import exclusive
from mail_app.conversations.news import is_forward
from mail_app.joins import message_ids
from mail_app.message import header_text
from mail_app.models import Account, Correspondent
from mail_app.senders import LONGEST_KEY
from mail_app.sources.imap.client import Mailbox, ServerFolder

MAILS_PER_VISIT = 2000
_MAILS_AT_ONCE = 250
_MOST_HEADER_BYTES = 32 * 1024
_HEADERS = (
    "FROM",
    "TO",
    "CC",
    "AUTO-SUBMITTED",
    "X-AUTOREPLY",
    "SUBJECT",
    "IN-REPLY-TO",
    "REFERENCES",
)


def recipients(raw: bytes) -> set[str]:
    """Return the addresses in To and Cc.

    An automatic reply has none, since any stranger can draw one. Nor does the writer's own address
    count, which is the one that scams most often forge.
    """
    head = _parse(raw)
    if _is_automatic(head):
        return set()

    def addresses(*names: str) -> set[str]:
        values = [one_line(str(value)) for name in names for value in head.get_all(name, [])]
        return {address.lower() for value in values for _name, address in getaddresses([value])}

    try:
        found = addresses("to", "cc") - addresses("from")
    except RecursionError:  # Comments nested without end.
        return set()
    return {address for address in found if "@" in address and len(address) <= LONGEST_KEY}


def replied_to(raw: bytes) -> set[str]:
    """Return the Message-IDs of the mails that this one answers. A forward answers none."""
    head = _parse(raw)
    if _is_automatic(head) or is_forward(header_text(one_line(str(head.get("subject", ""))))):
        return set()
    return set(message_ids(one_line(f"{head.get('in-reply-to', '')} {head.get('references', '')}")))


def note_correspondents(owner_id: int, account: Account | None, addresses: Iterable[str]) -> None:
    rows = [Correspondent(owner_id=owner_id, account=account, address=each) for each in addresses]
    Correspondent.objects.bulk_create(rows, ignore_conflicts=True)


def read_sent_folder(
    account: Account, mailbox: Mailbox, folders: Sequence[ServerFolder], answered: set[str]
) -> bool:
    """Read what was sent since the last visit, then older mail, newest first.

    The Message-IDs that it replies to are added to `answered`. Return True if some is left for the
    next visit. Raises MailboxError.
    """
    sent = [folder for folder in folders if folder.is_sent]
    if not sent:
        return False
    folder = max(sent, key=lambda folder: folder.is_marked_sent).name
    place = f"{account.mailbox} {mailbox.open(folder)} {folder}"
    if place in account.sent_uids_read:
        low, high = account.sent_uids_read[place]
    else:
        high = mailbox.last_uid()
        low = high + 1
    older = mailbox.search("UID", f"1:{low - 1}") if low > 1 else []
    unread = mailbox.uids(after=high) + older[::-1]
    for start in range(0, len(unread), _MAILS_AT_ONCE):
        if start >= MAILS_PER_VISIT or (start and mailbox.is_time_to_leave):
            return True
        uids = unread[start : start + _MAILS_AT_ONCE]
        heads = mailbox.headers(uids, _HEADERS).values()
        addresses = {address for head in heads for address in recipients(head)}
        answered.update(*map(replied_to, heads))
        low, high = min(low, *uids), max(high, *uids)
        account.sent_uids_read = {place: [low, high]}
        with exclusive():
            if Account.objects.filter(pk=account.pk).update(sent_uids_read=account.sent_uids_read):
                note_correspondents(
                    account.owner_id, account, addresses - {account.username.lower()}
                )
    return False


def _parse(raw: bytes) -> Message:
    return BytesHeaderParser(policy=compat32).parsebytes(raw[:_MOST_HEADER_BYTES])


def _is_automatic(head: Message) -> bool:
    return str(head.get("auto-submitted", "no")).strip().lower() != "no" or "x-autoreply" in head
