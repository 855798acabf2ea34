"""Clear the rows of mails that their owner has answered or put away in a mail program."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.history import acting, recording
from assistant_site.core.models import User
from assistant_site.core.models.history import OWN_DOING
from assistant_site.core.queries import in_batches
from assistant_site.core.transactions import exclusive
from mail_app.judge import Mark
from mail_app.judge.requests import Action
from mail_app.models import Mail
from mail_app.models.mails import Elsewhere
from mail_app.offers.base import make_offer
from mail_app.offers.task_changes import Replied
from tasks_app.actions import finish_task


def note_replies(user: User, message_ids: Collection[str]) -> None:
    """Note that the owner has replied to the mails that have these Message-IDs."""
    if not message_ids:
        return
    mails = Mail.objects.filter(owner=user, mark__in=["", Mark.MATTERS], handled_at=None)
    known = mails.order_by().values_list("pk", "message_id")
    for some in in_batches([pk for pk, message_id in known if message_id in message_ids]):
        note_elsewhere(user, mails.filter(pk__in=some), Elsewhere.REPLIED)


def note_elsewhere(user: User, mails: QuerySet[Mail], done: Elsewhere) -> None:
    """Note what was done with mails. Each is cleared once, so that Undo brings it back for good."""
    unnoted = mails.exclude(done_elsewhere__in=[done, Elsewhere.REPLIED])
    for pk in list(unnoted.values_list("pk", flat=True)):
        with exclusive():
            if unnoted.filter(pk=pk).update(done_elsewhere=done):
                clear_row(user, Mail.objects.get(pk=pk))


def clear_row(user: User, mail: Mail) -> None:
    """Handle a mail that was dealt with elsewhere, unless something is still to be done."""
    has_replied = mail.done_elsewhere == Elsewhere.REPLIED
    task = mail.candidate or mail.open_task
    asked = mail.asked
    wants_a_reply = bool(asked) and asked[0].action == Action.REPLY and not asked[0].amount
    # An answer to an earlier mail is none to what has been asked since.
    is_done = has_replied and wants_a_reply and task and mail.own_mails_of(task).first() == mail
    is_unpaid = any(each.amount for each in asked) and mail.task is None
    is_cleared = mail.needs_answer and not (mail.candidate or is_unpaid)
    if not (mail.done_elsewhere and (is_done or is_cleared)):
        return
    with acting(via=OWN_DOING), recording(user) as log:
        if is_done and mail.open_task:
            make_offer(Replied, mail, log, task=task)
        elif is_done and task:
            finish_task(user=user, task_id=task.pk)
        mail.handled_at = mail.handled_at or timezone.now()
        log.save(mail)
        words = _("You replied to “%(name)s”") if has_replied else _("You put “%(name)s” away")
        log.say(words, name=str(mail))
