"""Suggest a task for a mail that matters and has a day, and keep the task in step with the mail.

Mails that ask for the same thing share a task. A candidate follows its mail until it is confirmed.
After that the task is the owner's, and a change to the mail only makes an offer to change it.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, time, timedelta
from hashlib import sha256
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from assistant_site.core.history import Log, recording
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from mail_app.bills.reading import Kind
from mail_app.joins import (
    MOST_DAYS_APART,
    MOST_JOINED,
    JoinReason,
    MailRequest,
    Particulars,
    choose_task,
    first_in_thread,
    read_particulars,
    says_overdue,
    topic_of,
)
from mail_app.judge import Mark
from mail_app.message import Message
from mail_app.models import Mail, Offer
from mail_app.models.mails import JOIN_KEYS
from mail_app.models.offers import SERIES_BILL
from mail_app.offers.requests import offer_further_requests
from mail_app.offers.task_changes import Drop, offer_drop, offer_move, withdraw_changes
from mail_app.urgency import LONGEST_PAST
from tasks_app.actions import add_task
from tasks_app.models import Source, Status, Task

_FURTHEST_AHEAD = timedelta(days=3660)
_LONGEST_TITLE = 160


class Basis(NamedTuple):
    """The parts of a judgement on which a mail's task rests."""

    mark: str
    due_on: date | None
    due_time: time | None
    is_unsure: bool


def basis_of(mail: Mail) -> Basis:
    return Basis(mail.mark, mail.due_on, mail.due_time, mail.is_unsure)


def keep_task_in_step(user: User, mail: Mail, *, before: Basis) -> None:
    """Make, move or withdraw a mail's candidate, or offer a change to its confirmed task.

    Call this when a stored mail's basis has changed.
    """
    due_on = _day_to_suggest(mail, user.today())
    if mail.task is None and (mail.handled_at or due_on is None):
        return
    with recording(user) as log:
        log.watch(Mail, [mail.pk])
        if mail.task is None:
            suggest_task(user, mail, log)
        elif (mail.candidate and due_on is None) or (mail.is_unseen and mail.mark != Mark.MATTERS):
            leave_task(mail, log)
            log.say(_("Withdrew the task suggested by “%(name)s”"), name=str(mail))
        elif mail.candidate:
            _follow(mail.task, mail if mail.is_corrected else mail.task.mails.first(), log)
            log.say(_("Suggested “%(text)s”"), text=mail.task.text)
        elif mail.open_task and (mail.mark, mail.due_on) != (before.mark, before.due_on):
            _offer_after_change(mail, mail.task, before.mark, log)
            log.say(_("Noted a change in “%(name)s”"), name=str(mail))


def suggest_task(user: User, mail: Mail, log: Log) -> None:
    """Give a mail the task of another that asks the same, or a candidate, if it should have one."""
    due_on = _day_to_suggest(mail, user.today())
    if due_on is None or mail.offers.filter(kind=SERIES_BILL, state=Offer.State.WAITING).exists():
        return
    found = task_to_join(mail)
    if found:
        task, link = found
        _join_reminder(mail, task, link, log)
        log.say(_("Joined “%(name)s” to “%(text)s”"), name=str(mail), text=task.text)
    else:
        added = add_task(
            user=user,
            text=task_text(mail),
            due_on=due_on,
            due_time=mail.due_time,
            candidate=True,
            source=Source.MAIL,
        )
        mail.take_task(added.subject)
        mail.save(update_fields=["task", "joined_by", "is_unseen"])
        offer_further_requests(mail, log)


def leave_task(mail: Mail, log: Log) -> None:
    """Part a mail from its task, which goes on with its other mails.

    A candidate that has none is deleted rather than dropped, since nobody turned it down.
    """
    task, candidate, open_task = mail.task, mail.candidate, mail.open_task
    withdraw_changes(log, mail=mail)
    mail.take_task(None)
    log.save(mail)
    others = list(mail.own_mails_of(task)) if task else []
    if not others:
        log.delete([candidate] if candidate else [])
        return
    latest = others[0]
    if len(others) == 1:
        latest.joined_by = ""
    if candidate:
        if candidate.text == task_text(mail):
            candidate.text = task_text(others[-1])
        _follow(candidate, latest, log)
    elif open_task and open_task.due_on == mail.due_on != latest.due_on:
        _offer_its_day(latest, open_task, log)
    log.save(latest)


def task_text(mail: Mail) -> str:
    """Return the judge's title. It gives none to a bill that it doubts, which still has a sum."""
    if mail.task_title:
        return mail.task_title
    if hasattr(mail, "charge") and mail.charge.kind == Kind.BILL and mail.mark != Mark.SCAM:
        pay = _("Pay %(sender)s %(amount)s") % {"sender": mail.who, "amount": mail.charge.amount}
        return one_line(f"{pay} ({mail})", _LONGEST_TITLE)
    return one_line(f"{mail.who}: {mail}", _LONGEST_TITLE)


