"""Setting a digest up, and sending it."""

from contextlib import suppress
from datetime import time

from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from assistant_site.core import secrets, waiting
from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.server.digest import delivery, wording
from assistant_site.server.digest.queries import digest_of, due_digests
from assistant_site.server.models import Digest


def set_digest(*, user: User, is_on: bool, send_at: time, address: str = "") -> Outcome[Digest]:
    """With no address, the one that is stored stays."""
    service = delivery.service_name(address) if address else ""
    with recording(user) as log:
        digest = digest_of(user)
        digest.is_on, digest.send_at = is_on, send_at
        if address:
            digest.sealed_address, digest.service = secrets.seal(address), service
            digest.failed_at = None
        if is_on and not digest.sealed_address:
            raise Refused(gettext("Give an address to send the digest to."))
        if timezone.localtime(timezone=user.zone).time() >= send_at:
            digest.handled_on = user.today()  # Saving in the afternoon sends no morning digest.
        log.save(digest)
        if address and delivery.lacks_leave(user, address):
            log.say(
                gettext_lazy("Saved the digest’s settings. The address needs a manager’s leave.")
            )
        else:
            log.say(gettext_lazy("Saved the digest’s settings"))
    return log.outcome(digest)


def forget_address(*, user: User) -> Outcome[Digest]:
    """Switch the digest off and erase its address. There is no Undo: history keeps no secrets."""
    stored = Digest.objects.filter(owner=user).exclude(sealed_address="")
    if not stored.update(is_on=False, sealed_address="", service="", failed_at=None):
        raise Stale
    return Outcome(digest_of(user), gettext("Forgot the address"))


def send_trial(*, user: User) -> Outcome[Digest]:
    """Send what the digest would say now. Today's own is still sent at its hour."""
    digest = digest_of(user)
    with waiting.room.waiting_on(("digest", user.pk), member_id=user.pk):
        _deliver(digest, wording.text(user) or gettext("Nothing needs you today."))
    return Outcome(digest, gettext("Sent it through %(service)s") % {"service": digest.service})


def digest_is_due() -> bool:
    return bool(due_digests())


def send_digest(digest_id: int | None = None) -> None:
    """Send that digest if it is due, or with no id the first that is.

    It counts as sent beforehand, so a crash cannot make it come twice.
    """
    due = [digest for digest in due_digests() if digest_id in (None, digest.pk)]
    for digest in due[:1]:
        row, owner = Digest.objects.filter(pk=digest.pk), digest.owner
        if not row.filter(handled_on=digest.handled_on).update(handled_on=owner.today()):
            return
        delivered = False
        try:
            with owner.localised(), suppress(Refused):
                text = wording.text(owner)
                if text:
                    _deliver(digest, text)
                delivered = True
        finally:
            if delivered:
                row.update(failed_at=None)
            else:
                row.update(failed_at=timezone.now(), handled_on=digest.handled_on)


def _deliver(digest: Digest, text: str) -> None:
    try:
        address = secrets.unseal(digest.sealed_address)
    except secrets.WrongKey:
        raise Refused(gettext("Enter the digest’s address again.")) from None
    delivery.send(digest.owner, address, title=wording.title(digest.owner), text=text)
