"""Split a mail from the task that it shares, and answer an offer to change a confirmed task."""

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.errors import Stale
from assistant_site.core.history import Log, Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from mail_app.candidates import leave_task, suggest_task
from mail_app.models import Mail, TaskOffer
from mail_app.queries import visible_mails
from tasks_app.actions import drop_task, edit_task, reschedule_tasks


def split_mail(*, user: User, mail_id: int) -> Outcome[Mail]:
    """Make a joined mail a matter of its own, which is never joined to another again."""
    with recording(user) as log:
        mail = find(visible_mails(user), mail_id)
        if not (mail.joined_by or mail.joined_mails):
            raise Stale
        mail.is_split, mail.handled_at, mail.is_backlog = True, None, False
        leave_task(mail, log)
        suggest_task(user, mail, log)
        log.say(_("Split off “%(name)s”"), name=str(mail))
    return log.outcome(mail)


def change_task(*, user: User, mail_id: int, change: str) -> Outcome[Mail]:
    """Drop or move a mail's confirmed task. `change` is the `offered_change` that was seen."""
    with recording(user) as log:
        mail = find(visible_mails(user), mail_id)
        task = mail.open_task
        if task is None or not change or change != mail.offered_change:
            raise Stale
        if mail.task_offer == TaskOffer.DROP:
            drop_task(user=user, task_id=task.pk)
        elif mail.due_on:
            reschedule_tasks(user=user, task_ids=[task.pk], due_on=mail.due_on)
        else:
            edit_task(user=user, task_id=task.pk, due_on=None)
        _end_offer(mail, log)
    return log.outcome(find(visible_mails(user), mail_id))


def keep_task(*, user: User, mail_id: int) -> Outcome[Mail]:
    """Decline the offer to change a mail's confirmed task."""
    with recording(user) as log:
        mail = find(visible_mails(user), mail_id)
        if not mail.offered_change:
            raise Stale
        _end_offer(mail, log)
        log.say(_("Kept “%(text)s” as it is"), text=str(mail.task))
    return log.outcome(mail)


def _end_offer(mail: Mail, log: Log) -> None:
    """An answer to the offer also answers the reminder that brought it."""
    mail.task_offer = ""
    if mail.is_unseen:
        mail.handled_at = mail.handled_at or timezone.now()
    log.save(mail)
