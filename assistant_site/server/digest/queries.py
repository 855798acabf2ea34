from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.server.models import Digest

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
