"""Store a batch's judgements in short transactions, whichever judge gave them."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from django.core.exceptions import ValidationError
from django.utils import timezone

from assistant_site.core.history import acting, exclusive
from assistant_site.core.models import User
from assistant_site.core.models.history import OWN_DOING
from assistant_site.core.text.clipping import one_line
from mail_app.candidates import keep_task_in_step
from mail_app.grouping import Groups
from mail_app.judge import Mark
from mail_app.models import Batch, Lesson, Mail
from mail_app.queries import standing_lessons
from tasks_app.models import validate_day

_DATED_PER_TRANSACTION = 25  # Each may make a task, which costs far more than its judgement.
_PAUSE_SECONDS = 0.1  # SQLite has no queue: a waiting writer only looks again this often.
_WRITTEN = (
    *("judge_at", "failures", "judged_at", "judged_by", "judged_mark", "judged_group"),
    *("judged_due_on", "judged_why", "summary", "task_title", "features", "search_text"),
    *("mark", "group", "due_on", "is_corrected"),
)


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


def record(
    user: User, mails: Sequence[Mail], judgements: Mapping[int, Judgement], *, judge: str
) -> int:
    """End the mails' wait. One that was judged, or put back to wait, meanwhile is left alone."""
    judged = 0
    for number, portion in enumerate(_portions(mails, judgements)):
        if number:
            time.sleep(_PAUSE_SECONDS)
        judged += _record_portion(user, portion, judgements, one_line(judge, 200))
    return judged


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
        before = [(mail.mark, mail.due_on) for mail in still]
        groups, lessons = Groups(user), _lessons_by_mail(user, still)
        for mail in still:
            mail.judge_at, mail.failures = None, 0
            if judgement := judgements.get(mail.pk):
                _note(mail, judgement, judge, groups)
                mail.settle(lessons[mail.pk])
        # One statement for all; `bulk_update` takes several times as long.
        Mail.objects.bulk_create(
            still, update_conflicts=True, unique_fields=["id"], update_fields=_WRITTEN
        )
        for mail, was in zip(still, before, strict=True):
            if (mail.mark, mail.due_on) != was:
                if mail.task_id:
                    mail.refresh_from_db()  # Another mail of its task may just have changed it.
                keep_task_in_step(user, mail, old_mark=was[0])
        if judged := sum(mail.pk in judgements for mail in still):
            Batch.objects.create(owner=user, judge=judge, size=judged, outcome=Batch.Outcome.JUDGED)
    return judged


def _note(mail: Mail, judgement: Judgement, judge: str, groups: Groups) -> None:
    mail.judged_at, mail.judged_by = timezone.now(), judge
    mail.judged_mark = judgement.mark.value
    mail.judged_group = groups.named(judgement.group, judgement.group_key)
    mail.judged_due_on = _possible_day(judgement.due_on)
    mail.judged_why = one_line(judgement.why, 400)
    mail.summary = one_line(judgement.summary or mail.subject, 160)
    mail.task_title = one_line(judgement.task_title, 160)
    mail.features = judgement.features


def _possible_day(day: date | None) -> date | None:
    """A model may write 0001-01-01 for none, and neither a task nor a correction could hold it."""
    try:
        if day:
            validate_day(day)
    except ValidationError:
        return None
    return day


def _lessons_by_mail(user: User, mails: Sequence[Mail]) -> defaultdict[int | None, list[Lesson]]:
    lessons = defaultdict(list)
    for lesson in standing_lessons(user).filter(mail__in=mails):
        lessons[lesson.mail_id].append(lesson)
    return lessons
