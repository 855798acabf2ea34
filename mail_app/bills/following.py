"""The steps that judging takes for bills. None changes a task; each only makes offers."""

from collections.abc import Mapping, Sequence

from django.utils import timezone

from assistant_site.core.models import User
from mail_app.bills.queries import CURRENT, honest_charges
from mail_app.bills.reading import Kind, Notice
from mail_app.bills.receipts import offer_to_tick
from mail_app.bills.regular import follow_rhythms, offer_to_series
from mail_app.models import Charge, Mail
from mail_app.models.charges import entry_of

_LONGEST_RHYTHM = 24 * CURRENT  # Three years, for three yearly bills.


def keep_charges(mails: Sequence[Mail], notices: Mapping[int, Notice | None]) -> None:
    """Store what was read in these mails, in place of any earlier reading."""
    Charge.objects.filter(mail__in=[mail for mail in mails if mail.pk in notices]).delete()
    found = ((mail, notices.get(mail.pk)) for mail in mails if mail.sender)
    Charge.objects.bulk_create(Charge.of(mail, notice) for mail, notice in found if notice)


def before_its_task(user: User, mail: Mail, notice: Notice | None) -> None:
    """Let a series claim a bill, which then suggests no task of its own."""
    if notice and notice.kind is Kind.BILL and mail.sender:
        offer_to_series(user, mail, entry_of(mail, notice))


def after_their_tasks(user: User, mails: Sequence[Mail]) -> None:
    """Make the offers that follow from newly judged bills and receipts."""
    now = timezone.now()
    charges = list(honest_charges(user).filter(mail__in=mails, sent_at__gte=now - _LONGEST_RHYTHM))
    offer_to_tick(user, [each for each in charges if each.sent_at >= now - CURRENT])
    follow_rhythms(user, charges)
