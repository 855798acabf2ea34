"""The offers that bills and receipts make."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assistant_site.core.errors import Stale
from assistant_site.core.history import Log
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web.dates import day_words, lazy_day_words
from mail_app.candidates import suggest_task
from mail_app.judge import Mark
from mail_app.judge.requests import Action
from mail_app.models import Mail, Offer
from mail_app.models.offers import SERIES_BILL
from mail_app.offers.base import OfferKind
from mail_app.sums import with_amount
from series_app.actions import add_series, generate_occurrence
from series_app.queries import standing_of, visible_occurrences
from tasks_app.actions import add_task, edit_task, finish_task
from tasks_app.models import LONGEST_TEXT, UNCLOSED, Source, Task

_MENTIONED_FOR = timedelta(weeks=2)
_LEAD_DAYS = 3
_VAGUE = (Action.PAY, Action.DO)  # What the judge may read into a receipt.
_LAST_DAY_OF_EVERY_MONTH = 28


class BillOffer(OfferKind):
    icon = "bill"

    @property
    def applies(self) -> bool:
        offer = self.offer
        target = offer.task or offer.series
        is_honest = offer.mail.mark != Mark.SCAM and not offer.mail.is_junk
        return is_honest and (not target or target.is_visible_to(offer.owner_id))

    @property
    def amount(self) -> str:
        return str(self.offer.details.get("amount", ""))

    @property
    def day(self) -> date:
        return self.offer.due_on or timezone.localdate(self.offer.mail.sent_at)

    @property
    def target(self) -> str:
        """Return the task, or the series and its date, that the offer is about."""
        if self.offer.task:
            return _("“%(text)s”") % {"text": self.offer.task.text}
        return _("“%(name)s” of %(day)s") % {"name": self.offer.series, "day": day_words(self.day)}

    def task_of_its_date(self, user: User) -> Task:
        """Return the task of the series' date. It is generated, after any dates that are owed."""
        series_id = self.offer.series_id or 0
        key = standing_of(user, series_id).key
        while key and key.day <= self.day:
            generate_occurrence(user=user, key=key)
            key = standing_of(user, series_id).key
        dates = visible_occurrences(user).filter(series=series_id, task__status__in=UNCLOSED)
        found = dates.filter(Q(due_on=self.day) | Q(moved_from=self.day)).first()
        if found is None or found.task is None:
            raise Stale(_("That date of the series is no longer open. Nothing changed."))
        return found.task


class Paid(BillOffer):
    name = "paid"

    @property
    def stands_for_mail(self) -> bool:
        """Return False for a receipt that has something of its own to ask or to tell."""
        mail = self.offer.mail
        asks_more = any(each.due_on or each.action not in _VAGUE for each in mail.asked)
        return not (mail.candidate or mail.price_change or asks_more)

    @property
    def title(self) -> str:
        if not self.amount:
            return _("Paid. Tick it?")
        return _("Paid %(amount)s. Tick it?") % {"amount": self.amount.rstrip(".")}

    @property
    def evidence(self) -> str:
        words = {"task": self.target, "subject": str(self.offer.mail)}
        return _("For %(task)s · %(subject)s") % words

    @property
    def take_label(self) -> str:
        return _("Tick it")

    @property
    def decline_label(self) -> str:
        return _("Not this one")

    def take(self, user: User, log: Log) -> None:
        offer = self.offer
        task = offer.task or self.task_of_its_date(user)
        same_date = {"series": offer.series, "due_on": offer.due_on, "state": Offer.State.WAITING}
        for bill in Offer.objects.filter(owner=user, kind=SERIES_BILL, **same_date):
            _give_task(bill.mail, task, log)
        finish_task(user=user, task_id=task.pk)
        told = list(task.mails.filter(owner=user, is_unseen=True, handled_at=None))
        if self.stands_for_mail and offer.mail.needs_answer:
            told.append(offer.mail)
        for mail in told:
            mail.handled_at = timezone.now()
            log.save(mail)
        log.say(gettext_lazy("Completed “%(text)s”"), text=task.text)


class PaidWithoutTask(Paid):
    """Its mail is the bill, which named no day or was not made a task."""

    name = "paid_without_task"

    @property
    def stands_for_mail(self) -> bool:
        return True

    @property
    def applies(self) -> bool:
        mail = self.offer.mail
        return super().applies and (mail.needs_answer or mail.open_task is not None)

    @property
    def evidence(self) -> str:
        words = {"subject": str(self.offer.mail), "day": day_words(self.day)}
        return _("“%(subject)s” has a receipt of %(day)s") % words

    def take(self, user: User, log: Log) -> None:
        mail = self.offer.mail
        task = mail.open_task or mail.candidate
        if task:
            finish_task(user=user, task_id=task.pk)
        else:
            mail.handled_at = timezone.now()
            log.save(mail)
            log.say(gettext_lazy("Handled “%(name)s”"), name=str(mail))


