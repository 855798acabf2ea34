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
RECENT = timedelta(weeks=1)


def context(request: Request) -> dict[str, Any]:
    return contents(request.user)


def contents(user: User) -> dict[str, Any]:
    needing, backlog = _needing(user)
    mails, first = queries.visible_mails(user), needing[:FIRST_ROWS]
    found = mails.order_by().in_bulk(first)
    recent = mails.filter(sent_at__gte=timezone.now() - RECENT)
    accounts = list(queries.visible_accounts(user))
    return {
        "count": len(needing),
        "backlog": backlog,
        "mails": [found[pk] for pk in first if pk in found],
        "more": len(needing) - len(first),
        "quiet": recent.filter(mark=Mark.NEITHER).count(),
        "junked": recent.filter(mark=Mark.SCAM, is_junk=True).count(),
        "waiting": mails.filter(mark="").count(),
        "troubled": [each for each in accounts if each.problem and not each.is_paused],
        "checked_at": min((each.checked_at for each in accounts if each.checked_at), default=None),
        "offer": queries.latest_offer(user),
        "is_new": not (found or accounts or mails.exists()),
    }


def _needing(user: User) -> tuple[list[int], int]:
    """The ids of the mails for Today, in order, and the size of the backlog."""
    soonest = F("task__due_on").asc(nulls_last=True)
    in_order = queries.mails_needing(user).order_by(soonest, "-sent_at", "-pk")
    rows = in_order.values_list("pk", "is_backlog")
    fresh = [pk for pk, is_backlog in rows if not is_backlog]
    if (backlog := len(rows) - len(fresh)) > FIRST_ROWS:
        return fresh, backlog
    return [pk for pk, _ in rows], 0  # So few are no flood, and are shown too.
