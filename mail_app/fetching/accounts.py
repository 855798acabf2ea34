"""Visit one account: which folders are read, and when the next visit is."""

from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from assistant_site.core.text.clipping import one_line
from mail_app.fetching.folders import Check, read_folder, retry_unreadable
from mail_app.files.filed import INBOX
from mail_app.imap.client import Mailbox, ServerFolder
from mail_app.imap.login import MailboxError, Problem
from mail_app.models import Account
from mail_app.models.accounts import LONGEST_FOLDER
from mail_app.visits import visit

CHECK_EVERY = timedelta(minutes=5)
_MOST_DOUBLINGS = 6  # After failures the wait grows, to a little over five hours.
_LOGIN_FIELDS = ("sealed_password", "port", "security", "username")


def check_account(account: Account) -> Check:
    """What goes wrong on the server is noted on the account, not raised."""
    check = Check()
    try:
        with visit(account) as mailbox:
            _read_chosen_folders(account, mailbox, check)
            # Last, since a mail that breaks the connection every time must not hold up new ones.
            with suppress(MailboxError):
                retry_unreadable(account, mailbox, check)
    except MailboxError as error:
        check.error = error
    _schedule(account, check)
    return check


def list_folders(account: Account, mailbox: Mailbox) -> list[ServerFolder]:
    """They are also kept on the account, for its form to offer."""
    folders = [
        folder
        for folder in mailbox.folders()
        if len(folder.name) <= LONGEST_FOLDER and folder.name == one_line(folder.name)
    ]
    account.server_folders = [asdict(folder) for folder in folders]
    Account.objects.filter(pk=account.pk).update(server_folders=account.server_folders)
    return folders


def _read_chosen_folders(account: Account, mailbox: Mailbox, check: Check) -> None:
    junk = [folder.name for folder in list_folders(account, mailbox) if folder.is_junk]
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
            read_folder(account, mailbox, name, check, is_junk=name in junk)
        except MailboxError as error:
            if not error.is_refusal:
                raise
            refusals.append(error)
            check.error = MailboxError(Problem.NO_FOLDER, name)
    if len(refusals) == len(names) and refusals[-1].problem == Problem.UNAVAILABLE:
        raise refusals[-1]


def _schedule(account: Account, check: Check) -> None:
    now, error = timezone.now(), check.error
    if error is None or error.problem == Problem.NO_FOLDER:
        account.checked_at, account.failures = now, 0
        account.release_waiting_mails()
    else:
        # Waiting for a manager's leave troubles no server, so it does not lengthen the wait.
        account.failures = 0 if error.problem == Problem.PRIVATE else account.failures + 1
        check.has_more = False
    wait = CHECK_EVERY * 2 ** min(account.failures, _MOST_DOUBLINGS)
    # Settings that were typed meanwhile are not to blame, and are tried at once.
    tried = {name: getattr(account, name) for name in _LOGIN_FIELDS}
    Account.objects.filter(pk=account.pk, **tried).update(
        checked_at=account.checked_at,
        next_check_at=now if check.has_more else now + wait,
        is_claimed=False,
        failures=account.failures,
        problem=error.problem if error else "",
        problem_detail=one_line(error.detail, 200) if error else "",
    )
