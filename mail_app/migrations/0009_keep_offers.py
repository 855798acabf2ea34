import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import tasks_app.models.plan


class Migration(migrations.Migration):
    dependencies = [
        ("mail_app", "0008_fill_sender_history"),
        ("series_app", "0004_date_pauses_and_deferrals"),
        ("tasks_app", "0002_task_added_by"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Offer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("key", models.CharField(blank=True, max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("taken", "Taken"),
                            ("declined", "Declined"),
                        ],
                        default="waiting",
                        max_length=8,
                        verbose_name="answer",
                    ),
                ),
                (
                    "due_on",
                    models.DateField(
                        blank=True,
                        null=True,
                        validators=[tasks_app.models.plan.validate_day],
                        verbose_name="due date",
                    ),
                ),
                ("due_time", models.TimeField(blank=True, null=True, verbose_name="time")),
                ("details", models.JSONField(blank=True, default=dict)),
                (
                    "made_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
            ],
            options={
                "verbose_name": "offer",
                "verbose_name_plural": "offers",
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="offer",
            name="mail",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="offers",
                to="mail_app.mail",
                verbose_name="mail",
            ),
        ),
        migrations.AddField(
            model_name="offer",
            name="owner",
            field=models.ForeignKey(
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="owner",
            ),
        ),
        migrations.AddField(
            model_name="offer",
            name="series",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="series_app.series",
            ),
        ),
        migrations.AddField(
            model_name="offer",
            name="task",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="offers",
                to="tasks_app.task",
                verbose_name="task",
            ),
        ),
        migrations.AddIndex(
            model_name="offer",
            index=models.Index(fields=["owner", "state"], name="mail_app_of_owner_i_8af4b3_idx"),
        ),
        migrations.AddConstraint(
            model_name="offer",
            constraint=models.UniqueConstraint(fields=("mail", "kind", "key"), name="offer_once"),
        ),
    ]
