"""A mail that matters and has a day suggests one task, which follows it until it is confirmed."""

from datetime import date, timedelta

from django.utils.translation import gettext_lazy as _

from assistant_site.core.history import Log, recording
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from mail_app.judge import Mark
from mail_app.models import Mail
from mail_app.reminders import MOST_DAYS_APART, Request, is_same_request
from tasks_app.actions import add_task
from tasks_app.models import Source, Task

_LONGEST_PAST = timedelta(weeks=1)
_FURTHEST_AHEAD = timedelta(days=3660)
_LONGEST_TITLE = 160


def keep_candidate_in_step(user: User, mail: Mail) -> None:
    """Call this when a stored mail's mark or day has changed: it makes, moves or withdraws."""
    due_on = _day_to_suggest(mail, user.today())
    if mail.is_handled or not (due_on or mail.task):
        return
    with recording(user) as log:
        log.watch(Mail, [mail.pk])
        if due_on is None:
            withdraw_candidate(mail, log)
            log.say(_("Withdrew the task suggested by “%(name)s”"), name=str(mail))
            return
        task = mail.task or _task_reminded_of(mail, due_on)
        if task is None:
            task = add_task(
                user=user, text=task_text(mail), due_on=due_on, candidate=True, source=Source.MAIL
            ).subject
        mail.task = task
        mail.save(update_fields=["task"])
        if mail.candidate and (mail.is_corrected or mail == task.mails.first()):
            task.due_on = due_on
            log.save(task)
        log.say(_("Suggested “%(text)s”"), text=task.text)


def withdraw_candidate(mail: Mail, log: Log) -> None:
    """It is deleted rather than dropped, since nobody turned it down. Another mail may keep it."""
    if task := mail.candidate:
        mail.task = None
        mail.save(update_fields=["task"])
        if not task.mails.exists():
            log.delete([task])


def task_text(mail: Mail) -> str:
    return mail.task_title or one_line(f"{mail.who}: {mail}", _LONGEST_TITLE)


def _day_to_suggest(mail: Mail, today: date) -> date | None:
    if mail.mark != Mark.MATTERS or mail.due_on is None:
        return None
    # A judge gives a receipt no title. The owner's word outranks that.
    is_owners_word = (mail.mark, mail.due_on) != (mail.judged_mark, mail.judged_due_on)
    is_current = today - _LONGEST_PAST <= mail.due_on <= today + _FURTHEST_AHEAD
    return mail.due_on if is_current and (mail.task_title or is_owners_word) else None


def _task_reminded_of(mail: Mail, due_on: date) -> Task | None:
    near = timedelta(days=MOST_DAYS_APART)
    others = Mail.objects.filter(
        owner=mail.owner_id, sender=mail.sender, due_on__range=(due_on - near, due_on + near)
    )
    request = Request(mail.subject, task_text(mail), due_on)
    for other in others.exclude(task=None).select_related("task"):
        if (task := other.visible_task) and other.due_on:
            earlier = Request(other.subject, task_text(other), other.due_on)
            if is_same_request(earlier, request, is_pending=not task.is_closed):
                return task
    return None
