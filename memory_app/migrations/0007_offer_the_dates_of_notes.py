import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory_app", "0006_share_notes_on_lists"),
        ("tasks_app", "0007_name_notes_as_a_source"),
    ]

    operations = [
        migrations.CreateModel(
            name="NoteDate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date_order", models.CharField(blank=True, max_length=3)),
                ("day", models.DateField(db_index=True)),
                ("is_month", models.BooleanField()),
                ("at", models.TimeField(null=True)),
                ("offer_from", models.DateField()),
                ("title", models.CharField(max_length=200)),
                ("quote", models.TextField()),
                ("written_on", models.DateField()),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memory_app.memory",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DateAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(verbose_name="date")),
                ("is_declined", models.BooleanField(default=False, verbose_name="declined")),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memory_app.memory",
                        verbose_name="memory",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="tasks_app.task",
                        verbose_name="task",
                    ),
                ),
            ],
            options={
                "verbose_name": "answer to a note’s date",
                "verbose_name_plural": "answers to notes’ dates",
                "constraints": [
                    models.UniqueConstraint(fields=("memory", "day"), name="one_answer_a_day")
                ],
            },
        ),
    ]
