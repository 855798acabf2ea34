"""Look up what an owner's earlier mail says about the senders of a batch, in four queries.

Time is counted by arrival, which a sender cannot choose, and mails that come close together count
as one. Each mail costs a few steps in an index, however much its sender has written.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from django.db.models import DateTimeField, Exists, ExpressionWrapper, OuterRef, QuerySet, Subquery

from assistant_site.core.models import User
from mail_app.judge import SenderHistory
from mail_app.models import Correspondent, Mail
from mail_app.models.mails import COUNTS_AS_HISTORY
from mail_app.senders import is_name_of

_APART = timedelta(weeks=1)
_LONG = timedelta(days=60)
_MOST_COUNTED = 3  # The first mail, the last, and one between them.
_ESTABLISHED_MAILS, _ESTABLISHED_AFTER = 50, timedelta(days=90)


def sender_histories(user: User, mails: Sequence[Mail]) -> dict[int, SenderHistory]:
    """Return the history of each mail's sender, as it was when the mail arrived."""
    past = Mail.objects.filter(COUNTS_AS_HISTORY, owner=user).order_by("arrived_at")
    addresses = {mail.sender.lower() for mail in mails}
    correspondents = Correspondent.objects.filter(owner=user, address__in=addresses)
    written_to = set(correspondents.values_list("address", flat=True))
    filled_at = past.values_list("arrived_at", flat=True)[_ESTABLISHED_MAILS - 1 :].first()
    by_id = {mail.pk: mail for mail in mails if mail.sender}
    histories = {mail.pk: SenderHistory() for mail in mails}
    namesakes = []
    for pk, first, last, has_middle, names_site in _earlier_mail(list(by_id), past):
        mail = by_id[pk]
        known_for = mail.arrived_at - (first or mail.arrived_at)
        count = 1 + (last - first >= _APART) + has_middle if first and last else 0
        histories[pk] = SenderHistory(
            was_written_to=mail.sender.lower() in written_to,
            days_known=known_for.days,
            mails_before=count,
            is_established=bool(filled_at and mail.arrived_at - filled_at >= _ESTABLISHED_AFTER),
        )
        is_long_known = known_for >= _LONG and count == _MOST_COUNTED
        is_elsewhere = names_site and names_site != mail.sender_site and not is_long_known
        if is_elsewhere and is_name_of(mail.sender_name, names_site or ""):
            namesakes.append(mail)
    for pk, domain in _usual_domains(namesakes, past).items():
        histories[pk] = replace(histories[pk], usual_domain=domain)
    return histories


def _earlier_mail(
    ids: list[int], past: QuerySet[Mail]
) -> list[tuple[int, datetime | None, datetime | None, bool, str | None]]:
    """Return a row for each mail.

    It holds the id, when the sender first and last wrote, whether it also wrote well between the
    two, and where the shown name first came from.
    """
    earlier = past.filter(arrived_at__lt=OuterRef("arrived_at"))
    arrivals = earlier.filter(sender_site=OuterRef("sender_site")).values("arrived_at")
    between = past.filter(
        sender_site=OuterRef("sender_site"),
        arrived_at__gte=ExpressionWrapper(OuterRef("first") + _APART, DateTimeField()),
        arrived_at__lte=ExpressionWrapper(OuterRef("last") - _APART, DateTimeField()),
    )
    same_name = earlier.filter(sender_name_key=OuterRef("sender_name_key"))
    rows = Mail.objects.filter(pk__in=ids).annotate(
        first=Subquery(arrivals[:1]),
        last=Subquery(arrivals.reverse()[:1]),
        has_middle=Exists(between),
        names_site=Subquery(same_name.values("sender_site")[:1]),
    )
    return list(rows.order_by().values_list("pk", "first", "last", "has_middle", "names_site"))


def _usual_domains(mails: list[Mail], past: QuerySet[Mail]) -> dict[int, str]:
    """Return, for each mail whose name has long come from just one other domain, that domain."""
    arrivals: defaultdict[str, defaultdict[str, list[datetime]]]
    arrivals = defaultdict(lambda: defaultdict(list))
    named = past.filter(sender_name_key__in={mail.sender_name_key for mail in mails})
    for name, site, arrived_at in named.values_list("sender_name_key", "sender_site", "arrived_at"):
        times = arrivals[name][site]
        if len(times) < _MOST_COUNTED and (not times or arrived_at - times[-1] >= _APART):
            times.append(arrived_at)
    usual = {}
    for mail in mails:
        sites = [
            site
            for site, times in arrivals[mail.sender_name_key].items()
            if len(times) == _MOST_COUNTED
            and times[-1] < mail.arrived_at
            and mail.arrived_at - times[0] >= _LONG
        ]
        if len(sites) == 1 and is_name_of(mail.sender_name, sites[0]):
            usual[mail.pk] = sites[0]
    return usual
