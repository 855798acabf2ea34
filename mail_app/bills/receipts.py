"""Offer to tick what a receipt has paid."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.history import Log, recording
from assistant_site.core.models import User
from mail_app.bills import queries
from mail_app.bills.matching import best_named, bills_paid_by, poses_as
from mail_app.bills.patterns import Entry
from mail_app.bills.reading import Kind, Notice
from mail_app.judge import Mark
from mail_app.models import Charge, Mail, Offer
from mail_app.models.charges import entry_of
from mail_app.offers.base import make_offer
from mail_app.offers.bills import NewSeries, Paid, PaidWithoutTask, SeriesBill
from mail_app.queries import unanswered_mails, visible_mails
from series_app.models import Occurrence
from tasks_app.models import UNCLOSED, Status
from tasks_app.queries import visible_tasks

# A bill that was ticked this recently may still get its receipt, which must not pay the next one.
_JUST_PAID = timedelta(days=10)
_MOST_LATER_RECEIPTS = 25


def offer_to_tick(user: User, charges: Sequence[Charge]) -> None:
    """Look for what these receipts pay, and for receipts that were judged before these bills."""
    receipts = {each.pk: each for each in charges if each.kind == Kind.RECEIPT}
    billed_at = min((each.sent_at for each in charges if each.kind == Kind.BILL), default=None)
    if billed_at:
        later = queries.honest_charges(user).filter(kind=Kind.RECEIPT, sent_at__gte=billed_at)
        receipts |= {each.pk: each for each in later.order_by("sent_at")[:_MOST_LATER_RECEIPTS]}
    if not receipts:
        return
    bills = _bills(user)
    for charge in sorted(receipts.values(), key=lambda each: each.sent_at):
        if not charge.mail.offers.filter(kind=Paid.name).exists():
            with recording(user) as log:
                _follow(user, charge.mail, charge.entry, bills, log)
                log.say(_("Noted the receipt “%(name)s”"), name=str(charge.mail))


def _bills(user: User) -> dict[Entry, Mail]:
    """Return the mails that ask for money and are open, or were until just now."""
    just_paid = Q(status=Status.DONE, closed_at__gte=timezone.now() - _JUST_PAID)
    tasks = visible_tasks(user).filter(Q(status__in=UNCLOSED) | just_paid)
    with_task = Mail.objects.filter(task__in=tasks, owner=user).order_by().values("pk")
    without = unanswered_mails(user).filter(task=None, charge__kind=Kind.BILL)
    bills = {}
    for some in (with_task, without.order_by().values("pk")):
        for mail in visible_mails(user).filter(pk__in=some)[: queries.MOST_COMPARED]:
            entry = _as_bill(mail)
            if entry and mail.mark != Mark.SCAM:
                bills[entry] = mail
    return bills


def _as_bill(mail: Mail) -> Entry | None:
    """Return a mail's charge, or else the sum that the judge found it to ask for."""
    if hasattr(mail, "charge"):
        return None if mail.charge.kind == Kind.RECEIPT else mail.charge.entry
    amount = next((request.amount for request in mail.asked[:1]), "")
    return entry_of(mail, Notice(Kind.BILL, amount, due_on=mail.due_on)) if amount else None


def _follow(user: User, mail: Mail, receipt: Entry, bills: dict[Entry, Mail], log: Log) -> None:
    # One payment may bring the payee's receipt and a processor's, but never two from either.
    receipted = Offer.objects.filter(
        owner=user,
        kind=Paid.name,
        mail__sender_site=mail.sender_site,
        task__in={bill.task_id for bill in bills.values()},
    )
    done = set(receipted.exclude(state=Offer.State.DECLINED).values_list("task", flat=True))
    paid = bills_paid_by(receipt, [each for each in bills if bills[each].task_id not in done])
    for entry in paid:
        _offer_bill(mail, receipt, bills[entry], entry, log)
    if paid or not receipt.money or not queries.is_who_it_says(mail, receipt):
        return
    sites = {bill.site for bill in bills}
    if receipt.site in sites or not any(poses_as(receipt, b.site, b.sender_name) for b in bills):
        _offer_own_task(user, mail, receipt, log)


def _offer_bill(mail: Mail, receipt: Entry, bill: Mail, billed: Entry, log: Log) -> None:
    amount = receipt.notice.amount or billed.notice.amount
    proposed = bill.offers.filter(kind=SeriesBill.name, state=Offer.State.WAITING).first()
    if bill.task:
        if not bill.task.is_closed:
            _offer(mail, amount, log, key=bill.identity, task=bill.task)
    elif proposed:
        _offer(mail, amount, log, series=proposed.series, due_on=proposed.due_on)
    else:
        make_offer(PaidWithoutTask, bill, log, due_on=receipt.sent_on, details={"amount": amount})


def _offer_own_task(user: User, mail: Mail, receipt: Entry, log: Log) -> None:
    """Offer the task that was typed for this payment, or else the date of its series."""
    # A task with a bill was compared by that bill, which tells more than its text.
    billed = Exists(Mail.objects.filter(task=OuterRef("pk"), owner=user))
    generated = Exists(Occurrence.objects.filter(task=OuterRef("pk")))
    typed = visible_tasks(user).filter(
        queries.around(receipt.sent_on), ~billed, ~generated, status=Status.OPEN
    )
    tasks = {task.pk: task for task in queries.soonest_first(typed)}
    named = best_named(receipt, {pk: task.text for pk, task in tasks.items()})
    if named:
        if len({tasks[pk].text for pk in named}) == 1:
            _offer(mail, receipt.notice.amount, log, task=tasks[named[0]])
        return
    answered = queries.offers_for_the_like(user, receipt, SeriesBill.name, NewSeries.name)
    series = queries.series_named_by(user, receipt, answered)
    dates = queries.dates_near(user, series, receipt.sent_on) if series else []
    if dates and dates[0].is_to_do and not (dates[0].task and dates[0].task.mails.exists()):
        _offer(mail, receipt.notice.amount, log, series=series, due_on=dates[0].day)


def _offer(mail: Mail, amount: str, log: Log, *, key: str = "", **target: object) -> None:
    """Make the offer, unless another receipt of the same payment has."""
    others = Offer.objects.filter(owner=mail.owner_id, kind=Paid.name, **target)
    is_alike = Q(state=Offer.State.WAITING) | Q(mail__sent_at__gte=mail.sent_at - timedelta(days=3))
    if not others.filter(is_alike).exists():
        make_offer(Paid, mail, log, key=key, details={"amount": amount}, **target)
