"""Put a judged mail into its conversation, and let its news move or call off the task there."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext, gettext_lazy

from assistant_site.core.history import Log, recording
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from mail_app import search
from mail_app.bills.reading import Kind
from mail_app.candidates import Basis, basis_of, join_task, keep_task_in_step, leave_task, unite
from mail_app.conversations.answers import clear_row
from mail_app.conversations.changes import Letter, When, choose_plan, names_old_day, outcome
from mail_app.conversations.news import Change, News, Role, is_reply, read_news
from mail_app.conversations.titles import without_day
from mail_app.folders import is_sent_folder
from mail_app.joins import JoinReason, Particulars, first_in_thread
from mail_app.judge import Mark, Request
from mail_app.message import Message
from mail_app.models import Charge, Mail, Offer
from mail_app.models.fields import read_request, request_record
from mail_app.models.lessons import apply_lessons
from mail_app.models.offers import SERIES_BILL
from mail_app.offers.requests import FurtherRequest, further_requests, offer_further_requests
from mail_app.offers.task_changes import offer_drop, offer_move, withdraw_changes
from mail_app.queries import standing_lessons
from tasks_app.models import Status, Task

_REACH = timedelta(days=200)  # A dentist books half a year ahead.
_MOST_COMPARED = 40


def conversation_columns(message: Message, date_order: str, *, is_kept: bool) -> dict[str, Any]:
    """Return what a new mail keeps of its place in a conversation, and of its news.

    The news of a text that is kept waits for the judge's reading. Any other may be gone by then.
    """
    news = None if is_kept and not message.invitation else read_news(message, date_order)
    root = (news and news.event) or first_in_thread(message.message_id, message.thread)
    return {
        "conversation": sha256(root.encode()).hexdigest()[:16] if root else "",
        "news": news and news.as_record(),
    }


def follow_conversation(user: User, mail: Mail, *, before: Basis) -> None:
    """Bring a mail's task into step with its new judgement and with the mails around it."""
    if mail.task_id or mail.news:
        mail.refresh_from_db()  # Another mail of its batch may just have changed it.
    others = _gather(mail) if _can_converse(mail) else []
    has_joined = (bool(mail.joined_by) and not before.mark) or _heed(user, mail, others)
    later = [other for other in others if other.news and _letter(other).is_after(_letter(mail))]
    if not has_joined and basis_of(mail) != before and not _precede(user, mail, later):
        keep_task_in_step(user, mail, before=before)
    if mail.task_id and not before.mark:
        for other in later:  # They came first, when there was nothing yet for them to change.
            other.refresh_from_db()
            if other.task is None or _is_alone(other):
                _heed(user, other, _nearby(other))
    if mail.done_elsewhere and not before.mark:
        mail.refresh_from_db()
        clear_row(user, mail)


def _can_converse(mail: Mail) -> bool:
    replies = is_reply(mail.subject) or bool((mail.particulars or {}).get("replies_to"))
    return _is_trusted(mail) and bool(replies or mail.news or mail.mark == Mark.MATTERS)


def _is_trusted(mail: Mail) -> bool:
    """Return False for a mail that may be a scam, and for one that the owner wrote."""
    is_suspect = mail.mark == Mark.SCAM or mail.is_junk or (mail.is_unsure and not mail.requests)
    return bool(mail.mark and mail.particulars) and not (is_suspect or is_sent_folder(mail.folder))


def _nearby(mail: Mail) -> list[Mail]:
    """Return the latest mails of its conversation and of its sender, oldest first."""
    near = _within_reach(mail).select_related("task")
    alike = Q(topic_key=mail.topic_key)
    telling = Q(news__isnull=False) | (alike & Q(sent_at__gt=mail.sent_at))
    if mail.news or is_reply(mail.subject):
        telling |= Q(task__isnull=False) | alike
    found = set(near.filter(telling, sender=mail.sender)[:_MOST_COMPARED])
    if mail.conversation:
        found.update(near.filter(conversation=mail.conversation)[:_MOST_COMPARED])
    return sorted(filter(_is_trusted, found), key=lambda each: (each.sent_at, each.pk))


def _gather(mail: Mail) -> list[Mail]:
    """Count the mail into its conversation, and return the mails that may concern it.

    Where headers tie it to none, "Re:" before the same sender's subject does.
    """
    if not (mail.news or mail.due_on or mail.task_id or _has_company(mail)):
        return []
    others = _nearby(mail)
    tied = [each for each in others if mail.conversation and each.conversation == mail.conversation]
    alike = [each for each in others if mail.topic_key and each.topic_key == mail.topic_key]
    earlier = [each for each in alike if each.sent_at <= mail.sent_at and is_reply(mail.subject)]
    later = [each for each in alike if each.sent_at > mail.sent_at and is_reply(each.subject)]
    if partners := tied or earlier[-1:] or later[:1]:
        unite([*partners, mail])
    return _nearby(mail) if partners and not tied else others


