"""What a person does about a mail, once it is judged."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy, ngettext_lazy

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Log, Outcome, exclusive, recording
from assistant_site.core.history.snapshots import in_batches
from assistant_site.core.models import User
from assistant_site.core.queries import find
from mail_app.candidates import task_text
from mail_app.models import Mail
from mail_app.queries import unanswered_mails, visible_mails
from mail_app.texts import NoText, TextGone, read_message
from memory_app.actions import add_memory
from memory_app.models import Kind, Memory
from tasks_app.actions import add_task, confirm_task, drop_task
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
