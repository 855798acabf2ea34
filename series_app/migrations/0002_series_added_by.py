import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models


def fill_from_history(apps: Apps, schema_editor: object) -> None:
    """Note who put each task and series on another's list, wherever the history tells."""
    entries = apps.get_model("core", "HistoryEntry").objects.filter(undone_at=None).order_by("pk")
    for actor_id, changes in entries.values_list("actor", "changes").iterator(100):
        for change in changes:
            before, after = change["before"], change["after"]
            if change["model"] not in ("tasks_app.task", "series_app.series") or after is None:
                continue
            was_actors = (
                before["owner_id"] == actor_id if before else after.get("source") != "series"
            )
            if was_actors and after["owner_id"] != actor_id:
                rows = apps.get_model(change["model"]).objects
                rows.filter(pk=change["id"], owner=after["owner_id"]).update(added_by=actor_id)


class Migration(migrations.Migration):
    dependencies = [
        ("series_app", "0001_initial"),
        ("tasks_app", "0002_task_added_by"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="series",
            name="added_by",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                editable=False,
                help_text="The member who put it on someone else’s list, and may take it back.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="added by",
            ),
        ),
        migrations.RunPython(fill_from_history, migrations.RunPython.noop),
    ]
