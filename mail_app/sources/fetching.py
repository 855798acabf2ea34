"""Visit IMAP accounts and bring in their new mail.

A folder's cursor moves only in the transaction that stores the mails it passes, so after a crash
the next check carries on where this one stopped.
"""

from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import timedelta

from django.utils import timezone

from assistant_site.core import jobs
from assistant_site.core.text.clipping import one_line
from assistant_site.core.transactions import exclusive
from mail_app.conversations.answers import note_elsewhere, note_replies
from mail_app.models import Account, Cursor, Mail
from mail_app.models.accounts import LONGEST_FOLDER
from mail_app.models.mails import Elsewhere
from mail_app.sources.files import INBOX, FiledMail
from mail_app.sources.imap.client import Mailbox, ServerFolder
from mail_app.sources.imap.login import MailboxError, Problem
from mail_app.sources.sent import read_sent_folder
from mail_app.sources.storage import Arrival, read_arrival, set_flags, store
from mail_app.sources.visiting import visit

FIRST_REACH = timedelta(days=30)
MAILS_PER_VISIT = 200  # Of each folder. Then the account is due again at once.
MAILS_PER_TRANSACTION = 20
_WATCHED_MAILS = 500  # The newest of each folder, whose flags are read again.

CHECK_EVERY = timedelta(minutes=5)
_LONGEST_WAIT = 64 * CHECK_EVERY  # After failures the wait doubles, to a little over five hours.
_LOGIN_FIELDS = ("sealed_password", "port", "security", "username", "app_id", "tenant")


@dataclass
class Check:
    """What one visit to a server brought."""

    added: int = 0
    has_advanced: bool = False  # A cursor has moved on, so the next visit has less to do.
    has_more: bool = False
    error: MailboxError | None = None
    answered: set[str] = field(default_factory=set)  # Message-IDs.
    gone: list[Mail] = field(default_factory=list)  # They have left the folder where they were.


def check_account(account: Account) -> Check:
    """Fetch an account's new mail and plan its next check. A failure is noted, not raised."""
    check = Check()
    try:
        with visit(account) as mailbox:
            _read_account(account, mailbox, check)
    except MailboxError as error:
        check.error = error
    _note_what_was_done(account, check)
    _schedule(account, check)
    return check


def list_folders(account: Account, mailbox: Mailbox) -> list[ServerFolder]:
    """Return the server's folders, and keep them on the account for its form to offer."""
    folders = [
        folder
        for folder in mailbox.folders()
        if len(folder.name) <= LONGEST_FOLDER and folder.name == one_line(folder.name)
    ]
    account.server_folders = [asdict(folder) for folder in folders]
    Account.objects.filter(pk=account.pk).update(server_folders=account.server_folders)
    return folders


def _read_account(account: Account, mailbox: Mailbox, check: Check) -> None:
    folders = list_folders(account, mailbox)
    is_first = account.checked_at is None
    if is_first:  # The judge should know the owner's correspondents before their mail.
        try:
            check.has_more = read_sent_folder(account, mailbox, folders, check.answered)
        except MailboxError as error:
            if not error.is_refusal:  # The connection is lost, so the inbox needs another visit.
                check.has_more = True
                return
    _read_chosen_folders(account, mailbox, folders, check)
    # Last, since whatever breaks the connection every time must not hold up new mail.
    with suppress(MailboxError):
        _retry_unreadable(account, mailbox, check)
    if not is_first:
        with suppress(MailboxError):
            check.has_more |= read_sent_folder(account, mailbox, folders, check.answered)