def _has_company(mail: Mail) -> bool:
    """Return False if no other mail has its conversation, or its sender and subject."""
    near = _within_reach(mail)
    alike = near.filter(sender=mail.sender, topic_key=mail.topic_key)
    return alike.exists() or near.filter(conversation=mail.conversation).exists()


def _within_reach(mail: Mail) -> QuerySet[Mail]:
    span = (mail.sent_at - _REACH, mail.sent_at + _REACH)
    return Mail.objects.filter(owner=mail.owner_id, sent_at__range=span).exclude(pk=mail.pk)


def _letter(mail: Mail) -> Letter:
    return Letter(
        mail.subject,
        mail.sent_at,
        mail.conversation,
        Particulars.from_record(mail.particulars or {}),
        When(mail.due_on, mail.due_time),
        News.from_record(mail.news) if mail.news else None,
    )


def _heed(user: User, mail: Mail, others: Sequence[Mail]) -> bool:
    """Let a mail's news amend its judgement and join it to its plan. Return True if it joined."""
    if not (mail.news and _is_trusted(mail)):
        return False
    letter, news = _letter(mail), News.from_record(mail.news)
    plans: dict[int, list[Mail]] = defaultdict(list)
    for other in others:
        is_own = other.task_id == mail.task_id
        is_live = other.visible_task and (is_own or not other.visible_task.is_closed)
        if other.task_id and is_live and other.due_on and letter.is_after(_letter(other)):
            plans[other.task_id].append(other)
    if further := _further_requests_named(mail, news, others, plans):
        return _heed_further(user, mail, news, further)
    chosen = choose_plan(letter, {pk: list(map(_letter, each)) for pk, each in plans.items()})
    previous = plans[chosen][-1] if chosen and not mail.is_split else None
    when = previous and outcome(news, When(previous.due_on, previous.due_time))
    if not (previous and previous.task and when) or _is_about_money(mail, when):
        _forget_the_old_day(user, mail, news)
        return False
    if mail.task == previous.task:  # It has been judged again.
        _amend(user, mail, news, when, _plan_of(previous))
        return False
    is_repeat = when == When(previous.due_on, previous.due_time)
    is_idle = is_repeat and mail.mark != Mark.MATTERS and not _is_called_off(mail, previous.task)
    if _is_settled(mail) or is_idle:
        return False
    _amend(user, mail, news, when, _plan_of(previous))
    with recording(user) as log:
        if mail.task:
            leave_task(mail, log)
        _join(mail, previous.task, log)
    return True


def _further_requests_named(
    mail: Mail, news: News, others: Sequence[Mail], plans: Mapping[int, Sequence[Mail]]
) -> list[FurtherRequest]:
    """Return the earlier mails' further requests whose day or sum the news names.

    There is none if it names the day of a task in `plans`, which is then what it is about.
    """
    earlier = [each for each in others if each.sent_at <= mail.sent_at and each.requests[1:]]
    if not earlier or any(names_old_day(news, each[-1].due_on) for each in plans.values()):
        return []
    offers = Offer.objects.filter(mail__in=earlier, kind=FurtherRequest.name, due_on__isnull=False)
    made = (FurtherRequest(each) for each in offers.select_related("mail", "task"))
    return [
        each
        for each in made
        if each.offer.key in further_requests(each.offer.mail) and each.offer.task_id not in plans
        if names_old_day(news, each.request.due_on)
        or (each.request.amount and each.request.amount in news.quote)
    ]


def _heed_further(user: User, mail: Mail, news: News, named: Sequence[FurtherRequest]) -> bool:
    """Join a mail to the task of a further request. One that still waits gets a candidate."""
    letters = {
        number: [
            replace(_letter(each.offer.mail), when=When(each.offer.due_on, each.offer.due_time))
        ]
        for number, each in enumerate(named)
    }
    chosen = choose_plan(_letter(mail), letters)
    if chosen is None:
        return False
    offer, request = named[chosen].offer, named[chosen].request
    when = outcome(news, letters[chosen][0].when)
    if when is None or when == letters[chosen][0].when or _is_about_money(mail, when):
        return False
    if mail.task_id and mail.task_id == offer.task_id:  # It has been judged again.
        _amend(user, mail, news, when, request)
        return False
    if (
        mail.is_split
        or _is_settled(mail)
        or not (offer.open_task or offer.state == Offer.State.WAITING)
    ):
        return False
    _amend(user, mail, news, when, request)
    with recording(user) as log:
        if mail.task:
            leave_task(mail, log)
        offer.task = offer.task or named[chosen].add(user, candidate=True)
        offer.state = Offer.State.TAKEN
        log.save(offer)
        _join(mail, offer.task, log)
    return True


