"""The morning digest: setting it up, sending it once a day, and what it says."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import time, timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assistant_site.core import secrets, waiting
from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.notifications import channels
from assistant_site.notifications.models import Digest
from mail_app.models import Mail
from mail_app.queries import needs_today, visible_mails
from mail_app.urgency import in_order
from series_app.queries import own_due
from tasks_app.queries import live_tasks, spoken_list

RETRY_AFTER = timedelta(minutes=15)

_MOST_NAMED = 5
_LONGEST_NAME = 100


def visible_digests(user: User) -> QuerySet[Digest]:
    return Digest.objects.filter(owner=user)


def digest_of(user: User) -> Digest:
    """Return the person's digest, which is unsaved and off until they set it up."""
    return visible_digests(user).first() or Digest(owner=user)


def set_digest(*, user: User, is_on: bool, send_at: time, address: str = "") -> Outcome[Digest]:
    """Save the digest's settings. With no address, the stored one stays."""
    service = channels.service_name(address) if address else ""
    with recording(user) as log:
        digest = digest_of(user)
        digest.is_on, digest.send_at = is_on, send_at
        if address:
            digest.sealed_address, digest.service = secrets.seal(address), service
            digest.failed_at = None
        if is_on and not digest.sealed_address:
            raise Refused(_("Give an address to send the digest to."))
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
    return Outcome(digest_of(user), _("Forgot the address"))


def send_trial(*, user: User) -> Outcome[Digest]:
    """Send what the digest would say now. Today's own is still sent at its hour."""
    digest = digest_of(user)
    with waiting.room.waiting_on(("digest", user.pk), member_id=user.pk):
        _deliver(digest, digest_text(user) or _("Nothing needs you today."))
    return Outcome(digest, _("Sent it through %(service)s") % {"service": digest.service})


def due_digests() -> list[Digest]:
    switched_on = (
        Digest.objects.filter(is_on=True, owner__is_active=True)
        .exclude(sealed_address="")
        .exclude(failed_at__gt=timezone.now() - RETRY_AFTER)
    )
    return [digest for digest in switched_on.select_related("owner") if _is_due(digest)]


def due_digest_ids() -> list[int]:
    return [digest.pk for digest in due_digests()]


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


def digest_text(user: User) -> str:
    """Return the tasks, due series and mail that matters, or "" if there is nothing to say."""
    parts = [spoken_list(user)] if live_tasks(user).exists() else []
    due = [standing.facts.name for standing in own_due(user)]
    if due:
        parts.append(_listed(_("Series due:"), due, len(due)))
    needs, _folded = needs_today(user)
    ids = [need.id for need in in_order(needs, user.today()) if not need.is_scam]
    mails = visible_mails(user).in_bulk(ids[:_MOST_NAMED])
    named = [_mail_line(mails[pk]) for pk in ids if pk in mails]
    if named:
        parts.append(_listed(_("Mail that matters:"), named, len(ids)))
    return "\n\n".join(parts)


def _mail_line(mail: Mail) -> str:
    doubt = _("The judge is unsure")
    return f"{mail.who}: {mail.subject}" + (f" ({doubt})" if mail.is_unsure else "")


def _listed(heading: str, names: Sequence[str], count: int) -> str:
    lines = [f"• {one_line(name, _LONGEST_NAME)}" for name in names[:_MOST_NAMED]]
    rest = count - len(lines)
    if rest:
        lines.append(
            ngettext("and %(count)d other", "and %(count)d others", rest) % {"count": rest}
        )
    return "\n".join([heading, *lines])


def _is_due(digest: Digest) -> bool:
    """Go by the owner's wall clock, so that a skipped or repeated hour sends one digest."""
    now = timezone.localtime(timezone=digest.owner.zone)
    is_handled = digest.handled_on is not None and digest.handled_on >= now.date()
    return not is_handled and now.time() >= digest.send_at


def _deliver(digest: Digest, text: str) -> None:
    try:
        address = secrets.unseal(digest.sealed_address)
    except secrets.WrongKey:
        raise Refused(_("Enter the digest’s address again.")) from None
    title = f"Forenoon: {date_format(digest.owner.today(), 'l, j E')}"
    channels.send(digest.owner, address, title=title, text=text)
