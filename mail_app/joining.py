"""Find the task that a mail belongs to, in a time that does not grow with the sender's mail."""

from collections import defaultdict
from datetime import date, timedelta
from hashlib import sha256
from typing import Any

from django.db.models import Q

from mail_app.models import Mail
from mail_app.models.mails import JOIN_KEYS
from mail_app.parsing import Message
from mail_app.particulars import (
    Particulars,
    first_in_thread,
    read_particulars,
    says_overdue,
    topic_of,
)
from mail_app.reminders import MOST_DAYS_APART, MOST_JOINED, Link, Request, choose_task
from tasks_app.models import Task


def quoted_columns(message: Message) -> dict[str, Any]:
    """Return the values that a mail keeps of its text, to be compared and ordered without it."""
    thread = " ".join(message.headers.get(name, "") for name in ("references", "in-reply-to"))
    columns: dict[str, Any] = {"says_overdue": says_overdue(message.subject, message.text)}
    quoted = read_particulars(message.subject, message.text, thread)
    if quoted and message.sender.address and not message.limit:
        keys = {
            "reference_key": min(quoted.bills or quoted.references, default=""),
            "thread_key": first_in_thread(message.message_id, thread),
            "topic_key": topic_of(message.subject),
        }
        for name, value in keys.items():
            digest = sha256(f"{message.sender.address.lower()} {value}".encode())
            columns[name] = digest.hexdigest()[:16] if value else ""
        columns["particulars"] = quoted.as_record()
    return columns


def request_of(mail: Mail) -> Request | None:
    """Return what a mail asks for, or None if too little is known of it to compare it."""
    if mail.particulars is None or mail.due_on is None:
        return None
    quoted = Particulars.from_record(mail.particulars)
    return Request(mail.subject, mail.message_id, mail.sent_at, mail.due_on, quoted)


def task_to_join(mail: Mail) -> tuple[Task, Link] | None:
    """Return the task of the sender's mails that ask for the same thing, with the evidence."""
    request = request_of(mail)
    if request is None or mail.is_split:
        return None
    members = defaultdict(list)
    for other in _mails_of_likely_tasks(mail, request.due_on):
        members[other.task_id].append(request_of(other))
    comparable = {
        task_id: list(filter(None, requests))
        for task_id, requests in members.items()
        if task_id and all(requests)
    }
    if (chosen := choose_task(request, comparable)) is None:
        return None
    task_id, link = chosen
    task = Task.objects.get(pk=task_id)
    return (task, link) if task.is_visible_to(mail.owner_id) else None


def _mails_of_likely_tasks(mail: Mail, due_on: date) -> list[Mail]:
    """Return every mail of a few tasks: those with a mail near this day that shares a key."""
    near = timedelta(days=MOST_DAYS_APART)
    nearby = Mail.objects.filter(
        owner=mail.owner_id, task__isnull=False, due_on__range=(due_on - near, due_on + near)
    )
    likely = Q(pk__in=[])
    for name in JOIN_KEYS:
        if key := getattr(mail, name):
            alike = nearby.filter(**{name: key}).order_by("-due_on")
            likely |= Q(task__in=alike.values("task")[:MOST_JOINED])
    compared = ("task", "subject", "message_id", "sent_at", "due_on", "particulars")
    return list(Mail.objects.filter(likely).order_by().only(*compared))
