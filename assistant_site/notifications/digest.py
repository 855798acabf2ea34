"""What the digest says: the spoken list, the series that are due and the mail that matters.

Setting a digest up, and sending it.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import time, timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext, gettext_lazy, ngettext
from django.utils.translation import gettext as _

from assistant_site.core import secrets, waiting
from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.notifications import channels
from assistant_site.server.models import Digest
from mail_app.queries import needs_today, visible_mails
from mail_app.urgency import in_order
from series_app.queries import detect_due
from tasks_app.queries import live_tasks, spoken_list

RETRY_AFTER = timedelta(minutes=15)


def visible_digests(user: User) -> QuerySet[Digest]:
    return Digest.objects.filter(owner=user)


def digest_of(user: User) -> Digest:
    """Unsaved, and off, until the person sets it up."""
    return visible_digests(user).first() or Digest(owner=user)


def due_digests() -> list[Digest]:
    switched_on = (
        Digest.objects.filter(is_on=True, owner__is_active=True)
        .exclude(sealed_address="")
        .exclude(failed_at__gt=timezone.now() - RETRY_AFTER)
    )
    return [digest for digest in switched_on.select_related("owner") if _is_due(digest)]


def _is_due(digest: Digest) -> bool:
    """By the owner's wall clock, so an hour that a clock change skips or repeats comes once."""
    now = timezone.localtime(timezone=digest.owner.zone)
    is_handled = digest.handled_on is not None and digest.handled_on >= now.date()
    return not is_handled and now.time() >= digest.send_at


_MOST_NAMED = 5
_LONGEST_NAME = 100


def title(user: User) -> str:
    return f"Forenoon: {date_format(user.today(), 'l, j E')}"


def digest_text(user: User) -> str:
    """Empty when there is nothing to say."""
    parts = [spoken_list(user)] if live_tasks(user).exists() else []
    if due := [warning.name for warning in detect_due(user).warnings]:
        parts.append(_listed(_("Series due:"), due, len(due)))
    needs, _folded = needs_today(user)
    ids = [need.id for need in in_order(needs, user.today()) if not need.is_scam]
    mails = visible_mails(user).in_bulk(ids[:_MOST_NAMED])
    if named := [f"{mails[pk].who}: {mails[pk].subject}" for pk in ids if pk in mails]:
        parts.append(_listed(_("Mail that matters:"), named, len(ids)))
    return "\n\n".join(parts)


def _listed(heading: str, names: Sequence[str], count: int) -> str:
    lines = [f"• {one_line(name, _LONGEST_NAME)}" for name in names[:_MOST_NAMED]]
    if rest := count - len(lines):
        lines.append(
            ngettext("and %(count)d other", "and %(count)d others", rest) % {"count": rest}
        )
    return "\n".join([heading, *lines])


def set_digest(*, user: User, is_on: bool, send_at: time, address: str = "") -> Outcome[Digest]:
    """With no address, the one that is stored stays."""
    service = channels.service_name(address) if address else ""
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
        if address and channels.lacks_leave(user, address):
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
        _deliver(digest, digest_text(user) or gettext("Nothing needs you today."))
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
                text = digest_text(owner)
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
    channels.send(digest.owner, address, title=title(digest.owner), text=text)
