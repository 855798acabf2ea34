"""Gather what the question about some mails needs, and size it to the model's context."""

from collections import Counter
from collections.abc import Mapping, Sequence

from django.conf import settings
from django.db.models import Count, Q, QuerySet
from django.utils import translation

from assistant_site.core import llm
from assistant_site.core.models import User
from mail_app.asking.lessons import MAX_LESSONS, Taught
from mail_app.asking.question import MAX_MAILS, MAX_QUESTION_BYTES, Asked, Question, build_question
from mail_app.models import Account, Lesson, Mail
from mail_app.parsing import Message
from mail_app.queries import (
    counted_groups,
    current_consents,
    standing_lessons,
    visible_groups,
    visible_mails,
)
from mail_app.texts import read_messages
from mail_app.wording import source_words


def answer_tokens(mails: int) -> int:
    """Room for the longest entries that the schema allows, in a script that is dear in tokens."""
    return 100 + 250 * mails


def question_about(
    user: User, mails: Sequence[Mail], messages: Mapping[int, Message], model: llm.Model | None
) -> Question:
    """About as many of the first mails as fit in the context, together with their answers."""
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
    """About the mails that wait, or if none does the newest. Raises MailboxError for the server."""
    mails = visible_mails(user).filter(account=account)
    waiting = mails.filter(judge_at__isnull=False).order_by("judge_at", "pk")
    batch = list(waiting[:MAX_MAILS] or mails[:MAX_MAILS])
    messages = read_messages(batch)
    return question_about(user, with_text(batch, messages), messages, settings.LANGUAGE_MODEL)


def with_text(mails: Sequence[Mail], messages: Mapping[int, Message]) -> list[Mail]:
    return [mail for mail in mails if mail.pk in messages and not messages[mail.pk].limit]


def _allowed_mails(user: User, batch: Sequence[Mail]) -> QuerySet[Mail]:
    """Return the mail of the batch's account, and of the others that may use the model."""
    consented = current_consents(user).values_list("account", flat=True)
    accounts = {*consented, *(mail.account_id for mail in batch)}
    imported = Q(account=None) if None in accounts else Q(pk=None)
    return visible_mails(user).filter(Q(account__in=accounts - {None}) | imported)


def _groups_for(user: User, allowed: QuerySet[Mail]) -> dict[str, int]:
    """Return the size of each group, less those that only the other accounts' mail is in."""
    counts: Counter[str] = Counter()
    own = dict(allowed.order_by().values_list("group").annotate(count=Count("pk")))
    for group in visible_groups(user).select_related("merged_into"):
        counts[group.current.label] += own.get(group.pk, 0)
    return {
        group.label: counts[group.label]
        for group, count in counted_groups(user)
        if counts[group.label] or not count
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
        text=message.text,
        group=(latest and latest.group_label) or None,
        is_junk=mail.is_junk,
    )


def _lessons_for(lessons: QuerySet[Lesson], asked: Sequence[Asked]) -> list[Taught]:
    """Every lesson that could be chosen, whichever of these mails the batch has room for."""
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
