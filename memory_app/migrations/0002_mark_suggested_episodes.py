from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_episodes_of_programs(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The history names the program that added an episode but not its scope, so all are marked."""
    entries = apps.get_model("core", "HistoryEntry").objects.exclude(via__in=["", "Forenoon"])
    episodes = apps.get_model("memory_app", "Memory").objects.filter(
        kind="episode", from_mail=False
    )
    for changes in entries.values_list("changes", flat=True).iterator():
        for change in changes:
            if change["model"] == "memory_app.memory" and change["before"] is None:
                episodes.filter(pk=change["id"]).update(suggested=True)


class Migration(migrations.Migration):
    dependencies = [("memory_app", "0001_initial"), ("core", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="memory",
            name="suggested",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.RunPython(mark_episodes_of_programs, migrations.RunPython.noop),
    ]
