"""The Mail section of Today."""

from collections.abc import Mapping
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
    needing, backlog = _needing(user)
    ids = list(needing)[:FIRST_ROWS]
    if ids and needing[ids[-1]]:
        with_tasks = [pk for pk, task_id in needing.items() if task_id]
        ids += with_tasks[FIRST_ROWS : FIRST_ROWS + MOST_FOLDED_ROWS]
    mails = queries.visible_mails(user)
    found = mails.order_by().in_bulk(ids)
    rows = [found[pk] for pk in ids if pk in found]
    recent = mails.filter(sent_at__gte=timezone.now() - RECENT)
    accounts = list(queries.visible_accounts(user))
    return {
        "count": len(needing),
        "backlog": backlog,
        "mails": rows[:FIRST_ROWS],
        "folded": rows[FIRST_ROWS:],
        "more": max(len(needing) - FIRST_ROWS, 0),
        "has_unlisted": len(needing) > len(rows),
        "quiet": recent.filter(mark=Mark.NEITHER).count(),
        "junked": recent.filter(mark=Mark.SCAM, is_junk=True).count(),
        "waiting": mails.filter(mark="").count(),
        "troubled": [each for each in accounts if each.problem and not each.is_paused],
        "checked_at": min((each.checked_at for each in accounts if each.checked_at), default=None),
        "offer": queries.latest_offer(user),
        "is_new": not accounts and not mails.exists(),
    }


def _needing(user: User) -> tuple[Mapping[int, int | None], int]:
    """The ids of the mails for Today, in order, with their tasks'; and the size of the backlog."""
    soonest = F("task__due_on").asc(nulls_last=True)
    in_order = queries.mails_needing(user).order_by(soonest, "-sent_at", "-pk")
    rows = in_order.values_list("pk", "task", "is_backlog")
    fresh = {pk: task_id for pk, task_id, is_backlog in rows if not is_backlog}
    if (backlog := len(rows) - len(fresh)) > FIRST_ROWS:
        return fresh, backlog
    return {pk: task_id for pk, task_id, _ in rows}, 0  # So few are no flood, and are shown too.
