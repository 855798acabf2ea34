"""The Mail section of Today."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, F, Q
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
    needing = queries.mails_needing(user)
    counts = needing.aggregate(count=Count("pk"), backlog=Count("pk", filter=Q(is_backlog=True)))
    if counts["backlog"] > FIRST_ROWS:
        needing = needing.filter(is_backlog=False)
        counts["count"] -= counts["backlog"]
    else:
        counts["backlog"] = 0  # So few are no flood, and are shown like any others.
    in_order = needing.order_by(F("task__due_on").asc(nulls_last=True), "-sent_at", "-pk")
    rows = list(in_order[:FIRST_ROWS]) if counts["count"] else []
    if counts["count"] > FIRST_ROWS and rows and rows[-1].task:
        rows += in_order.exclude(task=None)[FIRST_ROWS : FIRST_ROWS + MOST_FOLDED_ROWS]
    mails = queries.visible_mails(user)
    recent = mails.filter(sent_at__gte=timezone.now() - RECENT)
    accounts = list(queries.visible_accounts(user))
    return {
        **counts,
        "mails": rows[:FIRST_ROWS],
        "folded": rows[FIRST_ROWS:],
        "more": max(counts["count"] - FIRST_ROWS, 0),
        "has_unlisted": counts["count"] > len(rows),
        "quiet": recent.filter(mark=Mark.NEITHER).count(),
        "junked": recent.filter(mark=Mark.SCAM, is_junk=True).count(),
        "waiting": mails.filter(mark="").count(),
        "troubled": [each for each in accounts if each.problem and not each.is_paused],
        "checked_at": min((each.checked_at for each in accounts if each.checked_at), default=None),
        "offer": queries.latest_offer(user),
        "is_new": not accounts and not mails.exists(),
    }
