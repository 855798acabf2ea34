"""Turn the notices that wait into messages, leaving out what is no longer so."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant_site.core.models import HistoryEntry, User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web.dates import day_words
from assistant_site.notifications import buttons, timing
from assistant_site.notifications.message import Line, Message, bullet
from assistant_site.notifications.models import Notice
from assistant_site.notifications.subjects import Subject, find_subjects

Wording = tuple[Message | None, Sequence[Notice]]
"""A message, or None if there is nothing to say, and the notices that it deals with."""

_MOST_LISTED = 12
_LONGEST_TEXT = 300


def next_message(user: User, notices: Sequence[Notice], now: datetime) -> Wording:
    """Word the first of these notices, which are of one kind, or all if they go as one."""
    found = find_subjects(user, {notice.about for notice in notices})
    lapsed = [notice for notice in notices if not _holds(user, notice, found.get(notice.about))]
    if lapsed:
        return None, lapsed
    # Of a series that came round several times, the latest date is enough.
    latest = list({found[notice.about].plan: notice for notice in notices}.values())
    subjects = [found[notice.about] for notice in latest]
    if notices[0].kind == Notice.Kind.ASSIGNMENT:
        return _assigned(user, latest, subjects), notices
    if timing.go_as_one([notice.due_at for notice in latest], now):
        title = ngettext("%(count)d reminder", "%(count)d reminders", len(latest))
        return _several(user, title % {"count": len(latest)}, subjects), notices
    notice, subject = latest[0], subjects[0]
    title = _("Reminder: %(when)s") % {"when": _when(user, subject)}
    pressed = [buttons.done(notice)] if subject.can_finish else []
    path = subject.plan.get_absolute_url()
    lines = [Line(one_line(str(subject.plan), _LONGEST_TEXT), path)]
    message = Message(title, lines, path, [*pressed, buttons.snooze(notice)], subject.key)
    return message, [each for each in notices if found[each.about].plan == subject.plan]


def and_others(count: int) -> list[Line]:
    words = ngettext("and %(count)d other", "and %(count)d others", count)
    return [Line(words % {"count": count})] if count > 0 else []


def _holds(user: User, notice: Notice, subject: Subject | None) -> bool:
    if subject is None:
        return False
    if notice.kind == Notice.Kind.ASSIGNMENT:
        return subject.is_assigned and user.hears_of_assignments
    return subject.stamp == notice.stamp and subject.lead_for(user) is not None


def _assigned(user: User, notices: Sequence[Notice], subjects: Sequence[Subject]) -> Message | None:
    entries = HistoryEntry.objects.filter(pk__in={notice.stamp for notice in notices})
    givers = User.objects.filter(pk__in=entries.filter(undone_at=None).values("actor"))
    if not givers:
        return None
    listed = _several(user, _("Assigned to you"), subjects)
    lines = [*listed.lines, Line(_("From %(name)s") % {"name": ", ".join(map(str, givers))})]
    if len(subjects) > 1:
        return replace(listed, lines=lines)
    pressed = [buttons.done(notices[0])] if subjects[0].can_finish else []
    return replace(listed, lines=lines, path=lines[0].path, buttons=pressed)


def _several(user: User, title: str, subjects: Sequence[Subject]) -> Message:
    lines = [
        bullet(str(subject.plan), subject.plan.get_absolute_url(), _when(user, subject))
        for subject in subjects[:_MOST_LISTED]
    ]
    lines += and_others(len(subjects) - len(lines))
    tag = subjects[0].key if len(subjects) == 1 else f"{subjects[0].key} and others"
    return Message(title, lines, reverse("today:index"), tag=tag)


def _when(user: User, subject: Subject) -> str:
    """Return "today, 17:15", with as much of that as the subject has."""
    if subject.day is None:
        return ""
    near = {user.today(): _("today"), user.today() + timedelta(days=1): _("tomorrow")}
    day = near.get(subject.day) or day_words(subject.day)
    return day if subject.at is None else f"{day}, {subject.at:%H:%M}"
