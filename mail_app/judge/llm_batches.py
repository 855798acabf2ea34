"""Put waiting mails to a language model, under a lease, so that no question is paid for twice."""

import logging
import threading
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils import timezone, translation

from assistant_site.core import jobs, llm
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.transactions import exclusive
from mail_app.bills.reading import read_notice
from mail_app.conversations.news import read_news
from mail_app.judge import assess, needs_no_task, task_title
from mail_app.judge.features import extract
from mail_app.judge.llm import (
    MAX_LESSONS,
    MAX_MAILS,
    MAX_QUESTION_BYTES,
    Answer,
    Asked,
    OutOfShape,
    Question,
    Taught,
    answer_schema,
    build_question,
    read_answer,
)
from mail_app.judge.queue import MOST_FAILURES, Judgement, judge_built_in, read_or_postpone, record
from mail_app.labels import source_words
from mail_app.message import Message
from mail_app.models import Account, Batch, Lesson, Mail
from mail_app.queries import (
    counted_groups,
    current_consents,
    in_judging_order,
    standing_lessons,
    visible_mails,
)
from mail_app.sources.imap.client import IN_BACKGROUND
from mail_app.sources.texts import read_messages

_SIZE_AFTER_FAILURES = (MAX_MAILS, 3, 1)
_WAIT_AFTER_FAILURES = (timedelta(minutes=1), timedelta(minutes=5), timedelta(0))
_LONGEST_QUIET = timedelta(days=1)
_TIME_TO_DOWNLOAD = timedelta(seconds=IN_BACKGROUND.visit_seconds)
_TIME_TO_QUEUE = timedelta(minutes=1)

# Accounts are judged side by side, but a model at home answers one question at a time.
_asking = threading.Lock()

logger = logging.getLogger(__name__)


def answer_tokens(mails: int) -> int:
    """Return the tokens that the longest allowed answer takes, in a costly script."""
    return 100 + 250 * mails


def question_about(
    user: User, mails: Sequence[Mail], messages: Mapping[int, Message], model: llm.Model | None
) -> Question:
    """Return a question about as many of the first mails as fit in the context with answers."""
    allowed = _allowed_mails(user, mails)
    with translation.override("en"):
        asked = [_as_asked(mail, messages[mail.pk], allowed) for mail in mails]
        lessons = _lessons_for(standing_lessons(user).filter(mail__in=allowed), asked)
    groups = _groups_for(user, allowed)
    for count in range(len(asked), 0, -1):
        question = build_question(
            asked[:count],
            groups=groups,
            lessons=lessons,
            max_bytes=(
                llm.prompt_budget(model, answer_tokens=answer_tokens(count))
                if model
                else MAX_QUESTION_BYTES
            ),
            language=user.language,
            date_order=user.date_order,
        )
        if len(question.ids) == count:
            return question
    return Question("", ())


def next_question(user: User, account: Account | None) -> Question:
    """Return the question about the waiting mails, or else the newest. Raises MailboxError."""
    mails = visible_mails(user).filter(account=account)
    waiting = in_judging_order(mails.filter(judge_at__isnull=False))
    batch = list(waiting[:MAX_MAILS] or mails[:MAX_MAILS])
    messages = read_messages(batch)
    return question_about(user, with_text(batch, messages), messages, settings.LANGUAGE_MODEL)


def with_text(mails: Sequence[Mail], messages: Mapping[int, Message]) -> list[Mail]:
    return [mail for mail in mails if mail.pk in messages and not messages[mail.pk].limit]


def judge_by_model(user: User, due: QuerySet[Mail], model: llm.Model) -> int:
    """Judge a batch of `due`, one account's mails that have failed equally often. Count them."""
    ready = read_or_postpone(_lease(due, model))
    mails, messages = ready.mails, ready.messages
    # Of the others there is no text to show a model, and the built-in judge says so.
    readable = with_text(mails, messages)
    others = [mail for mail in mails if mail not in readable]
    judged = judge_built_in(user, others, messages) if others else 0
    if not readable:
        return judged
    if not _asking.acquire(timeout=_TIME_TO_QUEUE.total_seconds()):
        _wait_until(readable, timezone.now())
        return judged
    try:
        return judged + _ask(user, readable, messages, due, model)
    finally:
        _asking.release()


def _allowed_mails(user: User, batch: Sequence[Mail]) -> QuerySet[Mail]:
    """Return the mail of the batch's account, and of the others that may use the model."""
    consented = current_consents(user).values_list("account", flat=True)
    accounts = {*consented, *(mail.account_id for mail in batch)}
    imported = Q(account=None) if None in accounts else Q(pk=None)
    return visible_mails(user).filter(Q(account__in=accounts - {None}) | imported)


def _groups_for(user: User, allowed: QuerySet[Mail]) -> dict[str, int]:
    """Return the size of each group, less those that only the other accounts' mail is in."""
    counts = dict(counted_groups(user, among=allowed))
    return {
        group.label: counts[group]
        for group, count in counted_groups(user)
        if counts[group] or not count
    }


def _as_asked(mail: Mail, message: Message, allowed: QuerySet[Mail]) -> Asked:
    latest = allowed.filter(sender=mail.sender).exclude(mark="").first()
    return Asked(
        id=mail.pk,
        account=source_words(mail.account),
        folder=mail.folder,
        sent_at=message.sent_at or mail.sent_at,
        sender=mail.sender,
        sender_name=mail.sender_name,
        subject=mail.subject,
        text=message.text_with_attachments,
        group=(latest and latest.group_label) or None,
        is_junk=mail.is_junk,
    )