def _is_settled(mail: Mail) -> bool:
    """Return True if the owner has had their say on the mail, or it has joined a task."""
    return bool(mail.is_corrected or mail.handled_at or (mail.task_id and not _is_alone(mail)))


def _is_alone(mail: Mail) -> bool:
    """Return True if the mail has a candidate that no other mail shares."""
    return mail.candidate is not None and not mail.joined_by


def _is_about_money(mail: Mail, when: When) -> bool:
    """Return True for "Your direct debit was cancelled, so please pay", which calls nothing off.

    Nor does a receipt move anything, or the bill that a series has claimed.
    """
    if when.day is None:
        return mail.says_overdue or any(each.amount for each in mail.asked)
    is_receipt = Charge.objects.filter(mail=mail, kind=Kind.RECEIPT).exists()
    return is_receipt or mail.offers.filter(kind=SERIES_BILL).exists()


def _is_called_off(mail: Mail, task: Task) -> bool:
    return mail.own_mails_of(task).filter(joined_by=JoinReason.CHANGE, due_on=None).exists()


def _forget_the_old_day(user: User, mail: Mail, news: News) -> None:
    """Mend a judgement that took the day which no longer holds, in a mail that stands alone."""
    is_old = any(each.day == mail.due_on and each.role is Role.OLD for each in news.days)
    when = outcome(news, When(mail.due_on, mail.due_time)) if is_old and mail.asked else None
    if when and mail.judged_mark == Mark.MATTERS and not _is_about_money(mail, when):
        _amend(user, mail, news, when, _plan_of(mail))


def _plan_of(mail: Mail) -> Request:
    return next(iter(mail.asked), Request(title=mail.task_title, quote=""))


def _amend(user: User, mail: Mail, news: News, when: When, plan: Request) -> None:
    """Make the plan, on its new day, the mail's first request. The owner's lessons still rule."""
    if (when.day, when.at) != (plan.due_on, plan.due_time):
        plan = replace(plan, title=without_day(plan.title, plan.due_on))
    first = replace(plan, quote=news.quote, due_on=when.day, due_time=when.at, attachment="")
    named = {each.day for each in news.days} | {when.day}
    further = [
        each
        for each in map(read_request, mail.requests)
        if each.due_on not in named - {None} and each.quote != news.quote
        if (each.due_on or each.amount) and (each.amount != plan.amount or not each.amount)
    ]
    if when.day is None:
        why = gettext("Calls it off: “%(quote)s”")
    elif news.change is Change.STATED:
        why = gettext("Says when: “%(quote)s”")
    else:
        why = gettext("Changes the day or time: “%(quote)s”")
    mail.judged_mark, mail.judged_due_on, mail.judged_unsure = Mark.MATTERS.value, when.day, False
    mail.judged_why, mail.summary = why % {"quote": news.quote}, one_line(news.quote, 160)
    mail.task_title = plan.title if when.day else ""
    mail.requests = list(map(request_record, [first, *further] if when.day else []))
    apply_lessons(mail, list(standing_lessons(user).filter(mail=mail)))
    mail.save()
    search.index_headings([mail])


def _precede(user: User, mail: Mail, later: Sequence[Mail]) -> bool:
    """Join a mail to the task that its sequel has already made. Return True if there is one."""
    if mail.task_id or mail.is_split or mail.handled_at or mail.due_on is None:
        return False
    for other in later:
        task, letter = other.visible_task, _letter(other)
        is_first = task and mail.own_mails_of(task).last() == other and not other.is_split
        if task and is_first and choose_plan(letter, {task.pk: [_letter(mail)]}):
            with recording(user) as log:
                _join(mail, task, log)
            return True
    return False


def _join(mail: Mail, task: Task, log: Log) -> None:
    """Add a mail to a task. If it is the last word, the task follows it or is offered to."""
    own = mail.own_mails_of(task)
    members = list(own.all())
    letter = _letter(mail)
    is_latest = all(letter.is_after(_letter(each)) for each in members if each.particulars)
    join_task(mail, task, JoinReason.CHANGE, log)
    outdated = own.exclude(pk=mail.pk) if is_latest else own.filter(pk=mail.pk)
    outdated.filter(joined_by=JoinReason.CHANGE).update(is_unseen=False)
    offer_further_requests(mail, log)
    log.say(gettext_lazy("Joined “%(name)s” to “%(text)s”"), name=str(mail), text=task.text)
    if not is_latest:
        return
    if mail.due_on is None:
        offer_drop(mail, task, log)
    elif task.status == Status.CANDIDATE:
        withdraw_changes(log, owner=mail.owner_id, task=task)
        if (task.due_on, task.due_time) != (mail.due_on, mail.due_time):
            task.text = without_day(task.text, task.due_on)
        task.due_on, task.due_time = mail.due_on, mail.due_time
        log.save(task)
    elif not members or letter.when != When(members[0].due_on, members[0].due_time):
        offer_move(mail, task, mail.due_on, mail.due_time, log)
