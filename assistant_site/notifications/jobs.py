"""The background job that sends reminders. Each channel is a lane, so none waits for another."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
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
_MOST_RESENDS = 5  # To a push service that does not answer, since each copy may ring.


def remind_is_due() -> bool:
    return _due_channels().exists()


def channels_to_serve() -> list[int]:
    return list(_due_channels().values_list("pk", flat=True))


def remind(channel_id: int) -> None:
    """Look at what a channel has to say, and send its next message.

    The notices count as sent beforehand, so a crash cannot make a message come twice.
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
            taken.update(is_waiting=False)
        try:
            if message:
                channels.send(channel, message)
        except Refused as refusal:
            taken.update(is_waiting=_may_resend(channel, refusal))
            retry = retry_at(channel.failures + 1, first=_FIRST_RETRY, longest=_LONGEST_RETRY)
            row.update(next_send_at=retry)


def _may_resend(channel: Channel, refusal: Refused) -> bool:
    """Return False if a second copy might be shown. In a browser it takes the first one's place."""
    is_replaced = channel.is_browser and channel.failures < _MOST_RESENDS
    return is_replaced or not isinstance(refusal, Unanswered)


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
    user = channel.owner
    waiting = channel.notices.filter(is_waiting=True).order_by("due_at", "pk")
    morning = waiting.filter(kind=Notice.Kind.DIGEST).first()
    if morning:
        is_todays = morning.about == user.today().isoformat()
        return digest.digest_message(user) if is_todays else None, [morning]
    first = waiting.first()
    free_at = timing.end_of_quiet(now, user.quiet_from, user.quiet_until, user.zone)
    if first and free_at <= now:
        return wording.next_message(
            user, list(waiting.filter(kind=first.kind)[:_MOST_AT_ONCE]), now
        )
    Channel.objects.filter(pk=channel.pk).update(next_send_at=free_at if first else None)
    return None, []
