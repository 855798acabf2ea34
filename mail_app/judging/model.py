"""Put a batch to a language model, under a lease, so that no question is paid for twice."""

import logging
import threading
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from assistant_site.core import llm
from assistant_site.core.history import exclusive
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from mail_app.asking.answer import Answer, OutOfShape, answer_schema, read_answer
from mail_app.asking.question import MAX_MAILS
from mail_app.imap.client import IN_BACKGROUND
from mail_app.judge import features_of, needs_no_task, task_title
from mail_app.judging.built_in import judge_built_in
from mail_app.judging.questions import answer_tokens, question_about, with_text
from mail_app.judging.recording import Judgement, record
from mail_app.judging.waiting import MOST_FAILURES, read_or_postpone
from mail_app.models import Batch, Mail
from mail_app.parsing import Message

_SIZE_AFTER_FAILURES = (MAX_MAILS, 3, 1)
_WAIT_AFTER_FAILURES = (timedelta(minutes=1), timedelta(minutes=5), timedelta(0))
_LONGEST_QUIET = timedelta(days=1)
_TIME_TO_DOWNLOAD = timedelta(seconds=IN_BACKGROUND.visit_seconds)
_TIME_TO_QUEUE = timedelta(minutes=1)

# Accounts are judged side by side, but a model at home answers one question at a time.
_asking = threading.Lock()

logger = logging.getLogger(__name__)


def judge_by_model(user: User, due: QuerySet[Mail], model: llm.Model) -> int:
    """`due` holds waiting mails of one account, which have all failed equally often."""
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


def _ask(
    user: User,
    readable: Sequence[Mail],
    messages: Mapping[int, Message],
    due: QuerySet[Mail],
    model: llm.Model,
) -> int:
    if quiet_until := _quiet_until():  # The answer to another account's question said so.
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
    now = timezone.now()
    with exclusive():
        if quiet_until := _quiet_until():
            due.update(judge_at=quiet_until)
            return []
        mails = list(due[:MAX_MAILS])
        mails = mails[: _SIZE_AFTER_FAILURES[mails[0].failures]] if mails else []
        time_to_answer = timedelta(seconds=model.timeout_seconds)
        _wait_until(mails, now + _TIME_TO_DOWNLOAD + _TIME_TO_QUEUE + time_to_answer)
    return mails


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
        title = "" if needs_no_task(message) else task_title(message, user.language)
        features = features_of(message)
    except Exception as error:  # noqa: BLE001  Or the same question would be paid for without end.
        logger.error("A mail that a model judged could not be read: %s", type(error).__name__)
        title, features = f"{message.sender.name or message.sender.address}: {message.subject}", b""
    return Judgement(
        mark=answer.mark,
        why=answer.why,
        summary=answer.summary,
        group=answer.group,
        due_on=answer.due_on,
        task_title=title,
        features=features,
    )
