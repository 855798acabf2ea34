"""Reads of one person's mail. Mail is never shared."""

from collections import Counter
from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple

from django.conf import settings
from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, When
from django.utils import timezone

from assistant_site.core import jobs, llm
from assistant_site.core.models import User
from assistant_site.core.snapshot import read_once
from mail_app import search
from mail_app.judge import Mark
from mail_app.models import (
    Account,
    Batch,
    Consent,
    Correspondent,
    Cursor,
    Group,
    KeptFile,
    KeptText,
    Lesson,
    Mail,
    Offer,
)
from mail_app.models.mails import COUNTS_AS_HISTORY
from mail_app.urgency import DUE_SOON, FIRST_ROWS, Need, in_order
from tasks_app.models import Status
from tasks_app.sharing import visible_to

_SHOWN_WITH_A_MAIL = ("group__merged_into", "task", "charge")
FOLDS_INTO_ITS_CONVERSATION = Q(
    conversation_size__gt=1,
    mark=Mark.MATTERS,
    task=None,
    is_split=False,
    particulars__sums__0__isnull=True,
)
_OFFER_STANDS = timedelta(minutes=5)
_DEMAND_STANDS = timedelta(days=30)


class Shown(StrEnum):
    """The ways to list mail."""

    ALL = "all"
    NEEDS_YOU = "needs-you"
    BACKLOG = "backlog"
    MATTERS = "matters"
    SCAMS = "scams"
    NEITHER = "neither"
    WAITING = "waiting"


class RejudgingOffer(NamedTuple):
    """An offer to apply a lesson to `size` other mails of its sender."""

    lesson: Lesson
    size: int


_MARK_SHOWN = {
    Shown.MATTERS: Mark.MATTERS,
    Shown.SCAMS: Mark.SCAM,
    Shown.NEITHER: Mark.NEITHER,
    Shown.WAITING: "",
}


def visible_mails(user: User) -> QuerySet[Mail]:
    return Mail.objects.filter(owner=user).select_related(*_SHOWN_WITH_A_MAIL)


def visible_accounts(user: User) -> QuerySet[Account]:
    return Account.objects.filter(owner=user)


def visible_cursors(user: User) -> QuerySet[Cursor]:
    return Cursor.objects.filter(account__owner=user)


def visible_correspondents(user: User) -> QuerySet[Correspondent]:
    return Correspondent.objects.filter(owner=user)


def visible_consents(user: User) -> QuerySet[Consent]:
    return Consent.objects.filter(owner=user)


def visible_groups(user: User) -> QuerySet[Group]:
    return Group.objects.filter(owner=user)


def visible_lessons(user: User) -> QuerySet[Lesson]:
    return Lesson.objects.filter(owner=user).select_related("group__merged_into")


def visible_offers(user: User) -> QuerySet[Offer]:
    return Offer.objects.filter(owner=user).select_related("mail__task", "task", "series")


def visible_batches(user: User) -> QuerySet[Batch]:
    return Batch.objects.filter(owner=user)


def visible_texts(user: User) -> QuerySet[KeptText]:
    return KeptText.objects.filter(mail__owner=user)


def visible_files(user: User) -> QuerySet[KeptFile]:
    return KeptFile.objects.filter(mail__owner=user)


def times_written(mail: Mail) -> int:
    """Count the honest mails from this one's address. A doubted mail may have borrowed it."""
    if not mail.sender or mail.is_unsure or mail.is_junk or mail.mark in ("", Mark.SCAM):
        return 0
    return Mail.objects.filter(COUNTS_AS_HISTORY, owner=mail.owner_id, sender=mail.sender).count()


def unanswered_mails(user: User) -> QuerySet[Mail]:
    """Return the unhandled mails that matter or warn, except scams that are already in junk."""
    unanswered = visible_mails(user).filter(
        Q(task=None) | Q(is_unseen=True) | _has_candidate(user),
        Q(mark=Mark.MATTERS) | Q(is_junk=False),
        mark__in=[Mark.MATTERS, Mark.SCAM],
        handled_at=None,
    )
    # Found first and sorted after, or SQLite would walk through all mail in the order of its dates.
    return Mail.objects.filter(pk__in=unanswered).select_related(*_SHOWN_WITH_A_MAIL)


