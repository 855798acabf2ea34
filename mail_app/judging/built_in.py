"""Put a batch to the built-in judge.

It takes no lease: its work is cheap to repeat and recorded only once, so after a crash nothing
has to run out before the mails are judged.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from assistant_site.core.models import User
from mail_app import judge
from mail_app.judging.recording import Judgement, record
from mail_app.judging.waiting import MOST_FAILURES
from mail_app.models import BUILT_IN, Lesson, Mail
from mail_app.parsing import Message
from mail_app.queries import standing_lessons
from mail_app.texts import envelope

_MOST_LESSONS = 2000

logger = logging.getLogger(__name__)


def judge_built_in(user: User, mails: Sequence[Mail], messages: Mapping[int, Message]) -> int:
    """A mail without a message is judged on its envelope, or keeps the judgement it has."""
    context = judge.Context(
        date_order=user.date_order,
        language=user.language,
        experience=judge.train(
            [_as_taught(each) for each in standing_lessons(user)[:_MOST_LESSONS]]
        ),
    )
    judgements = {
        mail.pk: _judge(mail, messages.get(mail.pk), context)
        for mail in mails
        if mail.pk in messages or not mail.judged_at
    }
    return record(user, mails, judgements, judge=BUILT_IN)


def _judge(mail: Mail, message: Message | None, context: judge.Context) -> Judgement:
    context = replace(context, junk=mail.is_junk)
    try:
        verdict = judge.judge(message or envelope(mail), context)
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
