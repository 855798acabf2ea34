"""What a person does about a mail, once it is judged.

Split a mail from the task that it shares, and answer an offer to change a confirmed task.
"""

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy, ngettext_lazy
from django.utils.translation import gettext_lazy as _

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Log, Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find, in_batches
from assistant_site.core.transactions import exclusive
from mail_app.candidates import leave_task, suggest_task, task_text
from mail_app.models import Mail, TaskOffer
from mail_app.queries import unanswered_mails, visible_mails
from mail_app.sources.texts import NoText, TextGone, read_message
from memory_app.actions import add_memory
from memory_app.models import Kind, Memory
from tasks_app.actions import add_task, confirm_task, drop_task, edit_task, reschedule_tasks
from tasks_app.models import Source, Status, Task

_LONGEST_MEMORY = 2000


def handle_mail(*, user: User, mail_id: int) -> Outcome[Mail]:
    """A mail and its candidate are one thing, so the candidate is dropped."""
    with recording(user) as log:
        mail = find(visible_mails(user), mail_id)
        if mail.is_handled:
            raise Stale
        _handle(user, visible_mails(user).filter(pk=mail.pk), log)
        log.say(gettext_lazy("Handled “%(name)s”"), name=str(mail))
    return log.outcome(find(visible_mails(user), mail_id))


def handle_all(*, user: User, mails: QuerySet[Mail]) -> Outcome[int]:
    """Those of the mails that still need an answer."""
    with recording(user) as log:
        if not (count := _handle(user, unanswered_mails(user).filter(pk__in=mails), log)):
            raise Stale
        words = ngettext_lazy("Handled %(count)d mail", "Handled %(count)d mails", "count")
        log.say(words, count=count)
    return log.outcome(count)


def make_task(*, user: User, mail_id: int) -> Outcome[Task]:
    """Confirm the mail's candidate, or with none make an open task. Either handles the mail."""
    with recording(user) as log:
        mail = find(visible_mails(user), mail_id)
        if mail.candidate:
            task = confirm_task(user=user, task_id=mail.candidate.pk).subject
        elif (earlier := mail.visible_task) and not earlier.is_closed:
            raise Stale
        else:
            made = add_task(user=user, text=task_text(mail), due_on=mail.due_on, source=Source.MAIL)
            task = made.subject
            mail.take_task(task)
            log.save(mail)
        log.say(gettext_lazy("Added “%(text)s”"), text=task.text)
    return log.outcome(task)


def remember_mail(*, user: User, mail_id: int) -> Outcome[Memory]:
    """Keep the start of its text as an episode, or its summary if the text is gone."""
    mail = find(visible_mails(user), mail_id)
    try:
        text = read_message(mail).text.strip()
    except TextGone:
        text = ""
    except NoText as error:
        refusal = gettext("Nothing was remembered, as the mail’s text can’t be read now. %(why)s")
        raise Refused(refusal % {"why": error}) from error
    words = (
        gettext_lazy("Remembered “%(name)s”")
        if text
        else gettext_lazy("Remembered only the summary of “%(name)s”, which has no text to read")
    )
    text = f"{mail.who}: {mail}\n\n{text or mail.summary}"[:_LONGEST_MEMORY].strip()
    source = f"{mail.sender} {timezone.localdate(mail.sent_at)}"
    with recording(user) as log:
        if Memory.objects.filter(owner=user, source=source, text=text).exists():
            raise Stale(gettext("That is already remembered."))
        added = add_memory(user=user, text=text, kind=Kind.EPISODE, source=source, from_mail=True)
        log.say(words, name=str(mail))
    return log.outcome(added.subject)


def delete_mails(*, user: User, mails: Sequence[Mail]) -> None:
    """Forget mails for good, with the candidates that only they suggested. Lessons stay."""
    with exclusive():
        for ids in in_batches(mail.pk for mail in mails):
            doomed = visible_mails(user).filter(pk__in=ids)
            candidates = [mail.candidate.pk for mail in doomed if mail.candidate]
            doomed.delete()
            Task.objects.filter(pk__in=candidates, mails=None).delete()


def _handle(user: User, mails: QuerySet[Mail], log: Log) -> int:
    candidates = mails.filter(task__status=Status.CANDIDATE).values("task")
    with_reminders = Mail.objects.filter(Q(pk__in=mails) | Q(task__in=candidates))
    ids = list(with_reminders.values_list("pk", flat=True))
    for task in Task.objects.filter(pk__in=candidates):
        drop_task(user=user, task_id=task.pk)
    log.watch(Mail, ids)
    for some in in_batches(ids):
        Mail.objects.filter(pk__in=some).update(handled_at=timezone.now())
    return len(ids)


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
