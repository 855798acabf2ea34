"""What tells a page of tasks that it is out of date."""

from datetime import datetime, time, timedelta

from django.db.models import Count, Max, Q

from assistant_site.core.models import HistoryEntry, HistoryReader, User
from assistant_site.core.web.live import live
from tasks_app import sharing
from tasks_app.changes import latest_marks


def todays_history(user: User) -> object:
    """Return figures that change when anything this person may read is done, undone or redone."""
    midnight = datetime.combine(user.today(), time(), user.zone)
    span = (midnight, midnight + timedelta(days=2))  # With no end, SQLite would read every entry.
    touched = HistoryEntry.objects.filter(
        Q(made_at__range=span) | Q(undone_at__range=span) | Q(redone_at__range=span)
    )
    shared = sharing.shared_list_ids(user)
    readable = HistoryReader.objects.filter(
        Q(shared_list_id=None) | Q(shared_list_id__in=shared), user=user, entry__in=touched
    )
    return shared, readable.aggregate(
        Count("pk"), Max("entry"), Max("entry__undone_at"), Max("entry__redone_at")
    )


live_tasks_page = live(todays_history, latest_marks)
