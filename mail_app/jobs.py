"""The worker's jobs: fetching each account's mail, and judging it."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q, QuerySet

from assistant_site.core import jobs
from mail_app.judge.batches import judge_batch
from mail_app.models import Account
from mail_app.queries import mails_to_judge
from mail_app.sources.fetching import check_account
from mail_app.sources.imap.login import Problem
from mail_app.upgrade import unreviewed_mails

FETCH_LEASE = timedelta(minutes=5)  # Longer than any visit.

MailSource = tuple[int, int | None]
"""The id of a member, and that of their account or None for their imported mail."""


def fetch_is_due() -> bool:
    return _due_accounts().exists()


def accounts_to_fetch() -> list[int]:
    return list(_due_accounts().values_list("pk", flat=True))


def fetch(account_id: int | None = None) -> None:
    """Check this account, or the one that has waited longest, unless it has just been claimed."""
    account = _due_accounts().filter(Q(pk=account_id) if account_id else Q()).first()
    if account is None:
        return
    row = Account.objects.filter(pk=account.pk, is_paused=False)
    if jobs.claim(row, "next_check_at", FETCH_LEASE, is_claimed=True):
        check_account(account)


def fetch_is_stalled() -> bool:
    """Return True if the latest check of some account had to be cut off."""
    return _active_accounts().filter(problem=Problem.TIMED_OUT).exists()


def judge_is_due() -> bool:
    return mails_to_judge().exists() or unreviewed_mails().exists()


def sources_to_judge() -> list[MailSource]:
    waiting, unreviewed = (
        mails.order_by().values_list("owner", "account")
        for mails in (mails_to_judge(), unreviewed_mails())
    )
    return list(waiting.union(unreviewed))


def judge(source: MailSource | None = None) -> None:
    """Judge a batch from this source, or from the one whose turn it is."""
    judge_batch(Q(owner=source[0], account=source[1]) if source else Q())


def longest_judging() -> timedelta:
    """Return more time than it can take to download a batch and have a model answer."""
    model = settings.LANGUAGE_MODEL
    return 2 * FETCH_LEASE + timedelta(seconds=model.timeout_seconds if model else 0)


def _active_accounts() -> QuerySet[Account]:
    return Account.objects.filter(is_paused=False, owner__is_active=True)


def _due_accounts() -> QuerySet[Account]:
    return jobs.due(_active_accounts(), "next_check_at").order_by("next_check_at")