def _lessons_for(lessons: QuerySet[Lesson], asked: Sequence[Asked]) -> list[Taught]:
    """Return every lesson that could be chosen, whichever of these mails the batch has room for."""
    labels = {mail.group for mail in asked if mail.group}
    shares = [
        Q(),
        *(Q(sender=sender) for sender in {mail.sender for mail in asked}),
        *(Q(group__label=label) | Q(group__merged_into__label=label) for label in labels),
    ]
    return [
        Taught(
            id=lesson.pk,
            made_at=lesson.made_at,
            sender=lesson.sender,
            group=lesson.group_label or None,
            subject=lesson.subject,
            account=lesson.account,
            folder=lesson.folder,
            change=lesson.change,
        )
        for lesson in {each for share in shares for each in lessons.filter(share)[:MAX_LESSONS]}
    ]


def _ask(
    user: User,
    readable: Sequence[Mail],
    messages: Mapping[int, Message],
    due: QuerySet[Mail],
    model: llm.Model,
) -> int:
    quiet_until = _quiet_until()
    if quiet_until:  # The answer to another account's question said so.
        _wait_until(readable, quiet_until)
        return 0
    question = question_about(user, readable, messages, model)
    asked = readable[: len(question.ids) or 1]
    _wait_until(readable[len(asked) :], timezone.now())
    try:
        if not question.ids:
            raise llm.Failed(llm.Cause.TOO_LONG)
        answer = llm.ask(
            model,
            question.text,
            schema=answer_schema(question.ids),
            answer_tokens=answer_tokens(len(asked)),
        )
        answers = read_answer(answer, question.ids)
    except (llm.Failed, OutOfShape) as error:
        _record_failure(user, asked, due, model, error)
        return 0
    judgements = {pk: _judgement(user, each, messages[pk]) for pk, each in answers.items()}
    return record(user, asked, judgements, judge=model.name)


def _lease(due: QuerySet[Mail], model: llm.Model) -> list[Mail]:
    """Claim the next batch, for as long as it can take to download it and to get an answer."""
    lease = _TIME_TO_DOWNLOAD + _TIME_TO_QUEUE + timedelta(seconds=model.timeout_seconds)
    with exclusive():
        quiet_until = _quiet_until()
        if quiet_until:
            due.update(judge_at=quiet_until)
            return []
        mails = list(due[:MAX_MAILS])
        size = _SIZE_AFTER_FAILURES[mails[0].failures] if mails else 0
        batch = Mail.objects.filter(pk__in=[mail.pk for mail in mails[:size]])
        jobs.claim(batch, "judge_at", lease)
        leased = batch.select_related("account").in_bulk()
    return [leased[mail.pk] for mail in mails[:size]]


def _quiet_until() -> datetime | None:
    quiet = Batch.objects.filter(quiet_until__gt=timezone.now()).order_by("-quiet_until")
    return quiet.values_list("quiet_until", flat=True).first()


def _wait_until(mails: Sequence[Mail], judge_at: datetime) -> None:
    Mail.objects.filter(pk__in=[mail.pk for mail in mails]).update(judge_at=judge_at)
    for mail in mails:
        mail.judge_at = judge_at


def _record_failure(
    user: User, asked: Sequence[Mail], due: QuerySet[Mail], model: llm.Model, error: Exception
) -> None:
    now, failures = timezone.now(), asked[0].failures + 1
    judge_at, quiet_until = now + _WAIT_AFTER_FAILURES[failures - 1], None
    failed = Mail.objects.filter(pk__in=[mail.pk for mail in asked])
    if isinstance(error, llm.Failed):
        if error.retry_after_seconds is not None:
            quiet_until = now + timedelta(
                seconds=min(error.retry_after_seconds, _LONGEST_QUIET.total_seconds())
            )
            judge_at = quiet_until if failures < MOST_FAILURES else now
        elif error.cause == llm.Cause.BUSY:
            quiet_until = now + _WAIT_AFTER_FAILURES[0]
        elif error.cause in (llm.Cause.UNREACHABLE, llm.Cause.UNAUTHORISED, llm.Cause.BILLING):
            failed |= due  # The mails behind these would meet the same, one request each.
    reason = error.message(user.language) if isinstance(error, llm.Failed) else str(error)
    with exclusive():
        failed.update(failures=F("failures") + 1, judge_at=judge_at)
        Batch.objects.create(
            owner=user,
            judge=one_line(model.name, 200),
            size=len(asked),
            outcome=(
                Batch.Outcome.OUT_OF_SHAPE
                if isinstance(error, OutOfShape)
                else Batch.Outcome.FAILED
            ),
            reason=one_line(reason, 400),
            quiet_until=quiet_until,
        )


def _judgement(user: User, answer: Answer, message: Message) -> Judgement:
    try:
        assessment = assess(message, date_order=user.date_order)
        title = "" if needs_no_task(assessment) else task_title(assessment, user.language)
        features, notice = extract(assessment.reading).pack(), read_notice(assessment)
        news = read_news(message, user.date_order, assessment.reading)
    except Exception as error:  # noqa: BLE001  Or the same question would be paid for without end.
        logger.error("A mail that a model judged could not be read: %s", type(error).__name__)
        title, features = f"{message.sender.name or message.sender.address}: {message.subject}", b""
        notice = news = None
    return Judgement(
        mark=answer.mark,
        why=answer.why,
        summary=answer.summary,
        group=answer.group,
        due_on=answer.due_on,
        task_title=title,
        features=features,
        notice=notice,
        news=news,
    )
