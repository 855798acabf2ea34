from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [("memory_app", "0002_mark_suggested_episodes")]

    operations = [
        migrations.RenameField("options", "consolidating_until", "consolidate_after"),
        migrations.AlterField(
            "options", "consolidate_after", models.DateTimeField(default=timezone.now)
        ),
        migrations.AlterField("options", "embed_after", models.DateTimeField(default=timezone.now)),
    ]
