import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models


def count_rows(apps: Apps, schema_editor: object) -> None:
    entries = apps.get_model("core", "HistoryEntry").objects
    for pk in list(entries.values_list("pk", flat=True)):
        entry = entries.get(pk=pk)
        deleted = [change["before"] for change in entry.changes if change["after"] is None]
        entries.filter(pk=pk).update(
            row_count=len(entry.changes),
            deletes=any(values.get("owner_id") == entry.actor_id for values in deleted),
        )


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0002_private_addresses"),
    ]

    operations = [
        migrations.AddField(
            model_name="historyentry",
            name="deletes",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="historyentry",
            name="redone_at",
            field=models.DateTimeField(blank=True, null=True, verbose_name="redone"),
        ),
        migrations.AddField(
            model_name="historyentry",
            name="redone_by",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="redone by",
            ),
        ),
        migrations.AddField(
            model_name="historyentry",
            name="redone_via",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="historyentry",
            name="row_count",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="historyentry",
            name="whole",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="parts",
                to="core.historyentry",
            ),
        ),
        migrations.AlterField(
            model_name="historyentry",
            name="made_at",
            field=models.DateTimeField(
                db_index=True, default=django.utils.timezone.now, verbose_name="when"
            ),
        ),
        migrations.RunPython(count_rows, migrations.RunPython.noop),
    ]
