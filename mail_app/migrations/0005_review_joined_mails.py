"""Bring back the mails that were joined without evidence, or hidden by an answered task."""

from datetime import timedelta
from itertools import groupby
from typing import Any

from django.db import migrations
from django.db.models import Count, F, Q
from django.db.models.functions import Length
from django.utils import timezone

from mail_app.candidates import quoted_columns, request_of
from mail_app.joins import Link, link_to_all
from mail_app.message import Address, Message

KEPT_BYTES = 64 * 1024
LONGEST_PAST = timedelta(weeks=1)


def mark_cut_texts(apps: Any, schema_editor: Any) -> None:
    texts = apps.get_model("mail_app", "KeptText").objects
    for kept in texts.alias(length=Length("text")).filter(length__gte=KEPT_BYTES // 4).iterator(50):
        if KEPT_BYTES - 4 < len(kept.text.encode()) <= KEPT_BYTES:
            texts.filter(pk=kept.pk).update(record={**kept.record, "is_cut": True})


def regroup_cleared_scams(apps: Any, schema_editor: Any) -> None:
    lessons = apps.get_model("mail_app", "Lesson").objects
    chosen = lessons.filter(sets_group=True, undone_at=None, mail__isnull=False).values("mail")
    apps.get_model("mail_app", "Mail").objects.filter(
        Q(group__key="scams") | (Q(group__key="") & ~Q(judged_by="built-in")),
        judged_mark="scam warning",
        mark__in=["matters", "neither"],
        group=F("judged_group"),
    ).exclude(pk__in=chosen).update(group=None)


def read_live_mails(apps: Any, schema_editor: Any) -> None:
    """Of a mail on a server, only its subject and what its judge quoted can be read here."""
    mails = apps.get_model("mail_app", "Mail").objects
    texts = apps.get_model("mail_app", "KeptText").objects
    live = Q(task__isnull=False) | Q(mark="matters", handled_at=None) | Q(mark="")
    for pk in list(mails.filter(live).values_list("pk", flat=True)):
        mail, kept = mails.get(pk=pk), texts.filter(pk=pk).first()
        if kept:
            message = Message.from_record(kept.record, kept.text)
        elif mail.mark:
            sender, text = Address("", mail.sender), f"{mail.task_title}\n{mail.summary}"
            message = Message("", mail.message_id, sender, mail.subject, mail.sent_at, text)
        else:
            continue
        mails.filter(pk=pk).update(**quoted_columns(message))


def review_joins(apps: Any, schema_editor: Any) -> None:
    mails = apps.get_model("mail_app", "Mail").objects
    counted = mails.order_by().values("task").annotate(count=Count("pk"))
    shared = mails.filter(task__in=counted.filter(count__gt=1).values("task"))
    for task, group in groupby(shared.order_by("task", "sent_at", "pk"), lambda mail: mail.task):
        _review(task, list(group))


def offer_to_drop_scams(apps: Any, schema_editor: Any) -> None:
    mails = apps.get_model("mail_app", "Mail").objects
    mails.filter(mark="scam warning", task__status="open").update(task_offer="drop")


def _review(task: Any, mails: list[Any]) -> None:
    """The task is named after its first mail, but Today showed only the one stored last."""
    first = next((mail for mail in mails if mail.task_title == task.text), None)
    first = first or min(mails, key=lambda mail: (mail.judged_at or mail.sent_at, mail.pk))
    by_then = [mail for mail in mails if not _came_after_closing(mail, task)]
    shown = max(by_then, key=lambda mail: mail.pk, default=first)
    staying, parted = [first], []
    for mail in mails:
        if mail == first:
            continue
        if link := _link(mail, staying):
            mail.joined_by, first.joined_by = link, first.joined_by or link
            staying.append(mail)
            if mail not in by_then:
                _bring_back(mail, is_unseen=True)
        else:
            parted.append(mail)
    for mail in parted:
        if not (mail == shown and mail.handled_at):
            _bring_back(mail, is_unseen=False)
        mail.task = None if mail.handled_at else _new_candidate(mail, type(task))
    if shown in parted and task.status == "dropped":
        _bring_back(first, is_unseen=True)
    latest = max(staying, key=lambda mail: (mail.sent_at, mail.pk))
    if task.due_on != latest.due_on and any(task.due_on == mail.due_on for mail in parted):
        if task.status == "candidate":
            task.due_on = latest.due_on
            task.save(update_fields=["due_on"])
        elif task.status == "open":
            latest.task_offer = "move"
    for mail in mails:
        mail.save()


def _came_after_closing(mail: Any, task: Any) -> bool:
    return bool(task.closed_at and mail.judged_at and mail.judged_at > task.closed_at)


def _link(mail: Any, others: list[Any]) -> Link | None:
    request, members = request_of(mail), [request_of(other) for other in others]
    if request is None or not all(members):
        return None
    return link_to_all(request, list(filter(None, members)))


def _is_current(mail: Any) -> bool:
    return bool(mail.due_on and mail.due_on >= timezone.localdate() - LONGEST_PAST)


def _bring_back(mail: Any, *, is_unseen: bool) -> None:
    """What is long past comes back as backlog, so that it cannot flood Today."""
    mail.handled_at, mail.is_unseen, mail.is_backlog = None, is_unseen, not _is_current(mail)


def _new_candidate(mail: Any, task_model: Any) -> Any:
    if mail.mark != "matters" or not _is_current(mail):
        return None
    return task_model.objects.create(
        owner_id=mail.owner_id,
        text=mail.task_title or f"{mail.sender_name or mail.sender}: {mail.subject}"[:160],
        due_on=mail.due_on,
        status="candidate",
        source="mail",
    )


class Migration(migrations.Migration):
    dependencies = [("mail_app", "0004_join_mails_on_evidence")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (
            mark_cut_texts,
            regroup_cleared_scams,
            read_live_mails,
            review_joins,
            offer_to_drop_scams,
        )
    ]
