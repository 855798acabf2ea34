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
            name="Mail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("identity", models.CharField(editable=False, max_length=64)),
                (
                    "message_id",
                    models.CharField(blank=True, max_length=254, verbose_name="Message-ID"),
                ),
                ("sender", models.CharField(blank=True, max_length=254, verbose_name="sender")),
                (
                    "sender_name",
                    models.CharField(blank=True, max_length=200, verbose_name="sender’s name"),
                ),
                ("subject", models.CharField(blank=True, max_length=500, verbose_name="subject")),
                ("sent_at", models.DateTimeField(verbose_name="date")),
                (
                    "attachments",
                    models.JSONField(blank=True, default=list, verbose_name="attachments"),
                ),
                ("features", models.BinaryField()),
                ("folder", models.CharField(max_length=255, verbose_name="folder")),
                ("uid", models.BigIntegerField(blank=True, null=True)),
                ("flags", models.TextField(blank=True, verbose_name="flags")),
                ("is_junk", models.BooleanField(default=False, verbose_name="filed as junk")),
                ("judge_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("judged_at", models.DateTimeField(blank=True, null=True, verbose_name="judged")),
                ("judged_by", models.CharField(blank=True, max_length=200, verbose_name="judge")),
                ("judged_mark", models.CharField(blank=True, max_length=12)),
                ("judged_due_on", models.DateField(blank=True, null=True)),
                ("judged_why", models.CharField(blank=True, max_length=400, verbose_name="why")),
                ("summary", models.CharField(blank=True, max_length=160, verbose_name="summary")),
                ("task_title", models.CharField(blank=True, max_length=160)),
                (
                    "mark",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("matters", "Matters"),
                            ("scam warning", "Scam warning"),
                            ("neither", "Neither"),
                        ],
                        max_length=12,
                        verbose_name="mark",
                    ),
                ),
                (
                    "due_on",
                    models.DateField(
                        blank=True,
                        help_text="The day by which you must act or attend.",
                        null=True,
                        validators=[tasks_app.models.plan.validate_day],
                        verbose_name="due date",
                    ),
                ),
                ("is_corrected", models.BooleanField(default=False, verbose_name="corrected")),
                ("is_backlog", models.BooleanField(default=False, verbose_name="backlog")),
                ("handled_at", models.DateTimeField(blank=True, null=True, verbose_name="handled")),
                (
                    "search_text",
                    assistant_site.core.models.fields.SearchField(
                        blank=True,
                        default="",
                        editable=False,
                        sources=("sender_name", "sender", "subject", "summary", "attachments"),
                    ),
                ),
            ],
            options={
                "verbose_name": "mail",
                "verbose_name_plural": "mails",
                "ordering": ["-sent_at", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="Account",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "username",
                    models.CharField(
                        help_text="Usually your mail address.",
                        max_length=254,
                        verbose_name="user name",
                    ),
                ),
                ("sealed_password", models.TextField(blank=True, editable=False)),
                (
                    "host",
                    models.CharField(
                        max_length=253,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^(?:[\\w-]{1,63}(?:\\.[\\w-]{1,63})*|[0-9a-f]*:[0-9a-f]*:[0-9a-f:]+)\\Z",
                                "Give only the server’s name, such as imap.example.com.",
                            )
                        ],
                        verbose_name="IMAP server",
                    ),
                ),
                (
                    "port",
                    models.PositiveIntegerField(
                        default=993,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(65535),
                        ],
                        verbose_name="port",
                    ),
                ),
                (
                    "security",
                    models.CharField(
                        choices=[("tls", "TLS"), ("starttls", "STARTTLS"), ("none", "Plain text")],
                        default="tls",
                        max_length=8,
                        verbose_name="encryption",
                    ),
                ),
                ("folders", models.JSONField(blank=True, default=list, verbose_name="folders")),
                (
                    "junk_folder",
                    models.CharField(blank=True, max_length=255, verbose_name="junk folder"),
                ),
                (
                    "is_paused",
                    models.BooleanField(
                        default=False,
                        help_text="Stop checking for new mail.",
                        verbose_name="paused",
                    ),
                ),
                ("server_folders", models.JSONField(blank=True, default=list, editable=False)),
                (
                    "checked_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="last checked"),
                ),
                (
                    "next_check_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("is_claimed", models.BooleanField(default=False, editable=False)),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("problem", models.CharField(blank=True, editable=False, max_length=16)),
                ("problem_detail", models.CharField(blank=True, editable=False, max_length=200)),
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
                "verbose_name": "mail account",
                "verbose_name_plural": "mail accounts",
                "ordering": ["name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "ended_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="time"),
                ),
                ("judge", models.CharField(blank=True, max_length=200, verbose_name="judge")),
                ("size", models.PositiveIntegerField(verbose_name="mails")),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("judged", "Judged"),
                            ("out of shape", "Out of shape"),
                            ("failed", "Failed"),
                        ],
                        max_length=12,
                        verbose_name="outcome",
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=400, verbose_name="reason")),
                ("quiet_until", models.DateTimeField(db_index=True, null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "batch",
                "verbose_name_plural": "batches",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("host", models.CharField(max_length=300, verbose_name="language model’s server")),
                (
                    "account",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mail_app.account",
                        verbose_name="mail account",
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
            ],
            options={
                "verbose_name": "consent to a language model",
                "verbose_name_plural": "consents to a language model",
            },
        ),
        migrations.CreateModel(
            name="Cursor",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("folder", models.CharField(max_length=255, verbose_name="folder")),
                ("is_junk", models.BooleanField(default=False, verbose_name="junk")),
                ("mailbox", models.TextField()),
                ("uid_validity", models.BigIntegerField(verbose_name="UIDVALIDITY")),
                ("last_uid", models.BigIntegerField(default=0, verbose_name="last UID")),
                ("backlog_since", models.DateField()),
                ("backlog_until_uid", models.BigIntegerField()),
                ("fresh_after", models.DateTimeField(null=True)),
                (
                    "unreadable_uids",
                    models.JSONField(default=list, verbose_name="unreadable mails"),
                ),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cursors",
                        to="mail_app.account",
                        verbose_name="mail account",
                    ),
                ),
            ],
            options={
                "verbose_name": "mail folder",
                "verbose_name_plural": "mail folders",
                "ordering": ["is_junk", "folder"],
            },
        ),
        migrations.CreateModel(
            name="Group",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(max_length=60, verbose_name="label")),
                ("key", models.CharField(blank=True, editable=False, max_length=30)),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="mail_app.group",
                        verbose_name="merged into",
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
            ],
            options={
                "verbose_name": "mail group",
                "verbose_name_plural": "mail groups",
                "ordering": ["label"],
            },
        ),
        migrations.CreateModel(
            name="KeptText",
            fields=[
                (
                    "mail",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="mail_app.mail",
                        verbose_name="subject",
                    ),
                ),
                ("text", models.TextField(verbose_name="text")),
                ("record", models.JSONField()),
            ],
            options={
                "verbose_name": "text of an imported mail",
                "verbose_name_plural": "texts of imported mails",
            },
        ),
        migrations.AddField(
            model_name="mail",
            name="account",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                to="mail_app.account",
                verbose_name="mail account",
            ),
        ),
        migrations.AddField(
            model_name="mail",
            name="group",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="mail_app.group",
                verbose_name="group",
            ),
        ),
        migrations.AddField(
            model_name="mail",
            name="judged_group",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="mail_app.group",
            ),
        ),
        migrations.AddField(
            model_name="mail",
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
            model_name="mail",
            name="task",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="mails",
                to="tasks_app.task",
                verbose_name="task",
            ),
        ),
        migrations.CreateModel(
            name="Lesson",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sender", models.CharField(blank=True, max_length=254, verbose_name="sender")),
                ("subject", models.CharField(blank=True, max_length=500, verbose_name="subject")),
                (
                    "account",
                    models.CharField(blank=True, max_length=100, verbose_name="mail account"),
                ),
                ("folder", models.CharField(max_length=255, verbose_name="folder")),
                ("features", models.BinaryField()),
                (
                    "old_mark",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("matters", "Matters"),
                            ("scam warning", "Scam warning"),
                            ("neither", "Neither"),
                        ],
                        max_length=12,
                        verbose_name="earlier mark",
                    ),
                ),
                (
                    "mark",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("matters", "Matters"),
                            ("scam warning", "Scam warning"),
                            ("neither", "Neither"),
                        ],
                        max_length=12,
                        verbose_name="mark",
                    ),
                ),
                ("sets_group", models.BooleanField(default=False)),
                ("sets_due_on", models.BooleanField(default=False)),
                ("due_on", models.DateField(null=True, verbose_name="due date")),
                (
                    "made_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="made"),
                ),
                ("undone_at", models.DateTimeField(null=True, verbose_name="undone")),
                (
                    "group",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="mail_app.group",
                        verbose_name="group",
                    ),
                ),
                (
                    "mail",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="lessons",
                        to="mail_app.mail",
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
            ],
            options={
                "verbose_name": "lesson",
                "verbose_name_plural": "lessons",
                "ordering": ["-made_at", "-pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(
                fields=("owner", "host", "port", "username"),
                name="mail_account_once",
                violation_error_message="You have already added this mailbox.",
            ),
        ),
        migrations.AddConstraint(
            model_name="cursor",
            constraint=models.UniqueConstraint(
                fields=("account", "folder"), name="mail_cursor_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="group",
            constraint=models.UniqueConstraint(fields=("owner", "label"), name="mail_group_once"),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(fields=["owner", "sent_at"], name="mail_app_ma_owner_i_635d4e_idx"),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(fields=["owner", "judge_at"], name="mail_app_ma_owner_i_0b5334_idx"),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(
                fields=["owner", "mark", "sent_at"], name="mail_app_ma_owner_i_dd1ad4_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(
                fields=["owner", "mark", "handled_at", "is_backlog", "is_junk"],
                name="mail_app_ma_owner_i_61f167_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(
                fields=["owner", "group", "sent_at"], name="mail_app_ma_owner_i_98290d_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(
                fields=["owner", "sender", "sent_at"], name="mail_app_ma_owner_i_063205_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(
                fields=["account", "folder", "uid"], name="mail_app_ma_account_e7982d_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="mail",
            constraint=models.UniqueConstraint(fields=("owner", "identity"), name="mail_once"),
        ),
        migrations.AddIndex(
            model_name="lesson",
            index=models.Index(fields=["owner", "made_at"], name="mail_app_le_owner_i_6c70d5_idx"),
        ),
    ]
