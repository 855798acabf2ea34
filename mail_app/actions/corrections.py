"""Correct a judgement, take a correction back, judge mails again, and rename or merge groups."""

from datetime import date
from types import EllipsisType

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.functional import lazy
from django.utils.translation import gettext, gettext_lazy, ngettext

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Log, Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.text.clipping import one_line
from mail_app.candidates import basis_of, keep_task_in_step
from mail_app.judge import Mark, features_of
from mail_app.models import MARKS, Group, Lesson, Mail
from mail_app.models.groups import GroupFinder
from mail_app.models.lessons import apply_lessons
from mail_app.offers.standing import standing_offers
from mail_app.queries import (
    current_groups,
    judged_without,
    standing_lessons,
    visible_groups,
    visible_lessons,
    visible_mails,
)
from mail_app.sources.texts import NoText, envelope, read_message
from tasks_app.models import validate_day


def correct_mail(
    *,
    user: User,
    mail_id: int,
    mark: str | None = None,
    group: str | None = None,
    due_on: date | EllipsisType | None = ...,
) -> Outcome[Mail]:
    """Make a lesson of what is given. An empty `group` and a `due_on` of None clear them.

    Agreeing with the judge is a lesson too, but saying the same thing twice is not.
    """
    if mark is not None and mark not in MARKS:
        message = gettext("Choose “matters”, “scam warning” or “neither”.")
        raise ValidationError({"mark": message})
    if mark is None and group is None and due_on is ...:
        raise Refused(gettext("Give a mark, a group or a due date."))
    if isinstance(due_on, date):
        validate_day(due_on)
    features = _features(find(visible_mails(user), mail_id))
    with recording(user) as log:
        mail = find(visible_mails(user), mail_id)
        lesson = _lesson_about(mail, features)
        lesson.mark = mark or ""
        if group is not None:
            lesson.sets_group, lesson.group = True, GroupFinder(user).named(group)
        if due_on is not ...:
            lesson.sets_due_on, lesson.due_on = True, due_on
        if _was_taught(lesson, mail, standing_lessons(user).filter(mail=mail)):
            raise Stale
        log.save(lesson)
        if mark == Mark.MATTERS != mail.mark:
            mail.handled_at, mail.is_backlog = None, False
        _settle(user, mail, log)
        change = lazy(lambda: lesson.change, str)()
        words = (
            gettext_lazy("Corrected “%(name)s”: %(change)s. Its task is unchanged.")
            if mail.task and standing_offers(user, mail=mail, task=mail.task)
            else gettext_lazy("Corrected “%(name)s”: %(change)s")
        )
        log.say(words, name=str(mail), change=change)
    return log.outcome(mail)


def undo_lesson(*, user: User, lesson_id: int) -> Outcome[Lesson]:
    """Undo a lesson of any age, and put the mails that were judged under it back to wait."""
    with recording(user) as log:
        lesson = find(visible_lessons(user), lesson_id)
        if lesson.undone_at:
            raise Stale(gettext("That was already undone."))
        lesson.undone_at = timezone.now()
        log.save(lesson)
        if lesson.mail:
            _settle(user, lesson.mail, log)
        lesson.withdraw()
        log.say(gettext_lazy("Undid the lesson about “%(name)s”"), name=lesson.subject)
    return log.outcome(lesson)


def judge_sender_again(*, user: User, lesson_id: int) -> Outcome[int]:
    return judge_again(mails=judged_without(find(standing_lessons(user), lesson_id)))


def judge_again(*, mails: QuerySet[Mail]) -> Outcome[int]:
    """Put mails back to wait. Each keeps its judgement until then, and its corrections for good."""
    count = mails.filter(judge_at=None).update(judge_at=timezone.now())
    if not count:
        raise Stale
    words = ngettext(
        "%(count)d mail will be judged again", "%(count)d mails will be judged again", count
    )
    return Outcome(count, words % {"count": count})


def rename_group(*, user: User, group_id: int, label: str) -> Outcome[Group]:
    with recording(user) as log:
        group = find(current_groups(user), group_id)
        old, group.label = group.label, one_line(label)
        if group.label == old:
            raise Stale
        group.full_clean()
        log.save(group)
        log.say(gettext_lazy("Renamed “%(old)s” to “%(new)s”"), old=old, new=group.label)
    return log.outcome(group)


def merge_group(*, user: User, group_id: int, into_id: int) -> Outcome[Group]:
    """Make a group's mails, past and future, count as those of another group."""
    with recording(user) as log:
        group, into = find(visible_groups(user), group_id), find(current_groups(user), into_id)
        if group.merged_into:
            raise Stale
        if group == into:
            raise Refused(gettext("A group can’t be merged into itself."))
        for each in [group, *visible_groups(user).filter(merged_into=group)]:
            each.merged_into = into
            log.save(each)
        log.say(gettext_lazy("Merged “%(old)s” into “%(new)s”"), old=group.label, new=into.label)
    return log.outcome(into)


def _features(mail: Mail) -> bytes:
    """Return the mail's features for the learner, reading the mail if it is not judged yet."""
    if mail.judged_at:
        return bytes(mail.features)
    try:
        return features_of(read_message(mail))
    except NoText:
        return features_of(envelope(mail))


def _lesson_about(mail: Mail, features: bytes) -> Lesson:
    return Lesson(
        owner_id=mail.owner_id,
        mail=mail,
        sender=mail.sender,
        subject=mail.subject,
        account=mail.account.name if mail.account else "",
        folder=mail.folder,
        features=features,
        old_mark=mail.mark,
        group=mail.group,
    )


def _was_taught(lesson: Lesson, mail: Mail, earlier: QuerySet[Lesson]) -> bool:
    same_mark = lesson.mark == mail.mark and any(each.mark for each in earlier)
    same_group = lesson.group_label == mail.group_label and any(each.sets_group for each in earlier)
    same_day = lesson.due_on == mail.due_on and any(each.sets_due_on for each in earlier)
    return (
        (same_mark or not lesson.mark)
        and (same_group or not lesson.sets_group)
        and (same_day or not lesson.sets_due_on)
    )


def _settle(user: User, mail: Mail, log: Log) -> None:
    before = basis_of(mail)
    apply_lessons(mail, list(standing_lessons(user).filter(mail=mail)))
    log.save(mail)
    if basis_of(mail) != before:
        keep_task_in_step(user, mail, before=before)
