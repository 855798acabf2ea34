"""The morning digest: setting it up, queueing it once a day, and what it says."""

from collections.abc import Sequence
from datetime import time

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant_site.core.errors import Refused
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.transactions import exclusive
from assistant_site.notifications import channels
from assistant_site.notifications.message import MOST_NAMED, Line, Message, bullet
from assistant_site.notifications.models import Digest, Notice
from assistant_site.notifications.wording import and_others
from mail_app.queries import needs_today, visible_mails
from mail_app.urgency import in_order
from series_app.queries import own_due
from tasks_app.models import Status
from tasks_app.queries import TaskRow, as_rows, live_tasks, ranked


def visible_digests(user: User) -> QuerySet[Digest]:
    return Digest.objects.filter(owner=user)


def digest_of(user: User) -> Digest:
    """Return the person's digest, which is unsaved and off until they set it up."""
    return visible_digests(user).first() or Digest(owner=user)


def set_digest(
    *, user: User, is_on: bool, send_at: time, address: str = "", origin: str = ""
) -> Outcome[Digest]:
    """Save the digest's settings. An address is added to the person's channels."""
    with recording(user) as log:
        added = address and channels.add_address(user=user, address=address, origin=origin)
        if is_on and not channels.visible_channels(user).exists():
            raise Refused(_("Give an address to send the digest to."))
        digest = digest_of(user)
        digest.is_on, digest.send_at = is_on, send_at
        if timezone.localtime(timezone=user.zone).time() >= send_at:
            digest.handled_on = user.today()  # Saving in the afternoon sends no morning digest.
        log.save(digest)
        log.say(gettext_lazy("Saved the digest’s settings"))
    saved = log.outcome(digest)
    return Outcome(digest, f"{saved.message}. {added.message}", saved.entry) if added else saved


def send_trial(*, user: User) -> Outcome[Digest]:
    """Send what the digest would say now through each channel, and say how each one went."""
    message = digest_message(user) or _message(user, [Line(_("Nothing needs you today."))])
    said = []
    for channel in channels.visible_channels(user):
        try:
            said.append(channels.send_trial(user=user, channel_id=channel.pk, message=message))
        except Refused as refusal:
            said.append(Outcome(channel, str(refusal)))
    if not said:
        raise Refused(_("Give an address to send the digest to."))
    return Outcome(digest_of(user), " · ".join(outcome.message for outcome in said))


def digest_is_due() -> bool:
    return bool(_due_digests())


def queue_digests() -> None:
    """Hand each digest that is due to its owner's channels."""
    with exclusive():
        for digest in _due_digests():
            today, now = digest.owner.today(), timezone.now()
            own = channels.visible_channels(digest.owner)
            for channel in own:
                channel.notices.get_or_create(
                    kind=Notice.Kind.DIGEST, about=today.isoformat(), defaults={"due_at": now}
                )
            own.update(next_send_at=now)
            Digest.objects.filter(pk=digest.pk).update(handled_on=today)


def digest_message(user: User) -> Message | None:
    """Return the first tasks, due series and mail that matters, or None if there are none."""
    lines = [*_tasks(user), *_series(user), *_mail(user)]
    return _message(user, lines[1:]) if lines else None


def _message(user: User, lines: Sequence[Line]) -> Message:
    title = f"Forenoon: {date_format(user.today(), 'l, j E')}"
    return Message(title, lines, reverse("today:index"), tag="digest")


def _tasks(user: User) -> list[Line]:
    live = live_tasks(user)
    rows = as_rows(user, ranked(user, live)[:MOST_NAMED])
    lines = [bullet(row.task.text, row.task.get_absolute_url(), _task_detail(row)) for row in rows]
    return _section(_("Tasks:"), lines, live.count())


def _task_detail(row: TaskRow) -> str:
    task = row.task
    why = _("Suggested") if task.status == Status.CANDIDATE else row.reason_text
    clock = "" if task.due_time is None else f"{task.due_time:%H:%M}"
    return ", ".join(filter(None, [why, clock]))


def _series(user: User) -> list[Line]:
    due = [standing.series for standing in own_due(user)]
    lines = [bullet(series.name, series.get_absolute_url()) for series in due[:MOST_NAMED]]
    return _section(_("Series due:"), lines, len(due))


def _mail(user: User) -> list[Line]:
    needs, _folded = needs_today(user)
    ids = [need.id for need in in_order(needs, user.today()) if not need.is_scam]
    mails, doubt = visible_mails(user).in_bulk(ids[:MOST_NAMED]), _("The judge is unsure")
    lines = [
        bullet(
            f"{mail.who}: {mail.subject}", mail.get_absolute_url(), doubt if mail.is_unsure else ""
        )
        for mail in (mails[pk] for pk in ids if pk in mails)
    ]
    return _section(_("Mail that matters:"), lines, len(ids))


def _section(heading: str, lines: list[Line], count: int) -> list[Line]:
    """Return the lines under an empty one and their heading."""
    return [Line(""), Line(heading), *lines, *and_others(count - len(lines))] if lines else []


def _due_digests() -> list[Digest]:
    switched_on = Digest.objects.filter(is_on=True, owner__is_active=True)
    return [digest for digest in switched_on.select_related("owner") if _is_due(digest)]


def _is_due(digest: Digest) -> bool:
    """Go by the owner's wall clock, so that a skipped or repeated hour sends one digest."""
    now = timezone.localtime(timezone=digest.owner.zone)
    is_handled = digest.handled_on is not None and digest.handled_on >= now.date()
    return not is_handled and now.time() >= digest.send_at
