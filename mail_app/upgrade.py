"""Review, once, the mail that was stored before mails were joined on evidence.

Such mail may share a task with a different bill, or be hidden by a task that was already answered.
A migration flags it, and the review runs before the next batch is judged.
"""

from dataclasses import replace
from itertools import groupby

from django.db.models import Count, QuerySet
from django.utils import timezone

from assistant_site.core.transactions import exclusive
from mail_app import search
from mail_app.candidates import quoted_columns, request_of, task_text
from mail_app.joins import JoinReason, link_to_all
from mail_app.judge import Mark
from mail_app.models import Mail, Offer
from mail_app.offers.task_changes import Move
from mail_app.sources.texts import envelope, kept_messages
from mail_app.urgency import LONGEST_PAST
from tasks_app.models import Source, Status, Task


def unreviewed_mails() -> QuerySet[Mail]:
    return Mail.objects.filter(is_unreviewed=True)


def review_old_mails() -> None:
    """Part the flagged mails that were joined without evidence. If interrupted, it starts again."""
    ids = list(unreviewed_mails().order_by().values_list("pk", flat=True))
    if not ids:
        return
    for pk in ids:
        _read_particulars(pk)
    with exclusive():
        sizes = unreviewed_mails().order_by().values("task").annotate(size=Count("pk"))
        joined = unreviewed_mails().filter(task__in=sizes.filter(size__gt=1).values("task"))
        in_turn = joined.select_related("task").order_by("task_id", "sent_at", "pk")
        for task, mails in groupby(in_turn, lambda mail: mail.task):
            if task:
                _review(task, list(mails))
        unreviewed_mails().update(is_unreviewed=False)


def _read_particulars(mail_id: int) -> None:
    """Store what a mail quotes. Of one on a server, only its subject and judgement are at hand."""
    row = unreviewed_mails().filter(pk=mail_id)
    mail = row.first()
    if mail is None:
        return
    message = kept_messages([mail]).get(mail.pk)
    if message is None and mail.mark:
        message = replace(envelope(mail), text=f"{mail.task_title}\n{mail.summary}")
    if message:
        columns = quoted_columns(message)
        with exclusive():
            row.update(**columns)
            search.index_headings(row)


def _review(task: Task, mails: list[Mail]) -> None:
    """The task is named after its first mail, but Today showed only the one stored last."""
    first = next((mail for mail in mails if mail.task_title == task.text), None)
    first = first or min(mails, key=lambda mail: (mail.judged_at or mail.sent_at, mail.pk))
    by_then = [mail for mail in mails if not _came_after_closing(mail, task)]
    shown = max(by_then, key=lambda mail: mail.pk, default=first)
    staying, parted = [first], []
    for mail in mails:
        if mail == first:
            continue
        link = _link(mail, staying)
        if link:
            mail.joined_by, first.joined_by = link, first.joined_by or link
            staying.append(mail)
            if mail not in by_then:
                _bring_back(mail, is_unseen=True)
        else:
            parted.append(mail)
    for mail in parted:
        if not (mail == shown and mail.handled_at):
            _bring_back(mail, is_unseen=False)
        mail.task = None if mail.handled_at else _new_candidate(mail)
    if shown in parted and task.status == Status.DROPPED:
        _bring_back(first, is_unseen=True)
    latest = max(staying, key=lambda mail: (mail.sent_at, mail.pk))
    if task.due_on != latest.due_on and any(task.due_on == mail.due_on for mail in parted):
        if task.status == Status.CANDIDATE:
            task.due_on = latest.due_on
            task.save(update_fields=["due_on"])
        elif task.status == Status.OPEN:
            moved = {"task": task, "due_on": latest.due_on, "due_time": task.due_time}
            Offer.objects.update_or_create(
                owner_id=latest.owner_id, mail=latest, kind=Move.name, key="", defaults=moved
            )
    for mail in mails:
        mail.save()


def _came_after_closing(mail: Mail, task: Task) -> bool:
    return bool(task.closed_at and mail.judged_at and mail.judged_at > task.closed_at)


def _link(mail: Mail, others: list[Mail]) -> JoinReason | None:
    request, members = request_of(mail), [request_of(other) for other in others]
    if request is None or not all(members):
        return None
    return link_to_all(request, list(filter(None, members)))


def _is_current(mail: Mail) -> bool:
    return bool(mail.due_on and mail.due_on >= timezone.localdate() - LONGEST_PAST)


def _bring_back(mail: Mail, *, is_unseen: bool) -> None:
    """What is long past comes back as backlog, so that it cannot flood Today."""
    mail.handled_at, mail.is_unseen, mail.is_backlog = None, is_unseen, not _is_current(mail)


def _new_candidate(mail: Mail) -> Task | None:
    if mail.mark != Mark.MATTERS or not _is_current(mail):
        return None
    return Task.objects.create(
        owner_id=mail.owner_id,
        text=task_text(mail),
        due_on=mail.due_on,
        status=Status.CANDIDATE,
        source=Source.MAIL,
    )
