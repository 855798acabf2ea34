"""The Mail section of Today."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.core.web import Request
from mail_app import queries
from mail_app.judge import Mark
from mail_app.offers.standing import standing_offers
from mail_app.urgency import for_today

RECENT = timedelta(weeks=1)


def context(request: Request) -> dict[str, Any]:
    return contents(request.user)


def contents(user: User) -> dict[str, Any]:
    needing, backlog = queries.needs_today(user)
    offers = standing_offers(user)
    stood_for = {each.offer.mail_id for each in offers if each.answers_mail}
    needing = [need for need in needing if need.id not in stood_for]
    first = [need.id for need in for_today(needing, user.today())]
    mails = queries.visible_mails(user)
    found = mails.order_by().in_bulk(first)
    recent = mails.filter(sent_at__gte=timezone.now() - RECENT)
    accounts = list(queries.visible_accounts(user))
    return {
        "count": len(needing) + len(offers),
        "backlog": backlog,
        "mails": [found[pk] for pk in first if pk in found],
        "more": len(needing) - len(first),
        "quiet": recent.filter(mark=Mark.NEITHER).count(),
        "junked": recent.filter(mark=Mark.SCAM, is_junk=True).count(),
        "waiting": mails.filter(mark="").count(),
        "troubled": [each for each in accounts if each.problem and not each.is_paused],
        "checked_at": min((each.checked_at for each in accounts if each.checked_at), default=None),
        "offers": offers,
        "rejudging": queries.latest_rejudging(user),
        "is_new": not (found or accounts or mails.exists()),
    }
