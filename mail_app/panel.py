"""The Mail section of Today."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, Q
from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.core.queries import by_ids
from assistant_site.core.web import Request
from mail_app import queries
from mail_app.judge import Mark
from mail_app.offers.standing import offers_as_rows
from mail_app.urgency import for_today

RECENT = timedelta(weeks=1)


def context(request: Request) -> dict[str, Any]:
    return contents(request.user)


def contents(user: User) -> dict[str, Any]:
    needing, backlog = queries.needs_today(user)
    offers, stood_for = offers_as_rows(user)
    others = [need for need in needing if need.id not in stood_for]
    first = [need.id for need in for_today(others, user.today())]
    told = [need.id for need in needing if need.id in stood_for]
    mails = queries.visible_mails(user)
    found = by_ids(mails, told + first)
    recent = mails.filter(sent_at__gte=timezone.now() - RECENT)
    accounts = list(queries.visible_accounts(user))
    return {
        "count": len(others) + len(offers),
        "backlog": backlog,
        "mails": found,
        "more": len(others) - len(first),
        **recent.aggregate(
            quiet=Count("pk", filter=Q(mark=Mark.NEITHER)),
            junked=Count("pk", filter=Q(mark=Mark.SCAM, is_junk=True)),
        ),
        "waiting": mails.filter(mark="").count(),
        "troubled": [each for each in accounts if each.problem and not each.is_paused],
        "checked_at": min((each.checked_at for each in accounts if each.checked_at), default=None),
        "offers": offers,
        "stood_for": stood_for,
        "rejudging": queries.latest_rejudging(user),
        "is_new": not (found or accounts or mails.exists()),
    }
