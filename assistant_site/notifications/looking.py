"""Find what a channel has to say, and when to look again.

A channel is looked at when its next reminder is due, and soon after anything in History changes.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import OuterRef, Q, QuerySet

from assistant_site.core.history.changes import changes_of
from assistant_site.core.models import HistoryEntry, Recorded, User, Values
from assistant_site.core.queries import in_batches
from assistant_site.notifications import subjects, timing
from assistant_site.notifications.models import Channel, Notice, Snooze
from assistant_site.notifications.subjects import Subject
from series_app.duty import Choice
from series_app.models import Arrangement, Taker
from series_app.people import own_absences
from tasks_app import sharing
from tasks_app.models import Task
from tasks_app.reminding import LONGEST_LEAD

_LONGEST_GAP = timedelta(hours=6)  # Between two looks.
_OLDEST_MISSED = timedelta(days=30)
_KEPT = timedelta(days=90)  # Longer than any lead, or a reminder could come again.
_CHANGE_COLUMNS = ("made_at", "undone_at", "redone_at")


def changes_since(moment: OuterRef) -> QuerySet[HistoryEntry]:
    """Return the entries that were made, undone or redone at that moment or later."""
    return HistoryEntry.objects.filter(
        Q(made_at__gte=moment) | Q(undone_at__gte=moment) | Q(redone_at__gte=moment)
    )


def look(channel: Channel, now: datetime) -> None:
    """Store the notices that have fallen due since the last look. Call it in a transaction."""
    user, since = channel.owner, _start_of_window(channel, now)
    reminders = [*_reminders(user, since, now), *_snoozed(user, since)]
    due = [notice for notice in reminders if since <= notice.due_at <= now]
    if user.hears_of_assignments:
        due += _assignments(user, channel.looked_at, now)
    for notice in due:
        notice.channel = channel
    Notice.objects.bulk_create(due, ignore_conflicts=True)
    ahead = [notice.due_at for notice in reminders if notice.due_at > now]
    channel.looked_at, channel.next_look_at = now, min([now + _LONGEST_GAP, *ahead])
    if channel.notices.filter(is_waiting=True).exists() and (due or not channel.failures):
        channel.next_send_at = now
    channel.save(update_fields=["looked_at", "next_look_at", "next_send_at"])
    channel.notices.filter(due_at__lt=now - _KEPT).delete()
    Snooze.objects.filter(owner=user, until__lt=now - _KEPT).delete()


def _start_of_window(channel: Channel, now: datetime) -> datetime:
    """Return the earliest moment that can have been missed.

    Nothing was due before the planned look until something changed, so an earlier moment is that
    of a task that was given a time in the past.
    """
    starts = [channel.next_look_at, now]
    for column in _CHANGE_COLUMNS:
        later = HistoryEntry.objects.filter(**{f"{column}__gte": channel.looked_at})
        starts += later.order_by(column).values_list(column, flat=True)[:1]
    return max(min(starts), now - _OLDEST_MISSED)


def _reminders(user: User, since: datetime, now: datetime) -> Iterator[Notice]:
    """Yield each reminder from `since` on. While away, the household's tasks are left out."""
    first = since.astimezone(user.zone).date()
    last = (now + timedelta(days=2, minutes=LONGEST_LEAD)).date()
    absences = list(own_absences(user).filter(last_on__gte=first))
    shared = set(sharing.visible_memberships(user).values_list("task_list", flat=True))
    for subject in subjects.subjects_between(user, first, last):
        lead, day = subject.lead_for(user), subject.day
        if lead is None or day is None:
            continue
        is_away = any(absence.first_on <= day <= absence.last_on for absence in absences)
        if is_away and subject.plan.task_list_id in shared and not _is_personal(user, subject):
            continue
        moments = [at for at in timing.moments(day, subject.at, lead, user.zone) if at >= since]
        if moments:
            yield Notice(
                kind=Notice.Kind.REMINDER, about=subject.key, stamp=subject.stamp, due_at=moments[0]
            )


def _is_personal(user: User, subject: Subject) -> bool:
    is_one_off = subject.key.startswith("task:")
    return subject.is_assigned or (is_one_off and subject.plan.reminder_set_by_id == user.pk)


def _snoozed(user: User, since: datetime) -> Iterator[Notice]:
    for snooze in Snooze.objects.filter(owner=user, until__gte=since):
        yield Notice(
            kind=Notice.Kind.REMINDER,
            about=snooze.about,
            stamp=snooze.stamp,
            snoozes=snooze.count,
            due_at=snooze.until,
        )


def _assignments(user: User, since: datetime, now: datetime) -> Iterator[Notice]:
    """Yield a notice for each task or series that someone else has given this person.

    They may not read every such entry, an absence's for one. Sending checks what they may see.
    """
    entries = HistoryEntry.objects.filter(made_at__gte=since, undone_at=None)
    given: dict[str, int] = {}
    tasks: dict[int, int] = {}
    for entry in entries.exclude(actor=user).order_by("pk").iterator(chunk_size=10):
        for change in changes_of(entry):
            before, after = change.before or {}, change.after or {}
            if not _gives(change.model, after, user) or _gives(change.model, before, user):
                continue
            if change.model is Task:
                tasks[change.id] = entry.pk
            else:
                given[f"series:{after.get('series_id', change.id)}"] = entry.pk
    for ids in in_batches(tasks):
        for subject in subjects.of_tasks(user, subjects.own_tasks(user).filter(pk__in=ids)):
            if isinstance(subject.plan, Task) and subject.plan.parent_id not in tasks:
                given[subject.key] = tasks[subject.plan.pk]
    for key, entry_id in given.items():
        yield Notice(kind=Notice.Kind.ASSIGNMENT, about=key, stamp=str(entry_id), due_at=now)


def _gives(model: type[Recorded], values: Values, user: User) -> bool:
    """Return True if such a row gives this person a job, as a handover to anyone at home does."""
    if model is Arrangement:
        return values.get("choice") == Choice.HAND_OVER and values["cover_id"] in {None, user.pk}
    return values.get("member_id" if model is Taker else "assignee_id") == user.pk
