"""Read waiting mails, put them to the built-in judge, and record either judge's answers.

The built-in judge takes no lease. Its work is cheap to repeat and is recorded only once, so after
a crash nothing has to run out before the mails are judged.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.history import acting
from assistant_site.core.models import User
from assistant_site.core.models.history import OWN_DOING
from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.date_words import FIRST_DAY, LAST_DAY
from assistant_site.core.transactions import exclusive
from mail_app import judge, search
from mail_app.bills import following as bills
from mail_app.bills.prices import note_price_change
from mail_app.bills.reading import Notice, read_notice
from mail_app.candidates import basis_of
from mail_app.conversations.following import follow_conversation
from mail_app.conversations.news import News, read_news
from mail_app.judge import Mark, Request
from mail_app.judge.sender_histories import sender_histories
from mail_app.labels import problem_words
from mail_app.message import Message
from mail_app.models import BUILT_IN, Account, Batch, Lesson, Mail
from mail_app.models.fields import request_record
from mail_app.models.groups import GroupFinder
from mail_app.models.lessons import apply_lessons
from mail_app.queries import standing_lessons
from mail_app.sources.imap.client import Mailbox
from mail_app.sources.imap.login import MailboxError
from mail_app.sources.texts import Finder, envelope, kept_messages
from mail_app.sources.visiting import visit

MOST_FAILURES = 3

_DATED_PER_TRANSACTION = 25  # Each may make a task, which costs far more than its judgement.
_PAUSE_SECONDS = 0.1  # SQLite has no queue: a waiting writer only looks again this often.
_WRITTEN = (
    *("judge_at", "failures", "judged_at", "judged_by", "judged_mark", "judged_group"),
    *("judged_due_on", "judged_why", "summary", "task_title", "features"),
    *("mark", "group", "due_on", "is_corrected", "awaits_server"),
    *("requests", "judged_unsure", "is_unsure", "price_change", "news"),
)

_MOST_LESSONS = 2000

logger = logging.getLogger(__name__)


@dataclass
class ReadyMails:
    """Mails that can be judged. One without a message is known to be gone."""

    mails: list[Mail]
    messages: dict[int, Message]


@dataclass(frozen=True)
class Judgement:
    mark: Mark
    why: str
    summary: str = ""
    group: str = ""
    group_key: str = ""
    due_on: date | None = None
    task_title: str = ""
    features: bytes = b""
    requests: tuple[Request, ...] = ()
    is_unsure: bool = False
    notice: Notice | None = None
    news: News | None = None
    follows_lesson: bool = False


def read_or_postpone(mails: Sequence[Mail]) -> ReadyMails:
    """Read mails of one account. Those that its server fails to deliver wait for its next check.

    So only the checks try a server that is down, and their back-off, or a pause, holds here too.
    """
    kept = kept_messages(mails)
    account = next((mail.account for mail in mails if mail.pk not in kept), None)
    if account is None:
        return ReadyMails(list(mails), kept)
    ready = ReadyMails([mail for mail in mails if mail.pk in kept], kept)
    try:
        with visit(account) as mailbox:
            _download(account, mailbox, [mail for mail in mails if mail.pk not in kept], ready)
    except MailboxError as error:
        unread = Mail.objects.exclude(pk__in=[mail.pk for mail in ready.mails])
        _postpone(account, unread, error)
    return ready


def record(
    user: User, mails: Sequence[Mail], judgements: Mapping[int, Judgement], *, judge: str
) -> int:
    """Store judgements and count them. A mail whose wait has changed meanwhile is left alone."""
    judged = 0
    for number, portion in enumerate(_portions(mails, judgements)):
        if number:
            time.sleep(_PAUSE_SECONDS)
        judged += _record_portion(user, portion, judgements, one_line(judge, 200))
    return judged


def judge_built_in(user: User, mails: Sequence[Mail], messages: Mapping[int, Message]) -> int:
    """Judge mails and count them. One whose text is gone keeps the judgement it has, if any."""
    context = judge.Context(
        date_order=user.date_order,
        language=user.language,
        experience=judge.train(
            [_as_taught(each) for each in standing_lessons(user)[:_MOST_LESSONS]]
        ),
    )
    histories = sender_histories(user, mails)
    judgements = {
        mail.pk: _judge(mail, messages.get(mail.pk), replace(context, history=histories[mail.pk]))
        for mail in mails
        if mail.pk in messages or not mail.judged_at
    }
    return record(user, mails, judgements, judge=BUILT_IN)


def _download(account: Account, mailbox: Mailbox, mails: list[Mail], ready: ReadyMails) -> None:
    finder, refusals = Finder(mailbox), {}
    while mails:
        mail = mails.pop(0)
        try:
            message = finder.find(mail)
        except MailboxError as error:
            if not error.is_refusal:
                _note_unreadable(account, mail)
                raise
            refusals[mail.pk] = error
        else:
            ready.mails.append(mail)
            if message:
                ready.messages[mail.pk] = message
        if mailbox.is_time_to_leave:
            now = timezone.now()  # The others need not wait for a model's lease to run out.
            Mail.objects.filter(pk__in=[each.pk for each in mails], judge_at__gt=now).update(
                judge_at=now
            )
            break
    if refusals:
        _postpone(account, Mail.objects.filter(pk__in=refusals), next(iter(refusals.values())))


def _note_unreadable(account: Account, mail: Mail) -> None:
    """Leave a mail that broke the connection to the checks, or it would head every later batch."""
    with exclusive():
        cursor = account.cursors.filter(folder=mail.folder).first()
        if cursor and mail.uid and mail.uid not in cursor.unreadable_uids:
            cursor.unreadable_uids.append(mail.uid)
            cursor.save(update_fields=["unreadable_uids"])


def _postpone(account: Account, mails: QuerySet[Mail], error: MailboxError) -> None:
    reason = one_line(f"{account}: {problem_words(error.problem, error.detail)}", 400)
    with exclusive():
        waiting = mails.filter(account=account, judge_at__isnull=False, awaits_server=False)
        count = waiting.update(awaits_server=True)
        batches = Batch.objects.filter(owner=account.owner_id)
        if count and reason != batches.values_list("reason", flat=True).first():
            Batch.objects.create(
                owner_id=account.owner_id, size=count, outcome=Batch.Outcome.FAILED, reason=reason
            )


def _portions(mails: Sequence[Mail], judgements: Mapping[int, Judgement]) -> Iterator[list[Mail]]:
    """Yield the mails, oldest first, in as many lists as keep the write lock brief."""
    portion: list[Mail] = []
    dated = 0
    for mail in sorted(mails, key=lambda mail: (mail.sent_at, mail.pk)):
        if dated == _DATED_PER_TRANSACTION:
            yield portion
            portion, dated = [], 0
        portion.append(mail)
        judgement = judgements.get(mail.pk)
        dated += bool(judgement and judgement.mark == Mark.MATTERS and judgement.due_on)
    yield portion


def _record_portion(
    user: User, mails: Sequence[Mail], judgements: Mapping[int, Judgement], judge: str
) -> int:
    waited = {mail.pk: mail.judge_at for mail in mails}
    with exclusive(), acting(via=OWN_DOING):
        current = Mail.objects.filter(pk__in=waited).order_by("sent_at", "pk")
        still = [mail for mail in current if mail.judge_at == waited[mail.pk]]
        before = [basis_of(mail) for mail in still]
        groups, lessons = GroupFinder(user), _lessons_by_mail(user, still)
        notices = {pk: judgement.notice for pk, judgement in judgements.items()}
        bills.keep_charges(still, notices)
        for mail in still:
            mail.judge_at, mail.awaits_server, mail.failures = None, False, 0
            if judgement := judgements.get(mail.pk):
                _note(mail, judgement, judge, groups)
                if judgement.notice:
                    note_price_change(user, mail, follows_lesson=judgement.follows_lesson)
                apply_lessons(mail, lessons[mail.pk])
        # One statement for all; `bulk_update` takes several times as long.
        Mail.objects.bulk_create(
            still, update_conflicts=True, unique_fields=["id"], update_fields=_WRITTEN
        )
        search.index_headings(still)
        for mail, was in zip(still, before, strict=True):
            bills.before_its_task(user, mail, notices.get(mail.pk))
            if mail.pk in judgements:
                follow_conversation(user, mail, before=was)
        bills.after_their_tasks(user, still)
        judged = sum(mail.pk in judgements for mail in still)
        if judged:
            Batch.objects.create(owner=user, judge=judge, size=judged, outcome=Batch.Outcome.JUDGED)
    return judged


def _note(mail: Mail, judgement: Judgement, judge: str, groups: GroupFinder) -> None:
    if judgement.news and not (mail.news or mail.judged_at):
        mail.news = judgement.news.as_record()
    mail.judged_at, mail.judged_by = timezone.now(), judge
    mail.judged_mark = judgement.mark.value
    mail.judged_group = groups.named(judgement.group, judgement.group_key)
    due_on = judgement.due_on  # A model may write 0001-01-01 for none.
    mail.judged_due_on = due_on if due_on and FIRST_DAY <= due_on <= LAST_DAY else None
    mail.judged_why = one_line(judgement.why, 400)
    mail.summary = one_line(judgement.summary or mail.subject, 160)
    mail.task_title = one_line(judgement.task_title, 160)
    mail.features = judgement.features
    mail.requests = [request_record(request) for request in judgement.requests]
    mail.judged_unsure, mail.price_change = judgement.is_unsure, 0


def _lessons_by_mail(user: User, mails: Sequence[Mail]) -> defaultdict[int | None, list[Lesson]]:
    lessons = defaultdict(list)
    for lesson in standing_lessons(user).filter(mail__in=mails):
        lessons[lesson.mail_id].append(lesson)
    return lessons


def _judge(mail: Mail, message: Message | None, context: judge.Context) -> Judgement:
    try:
        assessment = judge.assess(
            message or envelope(mail), junk=mail.is_junk, date_order=context.date_order
        )
        verdict = judge.decide(assessment, context)
        if message and mail.is_junk:  # A bill says the same wherever it was filed.
            assessment = judge.assess(message, date_order=context.date_order)
        notice = read_notice(assessment) if message else None
        news = read_news(message, context.date_order, assessment.reading) if message else None
    except Exception as error:  # noqa: BLE001  One odd mail must never hold up the rest.
        logger.error("Mail %d could not be judged: %s", mail.pk, type(error).__name__)
        return Judgement(judge.Mark.MATTERS, why=_("It could not be judged, so have a look."))
    notes = [verdict.why]
    if message is None:
        notes.append(_("Its text was gone, so only its sender and subject were read."))
    if mail.failures >= MOST_FAILURES:
        notes.append(_("The language model failed three times, so the built-in judge answered."))
    return Judgement(
        mark=verdict.mark,
        why=" ".join(notes),
        summary=verdict.summary,
        group=verdict.group,
        group_key=verdict.group_key,
        due_on=verdict.due_if_it_matters,
        task_title=verdict.task_title,
        features=verdict.features,
        requests=verdict.requests,
        is_unsure=verdict.is_unsure,
        notice=notice,
        news=news,
        follows_lesson=verdict.lesson_id is not None,
    )


def _as_taught(lesson: Lesson) -> judge.Lesson:
    return judge.Lesson(
        id=lesson.pk,
        sender=lesson.sender,
        subject=lesson.subject,
        features=bytes(lesson.features),
        mark=lesson.mark or None,
        group=lesson.group_label if lesson.sets_group else None,
        has_due_date=bool(lesson.due_on) if lesson.sets_due_on else None,
    )
