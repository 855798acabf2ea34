"""Take waiting mails to a judge, a batch at a time, and record what it says."""

from django.utils import timezone

from assistant_site.core.models import User
from mail_app.judging.built_in import judge_built_in
from mail_app.judging.model import judge_by_model
from mail_app.judging.waiting import MOST_FAILURES, read_or_postpone
from mail_app.models import Mail
from mail_app.queries import model_for, waiting_mails

_KEPT_PER_BATCH = 250
_FETCHED_PER_BATCH = 25  # These are downloaded, so a dropped connection should cost little.


def judge_batch(user: User | None = None) -> int | None:
    """Counts the mails that were judged. None means that none can be judged now."""
    due = waiting_mails(timezone.now())
    if user:
        due = due.filter(owner=user)
    if (first := due.select_related("owner", "account").first()) is None:
        return None
    alike = due.filter(owner=first.owner, account=first.account).select_related("account")
    model = model_for(first.owner, first.account)
    with first.owner.localised():
        if model and first.failures < MOST_FAILURES:
            return judge_by_model(first.owner, alike.filter(failures=first.failures), model)
        if model:
            alike = alike.filter(failures__gte=MOST_FAILURES)
        mails: list[Mail] = list(alike[: _FETCHED_PER_BATCH if first.account else _KEPT_PER_BATCH])
        messages = read_or_postpone(first.owner, mails)
        return 0 if messages is None else judge_built_in(first.owner, mails, messages)


def judge_all(user: User) -> int:
    judged = 0
    while (count := judge_batch(user)) is not None:
        judged += count
    return judged
