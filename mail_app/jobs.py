"""The worker's jobs. The web process asks whether they are due, so the rest is imported late."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from mail_app.models import Account
from mail_app.queries import waiting_mails

_FETCH_LEASE = timedelta(minutes=5)


def fetch_is_due() -> bool:
    return _due_accounts().exists()


def fetch() -> None:
    """Check the account that has waited longest, unless another worker has just claimed it."""
    from mail_app.fetching import check_account

    account = _due_accounts().order_by("next_check_at").first()
    lease = {"next_check_at": timezone.now() + _FETCH_LEASE, "is_claimed": True}
    if account and _due_accounts().filter(pk=account.pk).update(**lease):
        check_account(account)


def judge_is_due() -> bool:
    return waiting_mails(timezone.now()).exists()


def judge() -> None:
    from mail_app.judging import judge_batch

    judge_batch()


def _due_accounts() -> QuerySet[Account]:
    return Account.objects.filter(
        is_paused=False, owner__is_active=True, next_check_at__lte=timezone.now()
    )
