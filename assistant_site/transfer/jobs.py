"""Background work: the daily backup, and uploads too large for a request."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from assistant_site.core.jobs import due
from assistant_site.core.queries import household
from assistant_site.transfer.backup import BackupFailed, back_up_daily, is_sqlite
from assistant_site.transfer.importing import uploads
from assistant_site.transfer.models import DailyBackup, Upload
from assistant_site.transfer.queries import latest_backup

logger = logging.getLogger(__name__)

_BETWEEN_BACKUPS = timedelta(days=1)
_AFTER_A_FAILURE = timedelta(minutes=30)
_ATTEMPTS_REMEMBERED = 30
_UPLOADS_KEPT = timedelta(days=2)


def backup_is_due() -> bool:
    if not settings.BACKUPS_KEPT or not is_sqlite():
        return False
    latest = latest_backup()
    if latest is None:
        return household().exists()
    wait = _AFTER_A_FAILURE if latest.error else _BETWEEN_BACKUPS
    return abs(timezone.now() - latest.tried_at) >= wait  # A clock set back must not stop them.


def backup() -> None:
    try:
        attempt = DailyBackup.objects.create(file=str(back_up_daily()))
    except BackupFailed as error:
        logger.error("%s", error)
        attempt = DailyBackup.objects.create(error=str(error))
    DailyBackup.objects.filter(pk__lte=attempt.pk - _ATTEMPTS_REMEMBERED).delete()


def import_is_due() -> bool:
    return (_waiting() | _expired()).exists()


def run_import() -> None:
    uploads.discard(_expired())
    upload = _waiting().select_related("owner").order_by("work_at").first()
    if upload:
        uploads.work_on(upload)


def _waiting() -> QuerySet[Upload]:
    return due(Upload.objects.all(), "work_at")


def _expired() -> QuerySet[Upload]:
    return Upload.objects.filter(work_at=None, made_at__lt=timezone.now() - _UPLOADS_KEPT)