def mails_needing(user: User) -> QuerySet[Mail]:
    """Return the unanswered mails, with one for each candidate and each conversation.

    A mail that has a task of its own or names a sum keeps its row, so that no bill is hidden.
    """
    is_later = Q(sent_at__gt=OuterRef("sent_at")) | Q(
        sent_at=OuterRef("sent_at"), pk__gt=OuterRef("pk")
    )
    waiting = Mail.objects.filter(handled_at=None)
    reminders = waiting.filter(is_later, task=OuterRef("task"))
    is_own_row = Q(task=None) | (Q(is_unseen=True) & ~_has_candidate(user))
    sequels = waiting.filter(
        (is_later & Q(task=None)) | _has_candidate(user),
        owner=user,
        conversation=OuterRef("conversation"),
        mark=Mark.MATTERS,
    )
    is_told_again = FOLDS_INTO_ITS_CONVERSATION & Q(Exists(sequels))
    return unanswered_mails(user).filter(is_own_row | ~Exists(reminders)).exclude(is_told_again)


@read_once
def folded_mails(user: User) -> QuerySet[Mail]:
    """Return the backlog that Today only counts.

    That is what can wait, of each import or account that brought more than a few such mails.
    """
    unhandled = Mail.objects.filter(owner=user, mark__in=[Mark.MATTERS, Mark.SCAM], handled_at=None)
    backlog = unhandled.filter(Q(mark=Mark.MATTERS) | Q(is_junk=False), is_backlog=True)
    if backlog.count() <= FIRST_ROWS:
        return Mail.objects.none()  # As on most days, when the query below would only slow Today.
    today = user.today()
    is_current = _has_candidate(user) | Q(due_on__gte=today - DUE_SOON)
    is_due_soon = is_current & Q(due_on__lte=today + DUE_SOON)
    is_demand = Q(mark=Mark.MATTERS, says_overdue=True) & Q(
        Q(due_on=None) | Q(due_on__lt=today), sent_at__gte=timezone.now() - _DEMAND_STANDS
    )
    can_wait = mails_needing(user).filter(is_backlog=True).exclude(is_due_soon | is_demand)
    sizes = can_wait.order_by().values("intake").annotate(size=Count("pk"))
    return can_wait.filter(intake__in=sizes.filter(size__gt=FIRST_ROWS).values("intake"))


def needs_today(user: User) -> tuple[list[Need], int]:
    """Return the mails that Today may show, in no order, and the size of the folded backlog."""
    needs = _needs(user, mails_needing(user))
    if len(needs) <= FIRST_ROWS:
        return needs, 0
    folded = set(folded_mails(user).order_by().values_list("pk", flat=True))
    return [need for need in needs if need.id not in folded], len(folded)


def ids_in_todays_order(user: User, mails: QuerySet[Mail]) -> list[int]:
    return [need.id for need in in_order(_needs(user, mails), user.today())]


def listed_mails(
    user: User,
    shown: Shown = Shown.ALL,
    *,
    group: Group | None = None,
    words: str = "",
    in_texts: bool = True,
) -> QuerySet[Mail]:
    """Return mails, newest first. With `words`, only those that `search.matching` finds."""
    is_search = bool(words.strip())
    # The index names the owner. Named here too, SQLite would read all their mail.
    mails = Mail.objects.select_related(*_SHOWN_WITH_A_MAIL) if is_search else visible_mails(user)
    if shown == Shown.NEEDS_YOU:
        mails = mails_needing(user)
    elif shown == Shown.BACKLOG:
        mails = folded_mails(user)
    elif shown in _MARK_SHOWN:
        mails = mails.filter(mark=_MARK_SHOWN[shown])
    if group:
        same = visible_groups(user).filter(Q(pk=group.pk) | Q(merged_into=group))
        mails = mails.filter(group__in=list(same))
    return mails.filter(search.matching(user, words, in_texts=in_texts)) if is_search else mails


