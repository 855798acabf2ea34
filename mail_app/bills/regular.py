"""Join bills to series, offer regular ones to become a series, and mention one that is missing."""

from collections.abc import Sequence
from datetime import datetime, time
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.history import acting, recording
from assistant_site.core.models import User
from assistant_site.core.models.history import OWN_DOING
from assistant_site.core.transactions import exclusive
from mail_app.bills import queries
from mail_app.bills.patterns import Entry, Rhythm, are_for_different_things, repeats, rhythm_of
from mail_app.bills.reading import Kind
from mail_app.bills.words import has, plain_words
from mail_app.candidates import task_to_join
from mail_app.judge import Mark
from mail_app.models import Charge, Mail, Offer
from mail_app.models.mails import COUNTS_AS_HISTORY
from mail_app.offers.base import make_offer
from mail_app.offers.bills import MissingBill, NewSeries, SeriesBill

_MOST_SINCE = 30


def offer_to_series(user: User, mail: Mail, entry: Entry) -> None:
    """Offer a bill that has no task to the date of a series that it is for."""
    is_open = mail.mark == Mark.MATTERS and not (mail.task_id or mail.handled_at or mail.is_unsure)
    if not is_open or entry.day < user.today() - queries.NEAR or task_to_join(mail):
        return
    answered = queries.offers_for_the_like(user, entry, SeriesBill.name, NewSeries.name)
    series = queries.series_named_by(user, entry, answered)
    dates = queries.dates_near(user, series, entry.day) if series else []
    if not (dates and dates[0].is_to_do and queries.is_who_it_says(mail, entry)):
        return
    target: dict[str, Any] = {"series": series, "due_on": dates[0].day}
    rivals = Offer.objects.filter(owner=user, kind=SeriesBill.name, **target).exclude(mail=mail)
    with recording(user) as log:
        for rival in rivals.select_related("mail"):
            is_waiting = rival.state == Offer.State.WAITING and rival in answered
            if not (is_waiting and repeats(rival.mail.charge.entry, entry)):
                return  # The date has its bill, so this one is another.
            if rival.mail.sent_at > mail.sent_at:
                continue
            # A reminder takes the place of its bill.
            rival.mail.handled_at = timezone.now()
            log.save(rival.mail)
            log.delete([rival])
        make_offer(SeriesBill, mail, log, details={"amount": entry.notice.amount}, **target)
        log.say(_("Noted the bill “%(name)s”"), name=str(mail))


def follow_rhythms(user: User, charges: Sequence[Charge]) -> None:
    """Note when the next bills of these senders are due, and offer a series for regular ones."""
    for site in {charge.sender_site for charge in charges}:
        awaited = queries.visible_charges(user).filter(next_is_late_at__isnull=False)
        awaited.filter(sender_site=site).update(next_is_late_at=None)
        for run in queries.runs_from(user, site):
            _withdraw_mention(user, run)
            rhythm = rhythm_of(run)
            if rhythm and rhythm.late_on > user.today() - queries.NEAR:
                late_at = datetime.combine(rhythm.late_on, time(), user.zone)
                Charge.objects.filter(pk=rhythm.bills[-1].mail_id).update(next_is_late_at=late_at)
                _offer_series(user, rhythm)


def missing_is_due() -> bool:
    return _late_charges().exists()


def mention_missing() -> None:
    """Mention one bill that is late, unless its sender has written something that may be it."""
    with exclusive(), acting(via=OWN_DOING):
        charge = _late_charges().select_related("owner", "mail").first()
        if charge is None:
            return
        user, mail = charge.owner, charge.mail
        Charge.objects.filter(pk=charge.pk).update(next_is_late_at=None)
        with user.localised(), recording(user) as log:
            rhythm = rhythm_of(queries.run_up_to(user, mail))
            is_recent = rhythm and user.today() <= rhythm.late_on + queries.CURRENT
            if rhythm and is_recent and not _may_have_come(mail, rhythm):
                make_offer(MissingBill, mail, log, due_on=rhythm.usual_day)
                log.say(_("Noted that no bill has come from %(sender)s"), sender=mail.who)


def _late_charges() -> QuerySet[Charge]:
    """Return the charges whose account has been read, and judged, since the next one was late."""
    unjudged = Mail.objects.filter(owner=OuterRef("owner"), judge_at__isnull=False, mark="")
    return Charge.objects.filter(
        ~Exists(unjudged),
        next_is_late_at__lte=timezone.now(),
        owner__is_active=True,
        mail__account__checked_at__gte=F("next_is_late_at"),
        mail__account__problem="",
        mail__account__is_paused=False,
    )


def _may_have_come(mail: Mail, rhythm: Rhythm) -> bool:
    """Return True if the sender has since ended the contract, or written of money on time."""
    last = rhythm.bills[-1]
    since = Mail.objects.filter(
        COUNTS_AS_HISTORY,
        owner=mail.owner_id,
        sender_site=mail.sender_site,
        arrived_at__gt=mail.arrived_at,
    )
    for later in since.select_related("charge").order_by("-arrived_at")[:_MOST_SINCE]:
        words = plain_words(f"{later.subject} ; {later.summary}")
        is_on_time = timezone.localdate(later.sent_at) >= rhythm.usual_day - queries.NEAR / 2
        if hasattr(later, "charge"):
            is_bill = not are_for_different_things(last, later.charge.entry)
            is_bill &= later.charge.kind != Kind.RECEIPT or last.notice.kind is Kind.AUTOMATIC
            is_bill &= not later.charge.entry.is_reminder
        else:
            is_bill = has("paying", words)
        if has("ended", words) or (is_on_time and is_bill):
            return True
    return False


def _withdraw_mention(user: User, run: list[Entry]) -> None:
    """Withdraw the mention of a bill that has come after all."""
    ids = [each.mail_id for each in run if run[-1].sent_on - each.sent_on > queries.NEAR]
    waiting = Offer.objects.filter(mail__in=ids, kind=MissingBill.name, state=Offer.State.WAITING)
    for offer in waiting.select_related("mail"):
        with recording(user) as log:
            log.delete([offer])
            log.say(_("Noted that the bill from %(sender)s has come"), sender=offer.mail.who)


def _offer_series(user: User, rhythm: Rhythm) -> None:
    last = rhythm.bills[-1]
    if any(bill.notice.kind is not Kind.BILL for bill in rhythm.bills):
        return  # Nobody needs a task for what pays itself.
    answered = queries.offers_for_the_like(user, last, SeriesBill.name, NewSeries.name)
    was_offered = any(offer.kind == NewSeries.name for offer in answered)
    if was_offered or rhythm.late_on <= user.today() or queries.series_named_by(user, last, []):
        return
    mail = Mail.objects.get(pk=last.mail_id)
    is_taken = any(offer.state == Offer.State.TAKEN for offer in answered)
    if mail.mark == Mark.MATTERS and not (mail.is_unsure or is_taken):
        with recording(user) as log:
            details = {"months": rhythm.months, "amount": last.notice.amount}
            make_offer(NewSeries, mail, log, due_on=last.day, details=details)
            log.say(_("Noted that %(sender)s bills regularly"), sender=mail.who)
