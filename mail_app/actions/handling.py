"""What a person does with a mail: handle, remember, split, type in or delete it, or make a task."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy, ngettext_lazy

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Log, Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find, in_batches
from assistant_site.core.text.clipping import one_line
from assistant_site.core.transactions import exclusive
from mail_app.actions.offers import take_offer
from mail_app.candidates import leave_task, suggest_task, task_text
from mail_app.judge.queue import judge_built_in
from mail_app.labels import fault_words
from mail_app.models import Mail
from mail_app.models.offers import SERIES_BILL
from mail_app.offers.requests import decline_further_requests, offer_further_requests
from mail_app.offers.standing import standing_offers
from mail_app.queries import FOLDS_INTO_ITS_CONVERSATION, unanswered_mails, visible_mails
from mail_app.sources.files import FiledMail, Unreadable
from mail_app.sources.storage import Arrival, read_arrival, store
from mail_app.sources.texts import NoText, TextGone, read_message, read_messages
from memory_app.actions import add_memory
from memory_app.models import Kind, Memory
from tasks_app.actions import add_task, confirm_task, drop_task
from tasks_app.models import Source, Status, Task

_LONGEST_MEMORY = 2000
_PLAIN_TEXT = "text/plain; charset=utf-8"


def handle_mail(*, user: User, mail_id: int) -> Outcome[Mail]:
    """Mark a mail as handled, and drop the task that it suggested."""
    with recording(user) as log:
        mail = find(visible_mails(user), mail_id)
        if mail.is_handled:
            raise Stale
        _handle(user, visible_mails(user).filter(pk=mail.pk), log)
        log.say(gettext_lazy("Handled “%(name)s”"), name=str(mail))
    return log.outcome(find(visible_mails(user), mail_id))


def handle_all(*, user: User, mails: QuerySet[Mail]) -> Outcome[int]:
    """Handle those of the mails that still need an answer."""
    with recording(user) as log:
        count = _handle(user, unanswered_mails(user).filter(pk__in=mails), log)
        if not count:
            raise Stale
        words = ngettext_lazy("Handled %(count)d mail", "Handled %(count)d mails", "count")
        log.say(words, count=count)
    return log.outcome(count)


def make_task(*, user: User, mail_id: int) -> Outcome[Task]:
    """Confirm the mail's candidate, or with none make an open task. Either handles the mail."""
    with recording(user) as log:
        mail = find(visible_mails(user), mail_id)
        of_a_series = standing_offers(user, mail=mail, kind=SERIES_BILL)
        if of_a_series:
            take_offer(user=user, offer_id=of_a_series[0].offer.pk)
            task = Task.objects.get(mails=mail)
        elif mail.candidate:
            task = confirm_task(user=user, task_id=mail.candidate.pk).subject
        elif mail.visible_task and not mail.visible_task.is_closed:
            raise Stale
        else:
            made = add_task(
                user=user,
                text=task_text(mail),
                due_on=mail.due_on,
                due_time=mail.due_time,
                source=Source.MAIL,
            )
            task = made.subject
            mail.take_task(task)
            log.save(mail)
        offer_further_requests(mail, log)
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


def split_mail(*, user: User, mail_id: int) -> Outcome[Mail]:
    """Make a joined mail a matter of its own, which is never joined to another again."""
    with recording(user) as log:
        mail = find(visible_mails(user), mail_id)
        if not (mail.joined_by or (mail.task and mail.own_mails_of(mail.task).count() > 1)):
            raise Stale
        mail.is_split, mail.handled_at, mail.is_backlog = True, None, False
        leave_task(mail, log)
        suggest_task(user, mail, log)
        log.say(gettext_lazy("Split off “%(name)s”"), name=str(mail))
    return log.outcome(mail)


def enter_mail(*, user: User, sender: str, subject: str, text: str, **headers: str) -> Mail:
    """Store and judge a mail. It is kept like an imported mail, but is not backlog."""
    arrival = read_entry(user=user, sender=sender, subject=subject, text=text, **headers)
    store(user, [arrival])
    stored = visible_mails(user).filter(identity=arrival.mail.identity)
    waiting = list(stored.filter(account=None).exclude(judge_at=None))
    if waiting:
        judge_built_in(user, waiting, read_messages(waiting))
    return stored.get()


def read_entry(*, user: User, sender: str, subject: str, text: str, **headers: str) -> Arrival:
    """Return the mail that was typed, unsaved. Raise ValidationError if it cannot be added."""
    # Not through `EmailMessage`, which raises on a mistyped address and garbles a Cyrillic one.
    headers = {"From": sender, "Subject": subject, "Content-Type": _PLAIN_TEXT, **headers}
    head = "".join(f"{name}: {one_line(value)}\n" for name, value in headers.items())
    raw = f"{head}\n{text}".encode()
    filed = FiledMail(raw, len(raw), subject, filed_at=timezone.localtime())
    arrival = read_arrival(user, filed, is_backlog=False)
    if isinstance(arrival, Unreadable):
        raise ValidationError(fault_words(arrival))
    mail = arrival.mail
    if not any(map(str.isalnum, mail.sender_name + mail.sender)):
        raise ValidationError({"sender": gettext("Give the sender’s name or address.")})
    if arrival.is_cut:
        raise ValidationError({"text": gettext("This text is too long to be kept whole.")})
    if visible_mails(user).filter(identity=mail.identity).exists():
        raise ValidationError(gettext("You already have this mail, so it was not added again."))
    return arrival


def _handle(user: User, mails: QuerySet[Mail], log: Log) -> int:
    candidates = mails.filter(task__status=Status.CANDIDATE).values("task")
    with_reminders = Mail.objects.filter(Q(pk__in=mails) | Q(task__in=candidates))
    ids = list({*with_reminders.values_list("pk", flat=True), *_ids_behind(user, mails)})
    for task in Task.objects.filter(pk__in=candidates):
        drop_task(user=user, task_id=task.pk)
    log.watch(Mail, ids)
    for some in in_batches(ids):
        Mail.objects.filter(pk__in=some).update(handled_at=timezone.now())
        decline_further_requests(some, log)
    return len(ids)


def _ids_behind(user: User, mails: QuerySet[Mail]) -> list[int]:
    """Return the earlier mails that these stand for, as the latest of their conversations."""
    sequels = mails.filter(conversation=OuterRef("conversation"), sent_at__gte=OuterRef("sent_at"))
    behind = unanswered_mails(user).filter(FOLDS_INTO_ITS_CONVERSATION, Exists(sequels))
    return list(behind.values_list("pk", flat=True))
