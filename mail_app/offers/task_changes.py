"""The offers to move, drop or tick a confirmed task. Of the first two it has only the latest."""

from datetime import date, time

from django.utils import dateformat, timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant_site.core.history import Log
from assistant_site.core.models import User
from assistant_site.core.web.dates import day_words, lazy_day_words
from mail_app.conversations.titles import without_day
from mail_app.judge import Mark
from mail_app.labels import when_words
from mail_app.models import Mail, Offer
from mail_app.offers.base import OfferKind, make_offer
from tasks_app.actions import drop_task, edit_task, finish_task
from tasks_app.models import Task


class TaskChange(OfferKind):
    answers_mail = True
    icon = "calendar"

    @property
    def task(self) -> Task:
        assert self.offer.task  # Without one the offer does not apply, and is not shown.
        return self.offer.task

    @property
    def applies(self) -> bool:
        return self.offer.open_task is not None


class Move(TaskChange):
    name = "move"

    @property
    def applies(self) -> bool:
        offer = self.offer
        return super().applies and (offer.due_on, offer.due_time) != (
            self.task.due_on,
            self.task.due_time,
        )

    @property
    def title(self) -> str:
        if self.offer.due_on is None:
            return _("“%(text)s” has no due date any more") % {"text": self.task.text}
        when = when_words(self.offer.due_on, self.offer.due_time)
        return _("“%(text)s” moves to %(day)s") % {"text": self.task.text, "day": when}

    @property
    def decline_label(self) -> str:
        day, at = self.task.due_on, self.task.due_time
        if day is None or (day == self.offer.due_on and at is None):
            return super().decline_label
        if day == self.offer.due_on:
            return _("Keep %(when)s") % {"when": f"{at:%H:%M}"}
        is_this_week = 0 <= (day - timezone.localdate()).days < 7
        when = dateformat.format(day, "l") if is_this_week else day_words(day)
        return _("Keep %(when)s") % {"when": when}

    @property
    def take_label(self) -> str:
        return _("Move the task") if self.offer.due_on else _("Remove the task’s due date")

    def take(self, user: User, log: Log) -> None:
        day = self.offer.due_on
        text = without_day(self.task.text, self.task.due_on)
        at = self.offer.due_time
        edit_task(user=user, task_id=self.task.pk, text=text, due_on=day, due_time=at)
        if day:
            words = gettext_lazy("Moved “%(text)s” to %(day)s")
            log.say(words, text=text, day=lazy_day_words(day))


class Drop(TaskChange):
    name = "drop"

    @property
    def applies(self) -> bool:
        task = self.offer.task
        return task is not None and not task.is_closed and task.is_visible_to(self.offer.owner_id)

    @property
    def title(self) -> str:
        if self.offer.mail.mark == Mark.SCAM:
            return _("“%(text)s” came from a scam") % {"text": self.task.text}
        if self.offer.mail.mark == Mark.MATTERS:
            return _("“%(text)s” is called off") % {"text": self.task.text}
        return _("“%(text)s” is no longer needed") % {"text": self.task.text}

    @property
    def take_label(self) -> str:
        return _("Drop the task")

    def take(self, user: User, log: Log) -> None:
        drop_task(user=user, task_id=self.task.pk)


class Replied(TaskChange):
    """A reply may only have said "I will let you know", so the owner is asked."""

    name = "replied"
    icon = "reply"

    @property
    def title(self) -> str:
        return _("You replied. Tick it?")

    @property
    def evidence(self) -> str:
        return _("“%(text)s”") % {"text": self.task.text}

    @property
    def take_label(self) -> str:
        return _("Tick it")

    @property
    def decline_label(self) -> str:
        return _("Not yet")

    def take(self, user: User, log: Log) -> None:
        finish_task(user=user, task_id=self.task.pk)


def offer_move(mail: Mail, task: Task, day: date | None, at: time | None, log: Log) -> None:
    """Offer to give a task this day and time, unless it has them."""
    withdraw_changes(log, owner=mail.owner_id, task=task)
    if (day, at) != (task.due_on, task.due_time):
        make_offer(Move, mail, log, key=f"{day} {at}", task=task, due_on=day, due_time=at)


def offer_drop(mail: Mail, task: Task, log: Log) -> None:
    withdraw_changes(log, owner=mail.owner_id, task=task)
    make_offer(Drop, mail, log, key=mail.mark, task=task)


def withdraw_changes(log: Log, **chosen: object) -> None:
    """Forget these offers to move or drop. A declined one stays, so as not to be made again."""
    changes = Offer.objects.filter(kind__in=[Move.name, Drop.name], **chosen)
    log.delete(list(changes.exclude(state=Offer.State.DECLINED)))