def mailbox_state(user: User) -> object:
    """Return figures that change when a check begins or ends, or mail is stored or judged."""
    accounts = visible_accounts(user)
    return (
        [(each.is_being_checked, each.checked_at, each.problem) for each in accounts],
        visible_mails(user).filter(judge_at__isnull=False).count(),
        visible_batches(user).values_list("pk", flat=True).first(),
    )


def judged_without(lesson: Lesson) -> QuerySet[Mail]:
    """Return the sender's other mails that were judged before this lesson was made."""
    others = Mail.objects.filter(
        owner=lesson.owner_id,
        sender=lesson.sender,
        judged_at__lt=lesson.made_at,
        is_corrected=False,
        judge_at=None,
    )
    return others if lesson.sender else others.none()


def latest_rejudging(user: User, mail: Mail | None = None) -> RejudgingOffer | None:
    """Return the offer to judge a sender's mails again, after this mail's or a fresh lesson."""
    lessons = standing_lessons(user).select_related(None)
    fresh = lessons.filter(made_at__gte=timezone.now() - _OFFER_STANDS)
    lesson = (lessons.filter(mail=mail) if mail else fresh).first()
    count = judged_without(lesson).count() if lesson else 0
    return RejudgingOffer(lesson, count) if lesson and count else None


def mails_to_judge() -> QuerySet[Mail]:
    """Return everyone's mails that may be judged now, in their turn."""
    mails = Mail.objects.filter(awaits_server=False, owner__is_active=True)
    return in_judging_order(jobs.due(mails, "judge_at"))


def in_judging_order(mails: QuerySet[Mail]) -> QuerySet[Mail]:
    """Put new mail ahead of backlog and of mail that is judged again, then the longest waiting."""
    turn = Case(When(is_backlog=False, judged_at=None, then=0), default=1)
    return mails.order_by(turn, "judge_at", "pk")


def standing_lessons(user: User) -> QuerySet[Lesson]:
    """Return the lessons that have not been undone, newest first."""
    return visible_lessons(user).filter(undone_at=None)


def current_groups(user: User) -> QuerySet[Group]:
    return visible_groups(user).filter(merged_into=None)


def counted_groups(user: User, *, among: QuerySet[Mail] | None = None) -> list[tuple[Group, int]]:
    """Return each group and its size, largest first. A merged group counts for its new one."""
    mails = Mail.objects.filter(owner=user) if among is None else among
    per_group = mails.order_by().values_list("group")
    own = dict(per_group.annotate(count=Count("pk")))
    counts: Counter[Group] = Counter()
    for group in visible_groups(user).select_related("merged_into"):
        counts[group.current] += own.get(group.pk, 0)
    return counts.most_common()


def current_consents(user: User) -> QuerySet[Consent]:
    """Return the consents that name the present model's host. Others have lapsed."""
    if settings.LANGUAGE_MODEL is None:
        return Consent.objects.none()
    return visible_consents(user).filter(host=llm.destination(settings.LANGUAGE_MODEL).host)


def model_for(user: User, account: Account | None) -> llm.Model | None:
    """Return the language model if it may read this account's mail (None: imported mail)."""
    is_allowed = current_consents(user).filter(account=account).exists()
    return settings.LANGUAGE_MODEL if is_allowed else None


def _has_candidate(user: User) -> Q:
    return Q(task__status=Status.CANDIDATE) & visible_to(user, through="task__")


def _needs(user: User, mails: QuerySet[Mail]) -> list[Need]:
    day_shown = Case(When(_has_candidate(user), then="task__due_on"), default="due_on")
    columns = (
        *("pk", "sent_at", "day", "mark", "says_overdue", "particulars__sums"),
        *("is_unsure", "price_change"),
    )
    rows = mails.order_by().annotate(day=day_shown).values_list(*columns)
    return [
        Need(pk, at, day, mark == Mark.SCAM, overdue, bool(sums), unsure, change > 0)
        for pk, at, day, mark, overdue, sums, unsure, change in rows
    ]
