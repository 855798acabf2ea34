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
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="TaskList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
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
            ],
            options={
                "verbose_name": "list",
                "verbose_name_plural": "lists",
                "ordering": ("name", "pk"),
            },
        ),
        migrations.CreateModel(
            name="Task",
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
                ("text", models.CharField(max_length=1000, verbose_name="text")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("candidate", "Unconfirmed"),
                            ("done", "Done"),
                            ("dropped", "Dropped"),
                        ],
                        default="open",
                        max_length=9,
                        verbose_name="status",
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
                (
                    "hidden_until",
                    models.DateField(
                        blank=True,
                        help_text="Never hidden past its due date.",
                        null=True,
                        validators=[tasks_app.models.plan.validate_day],
                        verbose_name="hide until",
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("typed", "Typed in"),
                            ("series", "A series"),
                            ("mail", "A mail"),
                            ("import", "An import"),
                            ("program", "A program"),
                        ],
                        default="typed",
                        editable=False,
                        max_length=7,
                        verbose_name="came from",
                    ),
                ),
                (
                    "moved_from",
                    models.DateField(
                        blank=True, editable=False, null=True, verbose_name="moved from"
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
                    "closed_at",
                    models.DateTimeField(
                        blank=True, editable=False, null=True, verbose_name="closed"
                    ),
                ),
                (
                    "search_text",
                    assistant_site.core.models.fields.SearchField(
                        blank=True, default="", editable=False, sources=("text", "notes", "tags")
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
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        help_text="Makes this a subtask, on the same list as that task.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="subtasks",
                        to="tasks_app.task",
                        verbose_name="part of",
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
                "verbose_name": "task",
                "verbose_name_plural": "tasks",
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="member",
                    ),
                ),
                (
                    "task_list",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="tasks_app.tasklist",
                        verbose_name="list",
                    ),
                ),
            ],
            options={
                "verbose_name": "share",
                "verbose_name_plural": "shares",
            },
        ),
        migrations.AddConstraint(
            model_name="tasklist",
            constraint=models.UniqueConstraint(fields=("owner", "name"), name="list_name_once"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                fields=[
                    "status",
                    "due_on",
                    "weight",
                    "created_at",
                    "hidden_until",
                    "owner",
                    "task_list",
                    "assignee",
                    "source",
                ],
                name="task_for_ranking",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("closed_at__isnull", False)),
                fields=["status", "closed_at"],
                name="task_closed",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["closed_at"], name="task_by_closing"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.CheckConstraint(
                condition=models.Q(("weight__lte", 3)), name="task_weight_0_to_3"
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("closed_at__isnull", False), ("status__in", ("done", "dropped"))),
                    models.Q(("closed_at__isnull", True), ("status__in", ("open", "candidate"))),
                    _connector="OR",
                ),
                name="task_closed_at_matches_status",
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                fields=("task_list", "member"), name="list_shared_once"
            ),
        ),
    ]
