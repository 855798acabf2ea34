"""Fill in when each paused series was paused, and which date each deferred answer stood for."""

from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations
from django.db.models import OuterRef, Subquery


def date_pauses(apps: Any, schema_editor: Any) -> None:
    """The history knows the day. Where it does not, only the series' next date counts as owed."""
    paused = apps.get_model("series_app", "Series").objects.filter(state="paused")
    undated = paused.select_related("owner").in_bulk()
    entries = apps.get_model("core", "HistoryEntry").objects.filter(undone_at=None).order_by("-pk")
    for made_at, changes in entries.values_list("made_at", "changes").iterator(chunk_size=50):
        if not undated:
            return
        for change in changes:
            if _is_a_pause(change) and change["id"] in undated:
                series = undated.pop(change["id"])
                day = made_at.astimezone(ZoneInfo(series.owner.time_zone)).date()
                paused.filter(pk=series.pk).update(paused_on=day)


def _is_a_pause(change: dict[str, Any]) -> bool:
    before, after = ((change[side] or {}).get("state") for side in ("before", "after"))
    return change["model"] == "series_app.series" and after == "paused" and before != after


def date_deferrals(apps: Any, schema_editor: Any) -> None:
    task = apps.get_model("tasks_app", "Task").objects.filter(pk=OuterRef("task_id"))
    moved = apps.get_model("series_app", "Occurrence").objects.filter(
        task__moved_from__isnull=False
    )
    moved.update(moved_from=Subquery(task.values("moved_from")))


class Migration(migrations.Migration):
    dependencies = [("core", "0001_initial"), ("series_app", "0003_account_for_every_date")]

    operations = [
        migrations.RunPython(date_pauses, migrations.RunPython.noop),
        migrations.RunPython(date_deferrals, migrations.RunPython.noop),
    ]
