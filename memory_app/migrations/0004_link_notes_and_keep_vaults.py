import django.db.models.deletion
from django.db import migrations, models

import memory_app.models


class Migration(migrations.Migration):
    dependencies = [
        ("memory_app", "0003_hold_files"),
    ]

    operations = [
        migrations.AddField(
            model_name="memory",
            name="former_titles",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="memory",
            name="mentions",
            field=memory_app.models.MentionsField(
                blank=True, default="", editable=False, sources=("text", "path", "former_titles")
            ),
        ),
        migrations.AddField(
            model_name="memory",
            name="path",
            field=models.CharField(blank=True, editable=False, max_length=1000),
        ),
        migrations.AddField(
            model_name="memoryfile",
            name="path",
            field=models.CharField(blank=True, editable=False, max_length=1000),
        ),
        migrations.CreateModel(
            name="Original",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("content", models.TextField(editable=False)),
                (
                    "memory",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="original",
                        to="memory_app.memory",
                        verbose_name="memory",
                    ),
                ),
            ],
            options={
                "verbose_name": "imported file of a note",
                "verbose_name_plural": "imported files of notes",
            },
        ),
    ]
