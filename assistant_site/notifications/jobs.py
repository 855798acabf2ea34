"""The background job that sends reminders. Each channel is a lane, so none waits for another."""

from dataclasses import replace
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.urls import set_script_prefix
from django.utils import timezone

from assistant_site.core.errors import Refused
from assistant_site.core.jobs import retry_at
from assistant_site.core.transactions import exclusive
from assistant_site.notifications import channels, digest, looking, timing, wording
from assistant_site.notifications.message import Unanswered
from assistant_site.notifications.models import Channel, Notice

_SETTLING = timedelta(seconds=20)  # Someone busy with their lists starts a worker no more often.
_FIRST_RETRY = timedelta(seconds=30)
_LONGEST_RETRY = timedelta(minutes=15)
_MOST_AT_ONCE = 500
# Of a message that got no answer. In a browser each copy takes the place of the one before.
_MOST_REPEATS, _MOST_REPEATS_IN_A_BROWSER = 1, 5


def remind_is_due() -> bool:
    return _due_channels().exists()


def channels_to_serve() -> list[int]:
    return list(_due_channels().values_list("pk", flat=True))


def remind(channel_id: int) -> None:
    """Look at what a channel has to say, and send its next message.

    A sending counts as failed and unanswered until it is over, so a crash is taken for silence.
    """
    set_script_prefix(settings.FORCE_SCRIPT_NAME or "/")  # A new thread has none.
    row = Channel.objects.filter(pk=channel_id)
    with exclusive():
        channel = row.select_related("owner").first()
        if channel is None:
            return
        looking.look(channel, timezone.now())
    if channel.next_send_at is None or channel.next_send_at > timezone.now():
        return
    channels.prepare(channel)
    with channel.owner.localised():
        with exclusive():
            message, notices = _next_wording(channel, timezone.now())
            taken = Notice.objects.filter(pk__in=[notice.pk for notice in notices])
            if message is None:
                taken.update(is_waiting=False)
                return
            taken.update(unanswered=F("unanswered") + 1)
            row.update(failures=channel.failures + 1)
        try:
            channels.send(channel, replace(message, is_repeat=notices[0].unanswered > 0))
        except Refused as refusal:
            if not isinstance(refusal, Unanswered):
                taken.update(unanswered=F("unanswered") - 1)
            retry = retry_at(channel.failures + 1, first=_FIRST_RETRY, longest=_LONGEST_RETRY)
            row.update(next_send_at=retry)
        else:
            taken.update(is_waiting=False)


def _waiting(channel: Channel) -> QuerySet[Notice]:
    """Return what is to be sent. What was repeated enough waits until the service answers again."""
    waiting = channel.notices.filter(is_waiting=True).order_by("due_at", "pk")
    most = _MOST_REPEATS_IN_A_BROWSER if channel.is_browser else _MOST_REPEATS
    return waiting.filter(unanswered__lte=most) if channel.failures else waiting


def _due_channels() -> QuerySet[Channel]:
    now = timezone.now()
    has_changed = Exists(looking.changes_since(OuterRef("looked_at")))
    return Channel.objects.filter(
        Q(next_look_at__lte=now)
        | Q(next_send_at__lte=now)
        | Q(looked_at__gt=now + _SETTLING)  # The clock was put back.
        | Q(has_changed, looked_at__lte=now - _SETTLING),
        owner__is_active=True,
    )


def _next_wording(channel: Channel, now: datetime) -> wording.Wording:
    """Return what to send next. With nothing, note when there will be something, if ever.

    The digest has an hour of its own choosing, so quiet hours do not hold it.
    """
    user, waiting = channel.owner, _waiting(channel)
    morning = waiting.filter(kind=Notice.Kind.DIGEST).first()
    if morning:
        is_todays = morning.about == user.today().isoformat()
        return digest.digest_message(user) if is_todays else None, [morning]
    first = waiting.first()
    free_at = timing.end_of_quiet(now, user.quiet_from, user.quiet_until, user.zone)
    if first and free_at <= now:
        is_new = Q(unanswered=0)
        alike = waiting.filter(~is_new if first.unanswered else is_new, kind=first.kind)
        return wording.next_message(user, list(alike[:_MOST_AT_ONCE]), now)
    Channel.objects.filter(pk=channel.pk).update(next_send_at=free_at if first else None)
    return None, []
