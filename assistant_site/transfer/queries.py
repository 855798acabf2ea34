"""Who may see which uploads, imports, calendar addresses and backups."""

from django.core.signing import BadSignature
from django.db.models import QuerySet

from assistant_site.core.errors import Missing
from assistant_site.core.models import User
from assistant_site.transfer.models import DailyBackup, Feed, TaskImport, Upload
from assistant_site.transfer.models.feed import signer


def visible_uploads(user: User) -> QuerySet[Upload]:
    return Upload.objects.filter(owner=user)


def visible_task_imports(user: User) -> QuerySet[TaskImport]:
    return TaskImport.objects.filter(owner=user)


def visible_feeds(user: User) -> QuerySet[Feed]:
    return Feed.objects.filter(owner=user)


def visible_backups(user: User) -> QuerySet[DailyBackup]:
    return DailyBackup.objects.all() if user.is_superuser else DailyBackup.objects.none()


def latest_backup() -> DailyBackup | None:
    return DailyBackup.objects.first()


def feed_owner(token: str) -> User:
    """Return the active member whose calendar address has this token, or raise Missing."""
    try:
        feeds = Feed.objects.filter(name=signer().unsign(token), owner__is_active=True)
        return feeds.select_related("owner").get().owner
    except (BadSignature, Feed.DoesNotExist):
        raise Missing from None
