"""A person's channels: adding and removing them, and sending one message through one."""

from contextlib import suppress
from importlib import import_module
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core import secrets, waiting
from assistant_site.core.addresses import Reach, reach_of
from assistant_site.core.errors import Refused
from assistant_site.core.history import Outcome
from assistant_site.core.models import User
from assistant_site.core.models.private_address import address_key
from assistant_site.core.queries import find
from assistant_site.core.transactions import exclusive
from assistant_site.notifications import push, services
from assistant_site.notifications.message import Message
from assistant_site.notifications.models import Channel

MOST_CHANNELS = 10


def visible_channels(user: User) -> QuerySet[Channel]:
    return Channel.objects.filter(owner=user).order_by("pk")


def add_address(*, user: User, address: str, origin: str = "") -> Outcome[Channel]:
    """Add an Apprise address. `origin` is where this person reaches the site."""
    name = services.service_name(address)
    with exclusive():
        channel = _store(user, address_key(address), address, name=name, origin=origin)
        if services.lacks_leave(user, address):
            words = _("Added %(service)s. The address needs a manager’s leave.")
        else:
            words = _("Added %(service)s")
    return Outcome(channel, words % {"service": name})


def add_browser(*, user: User, subscription: str, origin: str) -> Outcome[Channel]:
    """Add a browser's push subscription, which ends it for any other member."""
    endpoint = push.endpoint_of(subscription)
    key, name = address_key(endpoint), push.browser_name(endpoint)
    with exclusive():
        Channel.objects.filter(address_key=key, is_browser=True).exclude(owner=user).delete()
        channel = _store(user, key, subscription, name=name, origin=origin, is_browser=True)
    return Outcome(channel, _("This browser will show your reminders"))


def remove_channel(*, user: User, channel_id: int) -> Outcome[Channel]:
    """Erase a channel. There is no Undo, since History keeps no secrets."""
    with exclusive():
        channel = find(visible_channels(user), channel_id)
        channel.delete()
    return Outcome(channel, _("Removed %(service)s") % {"service": channel.name})


def send_trial(*, user: User, channel_id: int, message: Message) -> Outcome[Channel]:
    """Send a message at once, whatever the hour. If it goes, what was waiting follows."""
    channel = find(visible_channels(user), channel_id)
    with waiting.room.waiting_on(("channel", channel.pk), member_id=user.pk):
        send(channel, message)
    Channel.objects.filter(pk=channel.pk).update(next_send_at=timezone.now())
    return Outcome(channel, _("Sent it through %(service)s") % {"service": channel.name})


def prepare(channel: Channel) -> None:
    """Do the slow part of sending, so that little time passes between choosing and sending."""
    if channel.is_browser:
        import_module("webpush")
    else:
        with suppress(Refused):  # Sending meets it again, and notes it.
            services.service_name(_address(channel))


def send(channel: Channel, message: Message) -> None:
    """Send a message, and note on the channel how that went. Raise Refused if it did not go."""
    row, transport = Channel.objects.filter(pk=channel.pk), push if channel.is_browser else services
    try:
        transport.send(channel.owner, _address(channel), message, origin=_origin(channel))
    except push.Gone:
        row.delete()
        raise
    except Refused as refusal:
        row.update(problem=str(refusal), failed_at=timezone.now(), failures=channel.failures + 1)
        raise
    row.update(problem="", failed_at=None, failures=0)


def _store(user: User, key: str, address: str, **fields: object) -> Channel:
    if visible_channels(user).exclude(address_key=key).count() >= MOST_CHANNELS:
        words = _("You can have at most %(count)d channels. Remove one first.")
        raise Refused(words % {"count": MOST_CHANNELS})
    fields["sealed_address"] = secrets.seal(address)
    return Channel.objects.update_or_create(owner=user, address_key=key, defaults=fields)[0]


def _address(channel: Channel) -> str:
    try:
        return secrets.unseal(channel.sealed_address)
    except secrets.WrongKey:
        raise Refused(_("Its address can no longer be read. Remove it and add it again.")) from None


def _origin(channel: Channel) -> str:
    """Return the origin for links: FORENOON_URL's, or else where this person lately came in.

    One that only the server's own machine can open is the last choice.
    """
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL.origin
    logins = Session.objects.filter(expire_date__gt=timezone.now()).order_by("-expire_date")
    contents = (login.get_decoded() for login in logins)
    own = [
        each.get("origin") for each in contents if each.get(SESSION_KEY) == str(channel.owner_id)
    ]
    return min(filter(None, [*own, channel.origin]), key=_is_this_machine, default="")


def _is_this_machine(origin: str) -> bool:
    return reach_of(urlsplit(origin).hostname or "") is Reach.THIS_MACHINE
