import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import assistant_site.core.models.fields
import tasks_app.models.plan


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tasks_app", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Series",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "notes",
                    models.TextField(
                        blank=True,
                        help_text="Markdown works here.",
                        validators=[django.core.validators.MaxLengthValidator(100000)],
                        verbose_name="notes",
                    ),
                ),
                (
                    "weight",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Normal"),
                            (1, "Fairly important"),
                            (2, "Important"),
                            (3, "Urgent"),
                        ],
                        default=0,
                        verbose_name="weight",
                    ),
                ),
                (
                    "tags",
                    assistant_site.core.models.fields.TagsField(
                        blank=True,
                        default=list,
                        help_text="Separated by spaces.",
                        verbose_name="tags",
                    ),
                ),
                ("name", models.CharField(max_length=1000, verbose_name="name")),
                (
                    "text",
                    models.CharField(
                        blank=True,
                        help_text="Leave empty to use the name.",
                        max_length=1000,
                        verbose_name="task text",
                    ),
                ),
                ("due_time", models.TimeField(blank=True, null=True, verbose_name="time")),
                ("rule", models.CharField(max_length=500, verbose_name="rule")),
                (
                    "start_on",
                    models.DateField(
                        validators=[tasks_app.models.plan.validate_day], verbose_name="start date"
                    ),
                ),
                (
                    "from_completion",
                    models.BooleanField(
                        default=False,
                        help_text="The next date is one interval after the task is done.",
                        verbose_name="count from completion",
                    ),
                ),
                (
                    "lead_days",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=0,
                        help_text="Ask this many days ahead.",
                        validators=[django.core.validators.MaxValueValidator(365)],
                        verbose_name="lead days",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("active", "Active"), ("paused", "Paused"), ("ended", "Ended")],
                        default="active",
                        max_length=6,
                        verbose_name="state",
                    ),
                ),
                (
                    "cursor",
                    models.DateField(
                        blank=True,
                        help_text="Answers and changes to the rule move this by themselves.",
                        null=True,
                        validators=[tasks_app.models.plan.validate_day],
                        verbose_name="next date",
                    ),
                ),
                (
                    "moved_from",
                    models.DateField(
                        blank=True, editable=False, null=True, verbose_name="moved from"
                    ),
                ),
                (
                    "deferred_until",
                    models.DateField(
                        blank=True, editable=False, null=True, verbose_name="deferred until"
                    ),
                ),
                ("import_key", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "search_text",
                    assistant_site.core.models.fields.SearchField(
                        blank=True,
                        default="",
                        editable=False,
                        sources=("name", "text", "notes", "tags"),
                    ),
                ),
                (
                    "assignee",
                    models.ForeignKey(
                        blank=True,
                        help_text="On a shared list, keeps it off everyone else’s Today.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="assignee",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
                (
                    "task_list",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="tasks_app.tasklist",
                        verbose_name="list",
                    ),
                ),
            ],
            options={
                "verbose_name": "series",
                "verbose_name_plural": "series",
            },
        ),
        migrations.CreateModel(
            name="Occurrence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("due_on", models.DateField(verbose_name="date")),
                (
                    "status",
                    models.CharField(
                        choices=[("generated", "Generated"), ("skipped", "Skipped")],
                        max_length=9,
                        verbose_name="status",
                    ),
                ),
                (
                    "answered_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="answered"
                    ),
                ),
                (
                    "answered_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="answered by",
                    ),
                ),
                (
                    "task",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="tasks_app.task",
                        verbose_name="task",
                    ),
                ),
                (
                    "series",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="occurrences",
                        to="series_app.series",
                        verbose_name="series",
                    ),
                ),
            ],
            options={
                "verbose_name": "occurrence",
                "verbose_name_plural": "occurrences",
            },
        ),
        migrations.AddIndex(
            model_name="series",
            index=models.Index(fields=["owner", "import_key"], name="series_by_import_key"),
        ),
        migrations.AddConstraint(
            model_name="series",
            constraint=models.CheckConstraint(
                condition=models.Q(("weight__lte", 3)), name="series_weight_0_to_3"
            ),
        ),
        migrations.AddConstraint(
            model_name="series",
            constraint=models.CheckConstraint(
                condition=models.Q(("state__in", ["active", "paused", "ended"])),
                name="series_known_state",
            ),
        ),
        migrations.AddConstraint(
            model_name="occurrence",
            constraint=models.UniqueConstraint(
                fields=("series", "due_on"), name="occurrence_key_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="occurrence",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("status", "generated"),
                    models.Q(("status", "skipped"), ("task", None)),
                    _connector="OR",
                ),
                name="occurrence_skipped_has_no_task",
            ),
        ),
    ]
