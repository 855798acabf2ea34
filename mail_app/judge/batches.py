"""Take waiting mails to a judge, a batch at a time, and record what it says."""

from itertools import accumulate

from django.db.models import Q
from django.db.models.functions import Length

from assistant_site.core.models import User
from mail_app.judge.llm_batches import judge_by_model
from mail_app.judge.queue import MOST_FAILURES, judge_built_in, read_or_postpone
from mail_app.models import KeptText, Mail
from mail_app.queries import mails_to_judge, model_for
from mail_app.upgrade import review_old_mails

_KEPT_PER_BATCH = 250
_CHARACTERS_PER_BATCH = 8_000_000
_FETCHED_PER_BATCH = 25  # These are downloaded, so a dropped connection should cost little.


def judge_batch(among: Q) -> int | None:
    """Judge a batch of these mails, and count them. None means that none can be judged now."""
    review_old_mails()
    due = mails_to_judge().filter(among)
    first = due.select_related("owner", "account").first()
    if first is None:
        return None
    alike = due.filter(owner=first.owner, account=first.account).select_related("account")
    model = model_for(first.owner, first.account)
    with first.owner.localised():
        if model and first.failures < MOST_FAILURES:
            return judge_by_model(first.owner, alike.filter(failures=first.failures), model)
        if model:
            alike = alike.filter(failures__gte=MOST_FAILURES)
        mails: list[Mail] = list(alike[: _FETCHED_PER_BATCH if first.account else _KEPT_PER_BATCH])
        ready = read_or_postpone(_fitting_in_memory(mails))
        return judge_built_in(first.owner, ready.mails, ready.messages) if ready.mails else 0


def judge_all(user: User) -> int:
    judged = 0
    while (count := judge_batch(Q(owner=user))) is not None:
        judged += count
    return judged


def _fitting_in_memory(mails: list[Mail]) -> list[Mail]:
    """Return the first of the mails, as many as have little enough kept text between them."""
    kept = KeptText.objects.filter(mail__in=mails)
    sizes = dict(kept.annotate(size=Length("text")).values_list("mail", "size"))
    totals = accumulate(sizes.get(mail.pk, 0) for mail in mails)
    return mails[: max(1, sum(total <= _CHARACTERS_PER_BATCH for total in totals))]