def _read_chosen_folders(
    account: Account, mailbox: Mailbox, folders: list[ServerFolder], check: Check
) -> None:
    junk = [folder.name for folder in folders if folder.is_junk]
    if account.junk_folder:
        junk.append(account.junk_folder)
    names = dict.fromkeys(account.folders or [INBOX, *junk])
    account.cursors.exclude(folder__in=names).delete()
    refusals = []
    for name in sorted(names, key=junk.__contains__):  # A mail in both places ends up as junk.
        if check.has_advanced and mailbox.is_time_to_leave:
            check.has_more = True
            break
        try:
            _read_folder(account, mailbox, name, check, is_junk=name in junk)
        except MailboxError as error:
            if not error.is_refusal:
                raise
            refusals.append(error)
            check.error = MailboxError(Problem.NO_FOLDER, name)
    if len(refusals) == len(names) and refusals[-1].problem == Problem.UNAVAILABLE:
        raise refusals[-1]


def _read_folder(
    account: Account, mailbox: Mailbox, name: str, check: Check, *, is_junk: bool
) -> None:
    cursor = _open(account, mailbox, name, is_junk)
    uids = _new_uids(mailbox, cursor)
    if uids:
        _fetch_while_there_is_time(mailbox, cursor, uids, check)
        check.has_advanced = True
        check.has_more |= cursor.last_uid < uids[-1]
    _refresh_flags(mailbox, cursor, check)


def _retry_unreadable(account: Account, mailbox: Mailbox, check: Check) -> None:
    for cursor in account.cursors.all():
        if cursor.unreadable_uids and mailbox.open(cursor.folder) == cursor.uid_validity:
            _fetch_while_there_is_time(mailbox, cursor, cursor.unreadable_uids, check)


def _open(account: Account, mailbox: Mailbox, name: str, is_junk: bool) -> Cursor:
    uid_validity = mailbox.open(name)
    old = account.cursors.filter(folder=name, mailbox=account.mailbox).first()
    if old and old.uid_validity == uid_validity:
        if old.is_junk != is_junk:
            old.is_junk = is_junk
            old.save(update_fields=["is_junk"])
        return old
    # Any UIDs from before mean nothing now. What is found again keeps its judgement and lessons.
    since = timezone.now() - FIRST_REACH
    fresh_after = account.checked_at - timedelta(days=1) if old and account.checked_at else None
    values = {
        "is_junk": is_junk,
        "mailbox": account.mailbox,
        "uid_validity": uid_validity,
        "last_uid": 0,
        "backlog_since": min(since, fresh_after or since).date(),
        "backlog_until_uid": mailbox.last_uid(),
        "fresh_after": fresh_after,
        "unreadable_uids": [],
    }
    with exclusive():
        Mail.objects.filter(account=account, folder=name).update(uid=None)
        return account.cursors.update_or_create(folder=name, defaults=values)[0]


def _new_uids(mailbox: Mailbox, cursor: Cursor) -> list[int]:
    later = mailbox.uids(after=max(cursor.last_uid, cursor.backlog_until_uid))
    if cursor.last_uid >= cursor.backlog_until_uid:
        return later
    recent = mailbox.uids(after=cursor.last_uid, since=cursor.backlog_since)
    return [uid for uid in recent if uid <= cursor.backlog_until_uid] + later


def _fetch_while_there_is_time(
    mailbox: Mailbox, cursor: Cursor, uids: list[int], check: Check
) -> None:
    """Fetch at least one of the mails, however slow the server is."""
    for start in range(0, min(len(uids), MAILS_PER_VISIT), MAILS_PER_TRANSACTION):
        _fetch(mailbox, cursor, uids[start : start + MAILS_PER_TRANSACTION], check)
        if mailbox.is_time_to_leave:
            return


def _fetch(mailbox: Mailbox, cursor: Cursor, uids: list[int], check: Check) -> None:
    """Fetch and store some mails. One that cannot be had is noted, to be tried again."""
    arrivals: list[Arrival] = []
    unreadable = list(cursor.unreadable_uids)
    dropped = None
    for uid in uids:
        cursor.last_uid = max(cursor.last_uid, uid)
        unreadable = [other for other in unreadable if other != uid]
        try:
            arrivals += _read(mailbox, cursor, uid)
        except MailboxError as error:
            unreadable.append(uid)
            if not error.is_refusal:
                dropped = error
        if dropped or mailbox.is_time_to_leave:
            break
    cursor.unreadable_uids = unreadable
    with exclusive():
        check.added += store(cursor.account.owner, arrivals)
        cursor.save(update_fields=["last_uid", "unreadable_uids"])
    if dropped:
        raise dropped


