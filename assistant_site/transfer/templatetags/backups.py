"""Tell Today's template of a failed backup, since the dashboard may not import this app."""

from django import template
from django.conf import settings

from assistant_site.transfer.models import DailyBackup
from assistant_site.transfer.queries import latest_backup

register = template.Library()


@register.simple_tag
def failed_backup() -> DailyBackup | None:
    latest = latest_backup() if settings.BACKUPS_KEPT else None
    return latest if latest and latest.error else None
