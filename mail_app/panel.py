"""The Mail section of Today."""

from datetime import timedelta
from typing import Any

from django.db.models import F
from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.core.web import Request
from mail_app import queries
from mail_app.judge import Mark

FIRST_ROWS = 3
MOST_FOLDED_ROWS = 30  # The fold lists the candidates, which no other section shows.
RECENT = timedelta(weeks=1)


def context(request: Request) -> dict[str, Any]:
    return contents(request.user)


def contents(user: User) -> dict[str, Any]:
    in_order = (F("task__due_on").asc(nulls_last=True), "-sent_at", "-pk")
    needing = list(
        queries.mails_needing(user)
        .order_by(*in_order)
        .values_list("pk", "is_backlog", "task", named=True)
    )
    fresh = [mail for mail in needing if not mail.is_backlog]
    if len(needing) - len(fresh) <= FIRST_ROWS:
        fresh = needing  # So few are no flood, and are shown like any others.
    listed = fresh[:FIRST_ROWS]
    if listed and listed[-1].task:
        listed += [mail for mail in fresh if mail.task][FIRST_ROWS : FIRST_ROWS + MOST_FOLDED_ROWS]
    mails = queries.visible_mails(user)
    found = mails.order_by().in_bulk([mail.pk for mail in listed])
    rows = [found[mail.pk] for mail in listed if mail.pk in found]
    recent = mails.filter(sent_at__gte=timezone.now() - RECENT)
    accounts = list(queries.visible_accounts(user))
    return {
        "count": len(fresh),
        "backlog": len(needing) - len(fresh),
        "mails": rows[:FIRST_ROWS],
        "folded": rows[FIRST_ROWS:],
        "more": max(len(fresh) - FIRST_ROWS, 0),
        "has_unlisted": len(fresh) > len(rows),
        "quiet": recent.filter(mark=Mark.NEITHER).count(),
        "junked": recent.filter(mark=Mark.SCAM, is_junk=True).count(),
        "waiting": mails.filter(mark="").count(),
        "troubled": [each for each in accounts if each.problem and not each.is_paused],
        "checked_at": min((each.checked_at for each in accounts if each.checked_at), default=None),
        "offer": queries.latest_offer(user),
        "is_new": not accounts and not mails.exists(),
    }