class SeriesBill(BillOffer):
    name = SERIES_BILL
    answers_mail = True

    @property
    def applies(self) -> bool:
        mail = self.offer.mail
        return super().applies and mail.needs_answer and mail.task is None

    @property
    def title(self) -> str:
        words = {"amount": self.amount, "name": self.offer.series}
        day = self.offer.mail.due_on
        if day is None:
            return _("The bill for “%(name)s” has come: %(amount)s") % words
        words["day"] = day_words(day)
        return _("The bill for “%(name)s” has come: %(amount)s, due %(day)s") % words

    @property
    def evidence(self) -> str:
        return self.offer.mail.why

    @property
    def take_label(self) -> str:
        return _("Use it for %(day)s") % {"day": day_words(self.day)}

    @property
    def decline_label(self) -> str:
        return _("It is another bill")

    def take(self, user: User, log: Log) -> None:
        mail, task = self.offer.mail, self.task_of_its_date(user)
        text = one_line(with_amount(task.text, self.amount), LONGEST_TEXT)
        day = mail.due_on or task.due_on or self.day
        task = edit_task(user=user, task_id=task.pk, text=text, due_on=day).subject
        _give_task(mail, task, log)
        log.say(gettext_lazy("“%(text)s” is due %(day)s"), text=text, day=lazy_day_words(day))

    def after_declining(self, user: User, log: Log) -> None:
        mail = self.offer.mail
        mail.handled_at = None  # It is still to be paid.
        log.save(mail)
        suggest_task(user, mail, log)


class NewSeries(BillOffer):
    """Its day is the last bill's."""

    name = "new_series"

    @property
    def months(self) -> int:
        months = self.offer.details.get("months")
        return months if months in range(1, 13) else 1

    @property
    def title(self) -> str:
        words = {"sender": self.offer.mail.who, "count": self.months}
        if self.months == 1:
            return _("%(sender)s bills you every month. Make it a series?") % words
        template = ngettext(
            "%(sender)s bills you every %(count)d month. Make it a series?",
            "%(sender)s bills you every %(count)d months. Make it a series?",
            self.months,
        )
        return template % words

    @property
    def evidence(self) -> str:
        words = {"amount": self.amount, "day": day_words(self.day)}
        return _("The last of three was %(amount)s, due %(day)s.") % words

    @property
    def take_label(self) -> str:
        return _("Make a series")

    @property
    def decline_label(self) -> str:
        return _("No, thanks")

    def take(self, user: User, log: Log) -> None:
        steps = 1
        while self.day + relativedelta(months=steps * self.months) < user.today():
            steps += 1
        start_on = self.day + relativedelta(months=steps * self.months)
        start_on = start_on.replace(day=min(start_on.day, _LAST_DAY_OF_EVERY_MONTH))
        rule = f"FREQ=MONTHLY;INTERVAL={self.months}".removesuffix(";INTERVAL=1")
        name = one_line(_("Pay %(sender)s") % {"sender": self.offer.mail.who}, LONGEST_TEXT)
        added = add_series(user=user, name=name, rule=rule, start_on=start_on, lead_days=_LEAD_DAYS)
        self.offer.series = added.subject


class MissingBill(BillOffer):
    """Its mail is the last bill, and its day the one on which the next usually comes."""

    name = "missing_bill"

    @property
    def applies(self) -> bool:
        return super().applies and self.offer.made_at > timezone.now() - _MENTIONED_FOR

    @property
    def title(self) -> str:
        return _("No bill has come from %(sender)s") % {"sender": self.offer.mail.who}

    @property
    def evidence(self) -> str:
        words = {"usual": day_words(self.day), "last": day_words(self.offer.mail.sent_at)}
        return _("Expected %(usual)s. The last came %(last)s.") % words

    @property
    def take_label(self) -> str:
        return _("Add a task to ask")

    @property
    def decline_label(self) -> str:
        return _("That is fine")

    def take(self, user: User, log: Log) -> None:
        text = _("Ask %(sender)s about the missing bill") % {"sender": self.offer.mail.who}
        add_task(user=user, text=text, due_on=user.today(), source=Source.MAIL)


def _give_task(mail: Mail, task: Task, log: Log) -> None:
    mail.take_task(task)
    log.save(mail)