def _read(mailbox: Mailbox, cursor: Cursor, uid: int) -> list[Arrival]:
    filed = mailbox.fetch(uid)
    if filed is None:
        return []
    arrival = read_arrival(
        cursor.account.owner,
        filed,
        account=cursor.account,
        uid=uid,
        in_junk_folder=cursor.is_junk,
        is_backlog=_is_backlog(cursor, uid, filed),
    )
    if not isinstance(arrival, Arrival):
        raise MailboxError(Problem.REFUSED)
    return [arrival]


def _is_backlog(cursor: Cursor, uid: int, filed: FiledMail) -> bool:
    arrived_at = filed.filed_at or timezone.now()
    if uid > cursor.backlog_until_uid:
        return arrived_at < timezone.now() - FIRST_REACH  # Old mail that was moved here.
    return cursor.fresh_after is None or arrived_at < cursor.fresh_after


def _refresh_flags(mailbox: Mailbox, cursor: Cursor, check: Check) -> None:
    """Read the flags of the newest mails again, which tell what is junk, answered or gone."""
    here = Mail.objects.filter(account=cursor.account, folder=cursor.folder, uid__isnull=False)
    read = ("folder", "uid", "flags", "is_junk", "done_elsewhere")
    watched = here.order_by("-uid").only(*read)[:_WATCHED_MAILS]
    by_uid = {mail.uid: mail for mail in watched if mail.uid}
    found = mailbox.flags(list(by_uid))
    for uid, flags in found.items():
        if uid in by_uid:
            changed = set_flags(by_uid[uid], flags, cursor.is_junk)
            by_uid[uid].save(update_fields=changed)
    answered = here.filter(uid__gte=min(by_uid, default=0), flags__icontains=r"\Answered")
    note_elsewhere(cursor.account.owner, answered, Elsewhere.REPLIED)
    missing = {uid for uid, mail in by_uid.items() if uid not in found and not mail.done_elsewhere}
    if missing and not cursor.is_junk:  # A provider empties that folder unasked.
        missing -= set(mailbox.uids(after=min(missing) - 1))
        check.gone += [by_uid[uid] for uid in missing]


def _note_what_was_done(account: Account, check: Check) -> None:
    """Note replies and archiving. A mail that was found in another chosen folder has only moved."""
    note_replies(account.owner, check.answered)
    for mail in check.gone:
        unmoved = Mail.objects.filter(pk=mail.pk, folder=mail.folder, uid=mail.uid)
        note_elsewhere(account.owner, unmoved, Elsewhere.PUT_AWAY)


def _schedule(account: Account, check: Check) -> None:
    now, error = timezone.now(), check.error
    if error is None or error.problem == Problem.NO_FOLDER:
        account.checked_at, account.failures = now, 0
        account.release_waiting_mails()
    else:
        # Waiting for a manager's leave troubles no server, so it does not lengthen the wait.
        account.failures = 0 if error.problem == Problem.PRIVATE else account.failures + 1
        check.has_more = False
    later = jobs.retry_at(account.failures + 1, first=CHECK_EVERY, longest=_LONGEST_WAIT)
    # Settings that were typed meanwhile are not to blame, and are tried at once.
    tried = {name: getattr(account, name) for name in _LOGIN_FIELDS}
    Account.objects.filter(pk=account.pk, **tried).update(
        checked_at=account.checked_at,
        next_check_at=now if check.has_more else later,
        is_claimed=False,
        failures=account.failures,
        problem=error.problem if error else "",
        problem_detail=one_line(error.detail, 200) if error else "",
    )
