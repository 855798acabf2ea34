"""The worker's jobs. The web process asks whether they are due, so the rest is imported late."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from mail_app.models import Account
from mail_app.queries import waiting_mails
from mail_app.sources.imap.login import Problem

FETCH_LEASE = timedelta(minutes=5)  # Longer than any visit.

Source = tuple[int, int | None]
"""The id of a member, and that of their account or None for their imported mail."""


def fetch_is_due() -> bool:
    return _due_accounts().exists()


def accounts_to_fetch() -> list[int]:
    return list(_due_accounts().values_list("pk", flat=True))


def fetch(account_id: int | None = None) -> None:
    """Check this account, or the one that has waited longest, unless it has just been claimed."""
    from mail_app.sources.fetching import check_account

    account = _due_accounts().filter(Q(pk=account_id) if account_id else Q()).first()
    lease = {"next_check_at": timezone.now() + FETCH_LEASE, "is_claimed": True}
    if account and _due_accounts().filter(pk=account.pk).update(**lease):
        check_account(account)


def fetch_is_stalled() -> bool:
    """Return True if the latest check of some account had to be cut off."""
    return _active_accounts().filter(problem=Problem.TIMED_OUT).exists()


def judge_is_due() -> bool:
    return waiting_mails(timezone.now()).exists()


def sources_to_judge() -> list[Source]:
    return list(waiting_mails(timezone.now()).order_by().values_list("owner", "account").distinct())


def judge(source: Source | None = None) -> None:
    """Judge a batch from this source, or from the one whose turn it is."""
    from mail_app.judge.batches import judge_batch

    judge_batch(Q(owner=source[0], account=source[1]) if source else Q())


def longest_judging() -> timedelta:
    """Return more time than it can take to download a batch and have a model answer."""
    model = settings.LANGUAGE_MODEL
    return 2 * FETCH_LEASE + timedelta(seconds=model.timeout_seconds if model else 0)


def _active_accounts() -> QuerySet[Account]:
    return Account.objects.filter(is_paused=False, owner__is_active=True)


def _due_accounts() -> QuerySet[Account]:
    return _active_accounts().filter(next_check_at__lte=timezone.now()).order_by("next_check_at")
