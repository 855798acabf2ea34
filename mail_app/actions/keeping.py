"""Keep a mail's words and attachments with its task, where whoever shares the list sees them."""

import re
from collections.abc import Collection
from contextlib import suppress

from django.core.files.base import ContentFile
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext, gettext_lazy

from assistant_site.core.errors import Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from mail_app.joins import JoinReason
from mail_app.models import Mail
from mail_app.queries import visible_mails
from mail_app.sources.attachments import read_attachments
from tasks_app.actions import confirm_task, edit_task
from tasks_app.files import task_files
from tasks_app.models import Task

_LINK_MARKS = re.compile(r"\](?=\()|<(?=\S)")  # With a space after them, they make no link.


def keep_with_task(*, user: User, mail_id: int, positions: Collection[int] = ()) -> Outcome[Task]:
    """Add a mail's excerpt and the chosen attachments to its task, and confirm a candidate."""
    mail = find(visible_mails(user), mail_id)
    task_id = _unfinished_task(mail).pk
    files = [ContentFile(file.content, file.name) for file in read_attachments(mail, positions)]
    with recording(user) as log:
        mail = find(visible_mails(user), mail_id)
        task = _unfinished_task(mail)
        if task.pk != task_id:
            raise Stale
        new = [excerpt for excerpt in _excerpts(mail, task) if excerpt not in task.notes]
        has_changed = bool(mail.candidate or new)
        if mail.candidate:
            confirm_task(user=user, task_id=task_id)
        if new:
            edit_task(user=user, task_id=task_id, notes="\n\n".join([task.notes, *new]).strip())
        if files:
            with suppress(Stale):  # The task has them already.
                has_changed |= bool(task_files.add(user=user, holder_id=task_id, files=files))
        if not has_changed:
            raise Stale(gettext("That is already kept with the task."))
        log.say(gettext_lazy("Kept the mail with “%(text)s”"), text=task.text)
    return log.outcome(Task.objects.get(pk=task_id))


def _unfinished_task(mail: Mail) -> Task:
    task = mail.candidate or mail.open_task
    if task is None:
        raise Stale
    return task


def _excerpts(mail: Mail, task: Task) -> list[str]:
    """Return a mail's excerpt. If its day has been changed, the latest change comes first."""
    latest = mail.own_mails_of(task).filter(joined_by=JoinReason.CHANGE).first()
    if latest is None or latest.sent_at < mail.sent_at:
        return [_excerpt(mail)]
    change = _excerpt(latest)
    if latest.due_on:  # Its sentence may name only the old day.
        at = f", {latest.due_time:%H:%M}" if latest.due_time else ""
        change += f"\n> **{date_format(latest.due_on, 'j E Y')}{at}**"
    return [change] if latest == mail else [change, _excerpt(mail)]


def _excerpt(mail: Mail) -> str:
    """Return, as Markdown, who wrote what and when, and the sentences that ask."""
    day = f" ({timezone.localdate(mail.sent_at)})" if mail.is_dated else ""
    quotes = [request.quote for request in mail.asked] or [mail.summary]
    lines = [f"{mail.who}: {mail}{day}", *filter(None, dict.fromkeys(quotes))]
    return "\n".join("> " + _LINK_MARKS.sub(r"\g<0> ", line) for line in lines)