def quoted_columns(message: Message) -> dict[str, Any]:
    """Return the values that a mail keeps of its text, to be compared and ordered without it."""
    columns: dict[str, Any] = {
        "says_overdue": says_overdue(message.subject, message.text_with_attachments)
    }
    quoted = read_particulars(message.subject, message.text_with_attachments, message.thread)
    if quoted and message.sender.address and not message.limit:
        keys = {
            "reference_key": min(quoted.bills or quoted.references, default=""),
            "thread_key": first_in_thread(message.message_id, message.thread),
            "topic_key": topic_of(message.subject),
        }
        for name, value in keys.items():
            digest = sha256(f"{message.sender.address.lower()} {value}".encode())
            columns[name] = digest.hexdigest()[:16] if value else ""
        columns["particulars"] = quoted.as_record()
    return columns


def request_of(mail: Mail) -> MailRequest | None:
    """Return what a mail asks for, or None if too little is known of it to compare it."""
    if mail.particulars is None or mail.due_on is None:
        return None
    quoted = Particulars.from_record(mail.particulars)
    amounts = [each.amount for each in mail.asked if each.amount]
    amount = amounts[0] if len(amounts) == 1 else ""
    return MailRequest(mail.subject, mail.message_id, mail.sent_at, mail.due_on, quoted, amount)


def task_to_join(mail: Mail) -> tuple[Task, JoinReason] | None:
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
    chosen = choose_task(request, comparable)
    if chosen is None:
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
    mails = Mail.objects.filter(likely, owner=mail.owner_id).order_by()
    asked = ("mark", "requests", "due_on", "particulars")
    return list(mails.only("task", "subject", "message_id", "sent_at", *asked))


def _day_to_suggest(mail: Mail, today: date) -> date | None:
    if mail.mark != Mark.MATTERS or mail.due_on is None:
        return None
    # A judge gives a receipt no title, and may be unsure. The owner's word outranks both.
    judged = (mail.judged_mark, mail.judged_due_on, mail.judged_unsure)
    is_owners_word = (mail.mark, mail.due_on, mail.is_unsure) != judged
    is_judges_word = bool(mail.task_title) and not mail.is_unsure
    is_current = today - LONGEST_PAST <= mail.due_on <= today + _FURTHEST_AHEAD
    return mail.due_on if is_current and (is_judges_word or is_owners_word) else None


def join_task(mail: Mail, task: Task, link: JoinReason, log: Log) -> None:
    """Add a mail to the task of others, and leave the task as it is."""
    own = mail.own_mails_of(task)
    others = list(own.all())
    log.watch(Mail, [other.pk for other in others])
    own.filter(joined_by="").update(joined_by=link)
    mail.take_task(task)
    mail.joined_by = link
    if task.status != Status.CANDIDATE:
        mail.is_unseen = True
    elif others:
        # They are one row, which must not be folded away if either of them was on Today.
        mail.intake = others[0].intake
        mail.is_backlog = mail.is_backlog and others[0].is_backlog
        own.update(is_backlog=mail.is_backlog)
    log.save(mail)
    unite([*others, mail])


def unite(mails: Sequence[Mail]) -> None:
    """Make one conversation of these mails' conversations."""
    keys = [mail.conversation for mail in mails if mail.conversation] or [mails[0].identity[:16]]
    own = Mail.objects.filter(owner=mails[0].owner_id)
    if loose := [mail.pk for mail in mails if not mail.conversation]:
        own.filter(pk__in=loose).update(conversation=keys[0])
    whole = own.filter(conversation__in=set(keys))
    size = whole.count()
    whole.update(conversation=keys[0], conversation_size=size)
    for mail in mails:
        mail.conversation, mail.conversation_size = keys[0], size


def _join_reminder(mail: Mail, task: Task, link: JoinReason, log: Log) -> None:
    latest = mail.own_mails_of(task)[0]
    join_task(mail, task, link, log)
    if latest.sent_at > mail.sent_at:
        return
    if task.status == Status.CANDIDATE:
        _follow(task, mail, log)
    elif mail.open_task and mail.due_on not in (task.due_on, latest.due_on):
        _offer_its_day(mail, task, log)


def _follow(candidate: Task, mail: Mail | None, log: Log) -> None:
    if mail and mail.due_on:
        if mail.due_time is not None or candidate.due_on != mail.due_on:
            candidate.due_time = mail.due_time
        candidate.due_on = mail.due_on
        log.save(candidate)


def _offer_after_change(mail: Mail, task: Task, old_mark: str, log: Log) -> None:
    if mail.mark != old_mark and mail.mark != Mark.MATTERS:
        # A judge's second thoughts are worth a word only if they are a warning.
        if mail.mark == Mark.SCAM or mail.is_corrected:
            offer_drop(mail, task, log)
        else:
            withdraw_changes(log, mail=mail)
    elif mail.mark == Mark.MATTERS or not mail.offers.filter(kind=Drop.name).exists():
        _offer_its_day(mail, task, log)


def _offer_its_day(mail: Mail, task: Task, log: Log) -> None:
    """Offer the mail's day. Unless the mail names a time, the task keeps its own."""
    at = mail.due_time or task.due_time
    offer_move(mail, task, mail.due_on, at if mail.due_on else None, log)
